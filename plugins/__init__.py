"""Finds the installed worlds, languages and learners."""
