"""StarDict dictionaries, which e-readers and GoldenDict open."""
