"""Drawing cases from a real project, and labelling them by renaming."""
