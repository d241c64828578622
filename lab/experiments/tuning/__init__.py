"""Searching for the settings under which an arm learns best."""
