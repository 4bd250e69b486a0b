"""Random numbers inside kernels. The state is passed in, so a task's draws do not depend on its thread."""

import numpy as np

from wne_core.runtime.jit import inlined


@inlined
def uniform(state: np.ndarray) -> float:
    """The next number in [0, 1) of Knuth's linear congruential generator, whose state is the int64 ``state[0]``."""
    state[0] = state[0] * 6364136223846793005 + 1442695040888963407
    return ((state[0] >> 24) & (2**40 - 1)) * 2.0**-40  # the low bits have short periods
