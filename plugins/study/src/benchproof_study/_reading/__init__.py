"""From a user's table to runs."""
