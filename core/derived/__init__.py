"""A language from a grammar and its meanings: reading, printing, growth, edits and the evaluator."""
