"""Engines that find worst cases."""
