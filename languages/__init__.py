"""The built-in agent languages."""
