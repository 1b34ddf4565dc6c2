"""One move as data: its line, what it changed, and who chose what."""
