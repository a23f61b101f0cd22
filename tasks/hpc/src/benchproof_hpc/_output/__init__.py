"""A run's results, broken down for readers."""
