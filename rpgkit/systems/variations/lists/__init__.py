"""The lists of skills, powers, modifiers and handicaps, and their figures."""
