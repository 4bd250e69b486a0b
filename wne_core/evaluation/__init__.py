"""The tasks of ``wne evaluate``."""
