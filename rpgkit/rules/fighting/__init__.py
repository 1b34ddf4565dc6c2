"""Fights that play themselves: tactics, and the moves that they lead to."""
