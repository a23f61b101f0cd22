"""Findings for a terminal, a paper, a page or a program."""
