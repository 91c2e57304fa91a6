"""A dictionary to read and print."""
