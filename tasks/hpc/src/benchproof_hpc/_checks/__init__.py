"""What `validate hpc` checks."""
