__version__ = "0.2.1"
RELEASE_YEAR = 2026
