"""Searching a grid of sizes, into a folder that can be resumed, rechecked and cited."""
