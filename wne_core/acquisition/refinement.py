"""Step III of Xu et al. (2016), candidate refinement by the state-transition model.

A is a word, B a separator, C a postposition and D a preposition. A type's states are bits, and B excludes the rest.
The paper gives no thresholds; docs/departures.md explains these.
"""

import numpy as np

from wne_core.runtime.jit import kernel

A, B, C, D = 1, 2, 4, 8
NAMES = {0: "None", A: "A", B: "B", C: "C", D: "D", A | C: "AC", A | D: "AD", A | C | D: "ACD"}
# Type 0 is the edge of a line. It counts as B.
LINE_EDGE = 0
_BETWEEN_SEPARATORS, _BETWEEN_WORDS, _AFTER_WORD, _BEFORE_WORD, _TOKENS = range(5)


def refine(types: np.ndarray, state: np.ndarray, length: np.ndarray, threshold: float, *, with_cd: bool) -> None:
    """Update ``state`` from the token sequence ``types`` until nothing changes."""
    changed = True
    while changed:
        evidence = np.zeros((len(state), 5), np.int32)
        _gather_evidence(types, state, evidence)
        changed = _assign(evidence, state, length, float(threshold), with_cd)


def occurrences(types: np.ndarray, state: np.ndarray, pattern: tuple[int, ...]) -> np.ndarray:
    """The tokens at which a run with these states starts, inside a line."""
    states = np.where(types == LINE_EDGE, 0, state[types])
    found = np.ones(max(0, len(types) - len(pattern) + 1), np.bool_)
    for offset, wanted in enumerate(pattern):
        found &= (states[offset : offset + len(found)] & wanted) != 0
    return np.flatnonzero(found)


@kernel
def _gather_evidence(types: np.ndarray, state: np.ndarray, evidence: np.ndarray) -> None:
    left = B
    for k in range(len(types) - 1):
        row, right = evidence[types[k]], state[types[k + 1]]
        row[_BETWEEN_SEPARATORS] += (left & (B | D) != 0) & (right & (B | C) != 0)
        row[_BETWEEN_WORDS] += left & right & A
        row[_AFTER_WORD] += (left & A != 0) & (right == B)
        row[_BEFORE_WORD] += (left == B) & (right & A != 0)
        row[_TOKENS] += 1
        left = state[types[k]]


@kernel
def _assign(evidence: np.ndarray, state: np.ndarray, length: np.ndarray, threshold: float, with_cd: bool) -> bool:
    changed = False
    for node in range(1, len(state)):
        row, new = evidence[node], state[node]
        if new == B or row[_TOKENS] == 0:
            continue
        if row[_BETWEEN_SEPARATORS] and length[node] > 1:
            new |= A
        if with_cd:
            enough = max(threshold, row[_TOKENS]) / 2
            new |= (C if row[_AFTER_WORD] >= enough else 0) | (D if row[_BEFORE_WORD] >= enough else 0)
            if new == C | D:  # the paper has no state CD
                new = state[node] or C
        if row[_BETWEEN_WORDS] >= 4 * threshold:
            new = B
        changed |= new != state[node]
        state[node] = new
    return changed
