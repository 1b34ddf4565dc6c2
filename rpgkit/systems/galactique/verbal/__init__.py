"""Verbal duels."""
