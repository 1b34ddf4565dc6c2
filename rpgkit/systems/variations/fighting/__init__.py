"""The usual tactic of a forecast: what each fighter can do, who is winning, and what to choose."""
