"""Apertium's dictionaries."""
