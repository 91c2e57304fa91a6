"""Turns the evidence into a confidence."""
