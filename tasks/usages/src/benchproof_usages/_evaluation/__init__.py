"""The evidence behind a preregistered partition."""
