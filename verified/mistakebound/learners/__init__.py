"""The learners that run: parity learners, classic learners, users' learners, and the registry."""
