"""A whole system: its chapters, its listings and what it teaches."""
