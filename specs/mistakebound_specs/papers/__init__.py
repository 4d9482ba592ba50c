"""Constructions and bounds, as the papers state them."""
