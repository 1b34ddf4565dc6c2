"""A rule's panel: its controls, its form and its real dice."""
