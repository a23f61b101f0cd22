"""Fitters for benchproof. Load one by name: `Registry().load("fitters", "gp-effect")()`."""
