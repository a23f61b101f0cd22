"""Stored runs as evidence: comparisons, reliability, integrity and reproduction."""
