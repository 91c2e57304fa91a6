"""Local push (Gauss-Southwell): solves each label's system near its seeds, with no nodes-by-labels matrix."""

from typing import NamedTuple

import numpy as np

from lexweave.compiled import Array, kernel
from lexweave.propagation.system import System
from lexweave.workers import SERIAL, Workers


class Seeds(NamedTuple):
    """Label k starts at nodes[indptr[k]:indptr[k + 1]], with those non-negative values."""

    indptr: Array  # int64
    nodes: Array  # int32
    values: Array  # float64


class Pushed(NamedTuple):
    """Scores ordered by label and, when only the top few are kept, by falling score."""

    label: Array  # int32 (scores,)
    node: Array  # int32 (scores,)
    score: Array  # float64 (scores,)
    residual: Array  # float64 (labels,): the largest residual / diagonal that was not pushed on


class _Job(NamedTuple):
    system: System
    seeds: Seeds
    wanted: Array
    tolerance: float
    top: int


class _Touched(NamedTuple):
    """The nodes that one label has reached. They are numbered from 1, so that their state lies close together."""

    slot: Array  # int32: each node's number, or 0
    nodes: Array  # int32: each number's node
    queue: Array  # int32: a ring of the numbers whose residual exceeds its limit
    state: Array  # float64: each number's score and residual


class _Output(NamedTuple):
    counts: Array  # int64 (labels,): the scores kept
    residuals: Array  # float64 (labels,)
    node: Array  # int32
    score: Array  # float64


@kernel
def _push(job: _Job, start: int, scratch: _Touched, out: _Output) -> tuple[int, int]:
    """Push the labels from `start` until the output is full. Return the numbers of labels done and scores written.

    The loop over edges has no branch, so that the processor can wait for several neighbours' memory at once.
    """
    (indptr, indices, coupling), diagonal, injection, _ = job.system
    seed_ptr, seed_nodes, seed_values = job.seeds.indptr[start:], job.seeds.nodes, job.seeds.values
    (slot, nodes, queue, state), (counts, residuals, out_node, out_score), top = scratch, out, job.top
    written, ring = 0, len(queue)
    for label in range(len(counts)):
        first = 0.0
        for s in range(seed_ptr[label], seed_ptr[label + 1]):
            first = max(first, injection[seed_nodes[s]] * seed_values[s] / diagonal[seed_nodes[s]])
        floor = job.tolerance * first
        touched = head = tail = 0
        for s in range(seed_ptr[label], seed_ptr[label + 1]):
            v = seed_nodes[s]
            touched += 1
            slot[v], nodes[touched] = touched, v
            state[touched, 1] = injection[v] * seed_values[s]
            if state[touched, 1] > floor * diagonal[v]:
                queue[tail] = touched
                tail += 1
        while head != tail:
            i = queue[head]
            head = head + 1 if head + 1 < ring else 0
            v = nodes[i]
            step = state[i, 1] / diagonal[v]
            state[i, 0] += step
            state[i, 1] = 0.0
            for e in range(indptr[v], indptr[v + 1]):
                u = np.uint32(indices[np.uint64(e)])  # an unsigned index needs no test for counting from the end
                is_new = slot[u] == 0
                touched += is_new
                j = np.uint32(slot[u] + is_new * touched)
                slot[u], nodes[j] = j, u
                before, limit = state[j, 1], floor * diagonal[u]
                state[j, 1] = after = before + coupling[np.uint64(e)] * step
                queue[np.uint64(tail)] = j
                tail += (before <= limit) & (limit < after)
                tail *= tail < ring
        if written + (min(top, touched) if top else touched) > len(out_node):
            for i in range(1, touched + 1):
                slot[nodes[i]] = state[i, 0] = state[i, 1] = 0
            return label, written
        kept, largest = 0, 0.0
        for i in range(1, touched + 1):
            v = nodes[i]
            pending = state[i, 1] / diagonal[v]
            largest = max(largest, pending)
            score = state[i, 0] + pending
            slot[v] = state[i, 0] = state[i, 1] = 0
            if not job.wanted[v] or score <= 0:
                continue
            place = written + kept
            if top and kept == top:
                place -= 1
                if score <= out_score[place]:
                    continue
            else:
                kept += 1
            while top and place > written and out_score[place - 1] < score:
                out_node[place], out_score[place] = out_node[place - 1], out_score[place - 1]
                place -= 1
            out_node[place], out_score[place] = v, score
        counts[label], residuals[label] = kept, largest
        written += kept
    return len(counts), written


def _push_block(job: _Job, span: tuple[int, int]) -> Pushed:
    (start, stop), size = span, len(job.wanted) + 1
    slot, nodes_by_slot, queue = np.zeros((3, size), np.int32)
    scratch = _Touched(slot, nodes_by_slot, queue, np.zeros((size, 2)))
    counts, residuals = np.zeros(stop - start, np.int64), np.zeros(stop - start)
    capacity = (stop - start) * min(job.top, size) if job.top else max(size, 1 << 20)
    nodes, scores, done = [np.empty(0, np.int32)], [np.empty(0)], 0
    while done < stop - start:
        out = _Output(counts[done:], residuals[done:], np.empty(capacity, np.int32), np.empty(capacity))
        labels, written = _push(job, start + done, scratch, out)
        nodes.append(out.node[:written])
        scores.append(out.score[:written])
        done += labels
    label = np.repeat(np.arange(start, stop, dtype=np.int32), counts)
    return Pushed(label, np.concatenate(nodes), np.concatenate(scores), residuals)


def push(
    system: System, seeds: Seeds, tolerance: float, wanted: Array, top: int = 0, workers: Workers = SERIAL
) -> Pushed:
    """Push each label until every residual / diagonal is at most `tolerance` times its largest first score.

    Returns the scores at the nodes where `wanted` is true: each label's `top` best, or all of them for 0.
    A score never exceeds the exact one, and falls short by at most residual * rho / (1 - rho), where rho is the
    largest row sum of coupling / diagonal. No node may be listed twice among one label's seeds.
    """
    job = _Job(system, seeds, wanted, float(tolerance), top)
    blocks = workers.map(_push_block, job, workers.spans(len(seeds.indptr) - 1))
    return Pushed(*(np.concatenate(column) for column in zip(*blocks, strict=True)))
