"""Role-aware operations tasks on mock clusters."""
