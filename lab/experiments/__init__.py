"""Comparisons: from one TOML file to runs, statistics and a report."""
