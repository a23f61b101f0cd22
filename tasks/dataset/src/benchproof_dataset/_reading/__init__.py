"""From a table to questions."""
