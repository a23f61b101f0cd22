"""What AOBench 0.4.1 does: its tools and its scores, faults included."""
