"""What `freeze` asks of this family. Only `freeze` imports it."""
