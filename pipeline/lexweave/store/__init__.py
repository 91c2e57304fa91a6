"""What lexweave keeps on disk."""
