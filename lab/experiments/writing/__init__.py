"""An experiment's results, as files."""
