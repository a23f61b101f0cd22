"""Finding and loading plugins, of whatever kind."""
