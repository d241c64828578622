"""The conformance suite: what the framework relies on in a language or a world."""
