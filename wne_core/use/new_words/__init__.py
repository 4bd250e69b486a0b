"""The steps of ``discover``. ``use/discovery.py`` puts them together, and docs/new-words.md gives the method."""
