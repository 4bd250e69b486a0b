"""Step III of Xu et al. (2016), candidate refinement by the state-transition model.

A is a word, B a separator, C a postposition and D a preposition. A type's states are bits, and B excludes the rest.
The paper gives no thresholds; docs/departures.md explains these.
"""

from collections.abc import Sequence

import numpy as np

from wne_core.runtime.jit import kernel
from wne_core.runtime.pool import Pool

A, B, C, D = 1, 2, 4, 8
NAMES = {0: "None", A: "A", B: "B", C: "C", D: "D", A | C: "AC", A | D: "AD", A | C | D: "ACD"}
# Type 0 is the edge of a line. It counts as B.
LINE_EDGE = 0
# A type becomes B if it stands between two A words this many times the threshold. Fitted to the paper's Figure 10.
_SEPARATOR_FACTOR = 4
# The columns of the evidence: how many of a type's tokens stand in each kind of place, and how many it has in all.
_BETWEEN_SEPARATORS, _BETWEEN_WORDS, _AFTER_WORD, _BEFORE_WORD, _TOKENS = range(5)


def refine(
    types: np.ndarray, state: np.ndarray, length: np.ndarray, threshold: float, pool: Pool, *, with_cd: bool
) -> None:
    """Update ``state`` from the token sequence ``types`` until nothing changes.

    ``state`` and ``length`` have an element for each type. The last token is a line edge.
    """
    edges = np.linspace(0, len(types) - 1, min(pool.workers, 4) + 1).astype(int)
    stretches = list(zip(edges[:-1].tolist(), edges[1:].tolist(), strict=True))
    evidence = np.zeros((len(stretches), len(state), 5), np.int32)
    changed = True
    while changed:
        pool.locally(lambda k: _gather_evidence(types, *stretches[k], state, evidence[k]), range(len(stretches)))
        changed = _assign_states(evidence, state, length, float(threshold), with_cd)


def occurrences(types: np.ndarray, state: np.ndarray, pattern: Sequence[int]) -> np.ndarray:
    """The tokens at which a run with these states starts, inside a line."""
    state_in_line = state.copy()
    state_in_line[LINE_EDGE] = 0
    token_states = state_in_line.take(types)
    matches = np.ones(max(0, len(types) - len(pattern) + 1), np.bool_)
    for offset, wanted in enumerate(pattern):
        matches &= (token_states[offset : offset + len(matches)] & wanted) != 0
    return np.flatnonzero(matches)


@kernel
def _gather_evidence(types: np.ndarray, first: int, stop: int, state: np.ndarray, evidence: np.ndarray) -> None:
    """Add the tokens from ``first`` up to ``stop`` to ``evidence``, which has a row for each type."""
    left = np.int64(state[types[first - 1]] if first else B)
    for token in range(first, stop):
        right = state[types[token + 1]]
        row = evidence[types[token]]
        row[_BETWEEN_SEPARATORS] += (left & (B | D) != 0) & (right & (B | C) != 0)
        row[_BETWEEN_WORDS] += (left & A != 0) & (right & A != 0)
        row[_AFTER_WORD] += (left & A != 0) & (right == B)
        row[_BEFORE_WORD] += (left == B) & (right & A != 0)
        row[_TOKENS] += 1
        left = np.int64(state[types[token]])


@kernel
def _assign_states(
    evidence: np.ndarray, state: np.ndarray, length: np.ndarray, threshold: float, with_cd: bool
) -> bool:
    """Apply the rules, and say whether a state changed.

    ``evidence`` has the shape (stretches, types, 5). It is summed here, and cleared for the next pass.
    """
    changed = False
    for node in range(1, len(state)):
        row = evidence[0, node]
        for stretch in range(1, len(evidence)):
            if evidence[stretch, node, _TOKENS]:
                for column in range(len(row)):
                    row[column] += evidence[stretch, node, column]
                    evidence[stretch, node, column] = 0
        if row[_TOKENS] == 0:
            continue

        old = int(state[node])
        new = old
        if row[_BETWEEN_SEPARATORS] and length[node] > 1:
            new |= A
        if with_cd:
            enough = max(threshold, row[_TOKENS]) / 2
            if row[_AFTER_WORD] >= enough:
                new |= C
            if row[_BEFORE_WORD] >= enough:
                new |= D
            if new == C | D:  # the paper has no state CD, so the type keeps the one that it had
                new = old if old else C
        if old == B or row[_BETWEEN_WORDS] >= _SEPARATOR_FACTOR * threshold:
            new = B
        changed |= new != old
        state[node] = new
        row[:] = 0
    return changed
