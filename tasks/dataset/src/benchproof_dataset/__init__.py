"""The family `dataset`: a file of questions and their right answers."""
