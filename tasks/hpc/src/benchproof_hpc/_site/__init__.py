"""A corpus from the accounting log of a real cluster."""
