"""Worlds in plain Python, played by compiled code that remembers what Python has answered."""
