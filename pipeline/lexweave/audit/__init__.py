"""Finds the entries of a dictionary that the others contradict."""
