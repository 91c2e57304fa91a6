"""dictd databases, as FreeDict ships them."""
