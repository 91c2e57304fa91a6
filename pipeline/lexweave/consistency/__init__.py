"""Recovery of ±1 labels by semidefinite programming, on arrays."""
