"""The page that ``wne report`` writes."""
