"""The ways to tell whether a reply is right."""
