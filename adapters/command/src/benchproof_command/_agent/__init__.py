"""`agent:NAME`: a coding agent, started and understood as its preset describes."""
