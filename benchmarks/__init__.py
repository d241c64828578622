"""Measurements, each run as `python -m benchmarks.NAME`. docs/results.md holds their figures."""
