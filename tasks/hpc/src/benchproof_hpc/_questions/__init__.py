"""Making tasks from a cluster's records."""
