"""Training any learner under a budget: validation, restarts, and attempts side by side."""
