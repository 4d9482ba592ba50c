"""One thin module for each command, with a function `command` that returns the exit status.

They import the library inside that function, so that `--help` stays quick.
"""
