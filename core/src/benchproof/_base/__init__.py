"""Plumbing that knows nothing of benchmarks: errors, JSON, files, text and secrets."""
