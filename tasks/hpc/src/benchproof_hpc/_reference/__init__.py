"""A solver that has only the brief and the tools, to prove that each task can be solved."""
