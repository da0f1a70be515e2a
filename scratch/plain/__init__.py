"""The minimal library: one file a method, as the chapters build it.

Each file imports only NumPy and the standard library, so you can copy one into your own work.
"""
