"""Words and the links between them."""
