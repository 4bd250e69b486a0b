"""The commands of wne, one per file."""
