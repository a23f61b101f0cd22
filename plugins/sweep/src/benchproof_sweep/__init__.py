"""Runs over adapters, options and seeds, ending in one comparison."""
