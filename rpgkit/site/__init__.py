"""A book as one static folder: its pages, and under `live/` the same pages, running."""
