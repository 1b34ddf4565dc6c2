"""Several dice or cards, of which some may be dropped."""
