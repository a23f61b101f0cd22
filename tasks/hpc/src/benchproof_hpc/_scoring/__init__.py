"""Sound scoring."""
