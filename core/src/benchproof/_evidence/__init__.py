"""What can be said of stored runs without playing: comparisons, reliability and integrity."""
