"""Contracts and the economy. Knows no language and no world."""
