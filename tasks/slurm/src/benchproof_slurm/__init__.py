"""The slurm family: an agent operates a real Slurm, and the state that it leaves is graded."""
