"""The public Python interface, as docs/python.md describes it."""
