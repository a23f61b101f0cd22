"""Runs, replays and studies on a Dask cluster."""
