"""Proofs for all sizes: a small kernel over Z3, a library of lemmas, and the theorems."""
