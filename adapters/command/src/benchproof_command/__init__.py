"""`command:CMD` plays with any program, and `agent:NAME` with a coding agent."""

__all__: list[str] = []
