"""The embedded corpus: clusters, faults and questions, all from a seed."""
