"""Learners other than the economy."""
