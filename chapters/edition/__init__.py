"""What publish.py makes from the Markdown: the HTML edition and the notebooks."""
