"""Roof duality: settles a group of nodes whose evidence, pooled along their edges, outweighs all the rest.

Each node becomes two claims, "it is +1" with the surplus w and "it is -1" with the surplus -w. An edge joins the
claims that it makes agree, and lets |A| of surplus flow between them, which changes no labelling's objective.
Take the claims from which no more can flow to any claim in deficit. Making them all true loses nothing, whatever the
other labels are. Every claim starts by paying more than all rounding errors, so it strictly gains: every optimum
agrees. That holds for any flow, so stopping early only settles fewer nodes.
"""

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.consistency.problem import Batch

WAVES = 12  # On candidates from real dictionaries, five times as many settle under 1% more.


@kernel
def _flow(batch: Batch, mirror: Array, surplus: Array, flow: Array, distance: Array, queue: Array) -> None:
    """Send the greatest flow. Node i has the claims 2 i and 2 i + 1, and edge e the flows 2 e and 2 e + 1 out of them.

    A wave finds each claim's distance from a deficit (0 if there is no way), and moves surplus nearer, farthest first.
    """
    starts, indptr, indices, weights, _ = batch
    for c in range(len(starts) - 1):
        top = starts[c]
        for wave in range(WAVES + 1):
            head = tail = movable = 0
            for claim in range(2 * top, 2 * starts[c + 1]):
                distance[claim] = 0
                if surplus[claim] < 0:
                    distance[claim], queue[tail] = 1, claim
                    tail += 1
            while head < tail:
                claim = queue[head]
                head += 1
                for e in range(indptr[claim >> 1], indptr[(claim >> 1) + 1]):
                    other = 2 * (top + indices[e]) + ((claim & 1) ^ (weights[e] < 0))
                    if distance[other] == 0 and -flow[2 * e + (claim & 1)] < abs(weights[e]):
                        distance[other], queue[tail] = distance[claim] + 1, other
                        tail += 1
                        movable += surplus[other] > 0
            if movable == 0 or wave == WAVES:
                break
            for place in range(tail - 1, -1, -1):
                claim = queue[place]
                for e in range(indptr[claim >> 1], indptr[(claim >> 1) + 1]):
                    if surplus[claim] <= 0:
                        break
                    other = 2 * (top + indices[e]) + ((claim & 1) ^ (weights[e] < 0))
                    if 0 < distance[other] < distance[claim]:
                        before, after = flow[2 * e + (claim & 1)], abs(weights[e])
                        amount = after - before
                        if before + surplus[claim] < after:
                            amount, after = surplus[claim], before + surplus[claim]
                        flow[2 * e + (claim & 1)], flow[2 * mirror[e] + (other & 1)] = after, -after
                        surplus[claim] -= amount
                        surplus[other] += amount


def settle_groups(batch: Batch, roundoff: Array) -> Array:
    """Return the label that every optimum gives each row, or 0. The batch's columns must be sorted in each row."""
    size, edges = len(roundoff), len(batch.weights)
    mirror = batch.joined()._replace(weights=np.arange(edges)).matrix().tocsc().data
    # A wave moves surplus at most once along each of a claim's edges, and so errs there by less than the roundoff.
    fee = (WAVES + 2) * roundoff
    surplus = np.column_stack([batch.evidence - fee, -batch.evidence - fee]).ravel()
    distance = np.empty(2 * size, np.int32)
    _flow(batch, mirror, surplus, np.zeros(2 * edges), distance, np.empty(2 * size, np.int64))
    true = (distance == 0).astype(np.int8)
    return np.asarray(true[0::2] - true[1::2])
