"""Benchmarks. `python -m tests.benchmarks` runs them all, and pytest runs none."""
