"""What goes into a paper: sentences and tables in LaTeX, BibTeX, Markdown and CSV."""
