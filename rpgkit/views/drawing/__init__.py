"""Blocks, and how they are drawn as text, HTML and SVG."""
