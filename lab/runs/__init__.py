"""A run on disk: its folder, its settings file, its checkpoint and a person's edits."""
