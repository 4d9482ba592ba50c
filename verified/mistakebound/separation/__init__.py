"""Blum's class, which is easy in the PAC model and, given a secure generator, hard online."""
