"""Plain functions that also compile, and the linker that joins a language to a world."""
