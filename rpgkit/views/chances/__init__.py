"""Odds, charts, formulas and workings."""
