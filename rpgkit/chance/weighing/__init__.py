"""The arithmetic of exact odds, on weights alone. Nothing here knows a Chance."""
