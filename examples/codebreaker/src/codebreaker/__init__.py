"""A third party's package: a task family, an adapter and a scoring profile."""
