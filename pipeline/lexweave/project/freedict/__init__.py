"""FreeDict's dictionaries: its catalogue, which of them help a pair, and their copies on disk."""
