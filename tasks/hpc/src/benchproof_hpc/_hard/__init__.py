"""The hard suite: large synthetic clusters, on which several things have gone wrong."""
