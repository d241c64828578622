"""The population file: text that a person can read and edit, and that every command plays from."""
