"""Candidates, the evidence for and against each, and the decision."""
