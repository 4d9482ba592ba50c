"""Concept classes, built in and the user's own, and their dimensions."""
