"""The formats of the TIAD shared task."""
