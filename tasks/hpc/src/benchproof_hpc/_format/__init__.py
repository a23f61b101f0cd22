"""Tasks, snapshots and corpora as they are stored."""
