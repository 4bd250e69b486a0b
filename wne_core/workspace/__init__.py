"""The work folder: reading its files, holding it, and replacing its files safely."""
