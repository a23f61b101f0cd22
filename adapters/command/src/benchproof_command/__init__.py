"""`command:CMD`: any program plays, over JSON Lines or through an MCP configuration."""

__all__: list[str] = []
