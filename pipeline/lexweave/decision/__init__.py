"""Keeps or drops each candidate, by the SDP."""
