"""Find a symbol's usages and declaration in source code."""
