"""The checker: it runs notebooks, and judges their outputs and the figures in their prose."""
