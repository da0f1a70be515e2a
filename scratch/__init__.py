"""Two frozen-soil papers, rebuilt in pure NumPy."""

__version__ = "0.3.0"
