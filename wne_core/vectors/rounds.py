"""Which steps a cluster trains in each round, and on which worker.

The constants were chosen on 5 MB and 50 MB of Chinese, mostly with 16 workers. docs/scale.md has the scores.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wne_core.vectors.steps import Step

# Shards that start from random weights would each find axes of their own, so one worker trains the first steps alone.
# 128 steps are 4 million characters and take about a second; a small corpus gives a quarter of its steps.
_LONGEST_WARM_UP = 128
_WARM_UP_SHARE = 0.25
# More workers drift further apart. With 4, going from 4 rounds to 8 halved the loss in synonym recall on 50 MB; with
# 16, going from 8 to 12 gained little on 5 MB.
_ROUNDS_PER_WORKER = 2
_MOST_ROUNDS = 8
# A round is the work that a dead worker loses, and the time between two reports of progress: a minute or so at most.
_MOST_STEPS_PER_THREAD = 2**13
# A shard learns nothing from the others until the round ends. A higher rate makes up for that, and merging averages
# its noise away. The rate grows with the number of workers to this power, up to what was measured: 1.6 for 16.
_RATE_POWER = 0.17
_MOST_RATE_FACTOR = 16**_RATE_POWER


class Shard(NamedTuple):
    """The steps of one worker in one round, and the number of threads that share them."""

    steps: Sequence[Step]
    threads: int


def next_round(done: int, total: int, workers: Mapping[str, int]) -> tuple[int, Mapping[str, int]]:
    """How many steps follow the first ``done`` of ``total``, and which of the ``workers`` train them.

    ``workers`` maps addresses to numbers of threads. It may differ from round to round.
    """
    warm_up = min(int(_WARM_UP_SHARE * total), _LONGEST_WARM_UP)
    if done < warm_up:
        largest = max(workers, key=lambda address: workers[address])
        return warm_up - done, {largest: workers[largest]}

    rounds = min(_ROUNDS_PER_WORKER * len(workers), _MOST_ROUNDS)
    size = math.ceil((total - warm_up) / rounds)
    return min(size, total - done, _MOST_STEPS_PER_THREAD * sum(workers.values())), workers


def split_steps(steps: Sequence[Step], workers: Mapping[str, int]) -> dict[str, Shard]:
    """The steps go to the threads in turn, so that each shard sees the whole fall of the rate. No shard is empty."""
    owners = [address for address, threads in workers.items() for _ in range(threads)]
    rate_factor = min(len(workers) ** _RATE_POWER, _MOST_RATE_FACTOR)
    assigned: dict[str, list[Step]] = {}
    for number, step in enumerate(steps):
        owner = owners[number % len(owners)]
        assigned.setdefault(owner, []).append(step._replace(rate=step.rate * rate_factor))
    return {address: Shard(own_steps, workers[address]) for address, own_steps in assigned.items()}
