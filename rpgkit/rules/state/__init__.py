"""The scene, and what it holds: a clock, follow-ups, settings and a table's own tables."""
