"""Combat and wounds."""
