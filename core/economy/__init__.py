"""The default learner: a market in which agents are born and die."""
