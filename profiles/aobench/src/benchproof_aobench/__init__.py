"""Scoring profiles that give AOBench's scores."""
