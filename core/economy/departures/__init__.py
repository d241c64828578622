"""All that the paper's appendix B does not have, one file to each."""
