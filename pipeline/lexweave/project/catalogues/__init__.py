"""The dictionaries of FreeDict and WikDict: what they offer, which help a pair, and their copies on disk."""
