"""Runs and population files on disk, and the work behind each command."""
