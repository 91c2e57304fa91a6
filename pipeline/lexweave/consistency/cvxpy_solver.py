"""The same SDP through cvxpy and SCS: slow, but independent of the low-rank solver."""

import numpy as np
import scipy

from lexweave.compiled import Array
from lexweave.consistency.problem import Batch
from lexweave.errors import LexweaveError, ProblemError

LARGEST_COMPONENT = 500


def _solve(component: Batch, accuracy: float) -> Array:
    try:
        import cvxpy
    except ImportError:
        raise LexweaveError("The cvxpy solver is not installed. Run: pip install 'lexweave[cvxpy]'") from None

    size = len(component.evidence)
    joined = np.zeros((size + 1, size + 1))
    joined[1:, 1:] = scipy.sparse.csr_array(
        (component.weights, component.indices, component.indptr), (size, size)
    ).toarray()
    joined[0, 1:] = joined[1:, 0] = component.evidence
    gram = cvxpy.Variable(joined.shape, PSD=True)
    agreement = cvxpy.sum(cvxpy.multiply(joined / (np.abs(joined).max() or 1), gram))
    program = cvxpy.Problem(cvxpy.Maximize(agreement), [cvxpy.diag(gram) == 1])
    program.solve(solver=cvxpy.SCS, eps=accuracy)
    if gram.value is None:
        raise LexweaveError(f"SCS ended with the status {program.status!r}. Use the low-rank solver.")
    values, axes = np.linalg.eigh(gram.value)
    # QR turns the vectors so that the reference node's lies on the first axis.
    vectors = np.linalg.qr((axes * np.sqrt(values.clip(0))).T).R.T
    return np.asarray(vectors[1:] * np.sign(vectors[0, 0]) / np.linalg.norm(vectors[1:], axis=1, keepdims=True))


def solve_with_cvxpy(batch: Batch, accuracy: float = 1e-6) -> Array:
    """Return a unit vector for each row, in the form that `solve_low_rank` gives."""
    largest = int(batch.sizes().max())
    if largest > LARGEST_COMPONENT:
        raise ProblemError(
            f"A component has {largest:,} nodes and the cvxpy solver takes at most {LARGEST_COMPONENT}. "
            "Use the low-rank solver."
        )
    vectors = np.zeros((len(batch.evidence), largest + 1))
    for c, size in enumerate(batch.sizes()):
        vectors[batch.starts[c] : batch.starts[c + 1], : size + 1] = _solve(batch.part(c, c + 1), accuracy)
    return vectors
