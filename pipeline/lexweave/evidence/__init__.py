"""The evidence for and against each candidate: one file for each kind."""
