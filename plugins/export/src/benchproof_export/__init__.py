"""The reporters `inspect` and `atif`, which take runs to other tools."""
