"""Planning a run, and playing, judging and measuring its episodes."""
