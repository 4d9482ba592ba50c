"""What must be trusted: the game, the classes, the learners' definitions and the checker.

Everything here is plain Python on the standard library, and imports nothing that it checks.
A vector of GF(2)^n is an int whose bit i is coordinate i + 1.
"""
