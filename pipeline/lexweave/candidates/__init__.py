"""Finds the pairs that are worth weighing."""
