"""Turning plain results into traces, tables, LaTeX and plots."""
