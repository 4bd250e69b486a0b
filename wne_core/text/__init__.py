"""Strings as arrays of code points: normalisation, character classes, and pieces for tasks."""
