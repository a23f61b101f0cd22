"""`benchproof view`: the same pages, served from a folder of runs."""
