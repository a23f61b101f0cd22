"""Language servers as players of the usages family."""
