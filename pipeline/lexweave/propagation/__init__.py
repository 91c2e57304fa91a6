"""Adsorption and Modified Adsorption on any weighted graph.

The modules write `scipy.sparse.x`, which scipy loads on first use, so that a run with nothing to do starts sooner.
"""

from lexweave.propagation.methods import MAD, Adsorption
from lexweave.propagation.scores import Scores

__all__ = ["MAD", "Adsorption", "Scores"]
