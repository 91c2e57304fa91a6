"""The choice of SDP solver, and its settings."""

from dataclasses import dataclass

import numpy as np

from lexweave.compiled import Array
from lexweave.consistency.cvxpy_solver import solve_with_cvxpy
from lexweave.consistency.low_rank import solve_low_rank
from lexweave.consistency.problem import Batch
from lexweave.errors import ProblemError


def require_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ProblemError(f"There is no {name} {value!r}. Choose {' or '.join(choices)}.")


def require_count(name: str, value: object, least: int) -> None:
    if not isinstance(value, int | np.integer) or value < least:
        raise ProblemError(f"The {name} must be a whole number of at least {least}, not {value!r}.")


def require_noise(name: str, value: float) -> None:
    if not 0 <= value <= 0.5:
        raise ProblemError(f"The {name} is the chance of a flip, from 0 to 0.5, not {value!r}.")


FORMS = ("joint", "two-stage")


@dataclass(frozen=True)
class Method:
    solver: str = "low-rank"
    rank: int = 16
    tolerance: float = 1e-7
    sweeps: int = 1000

    def __post_init__(self) -> None:
        require_choice("solver", self.solver, ("low-rank", "cvxpy"))
        require_count("rank", self.rank, 2)
        require_count("number of sweeps", self.sweeps, 1)
        if not 0 <= self.tolerance < 1:
            raise ProblemError(f"The tolerance must be at least 0 and below 1, not {self.tolerance!r}.")

    def vectors(self, batch: Batch) -> Array:
        """Solve each component's SDP. The reference node's vector is the first axis."""
        if self.solver == "cvxpy":
            return solve_with_cvxpy(batch)
        return solve_low_rank(batch, self.rank, self.tolerance, self.sweeps)
