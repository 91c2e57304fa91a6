"""Adsorption and Modified Adsorption, on arrays."""
