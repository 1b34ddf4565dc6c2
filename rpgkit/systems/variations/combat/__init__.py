"""Action ranks, attacks and fights."""
