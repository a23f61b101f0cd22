"""From the results of episodes to a score with its interval."""
