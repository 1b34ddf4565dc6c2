"""Wounds and recovery."""
