"""Which steps a cluster trains in each round, and on which worker.

The constants were chosen with 16 workers on 5 MB of Chinese, and checked on the corpora in docs/scale.md.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wne_core.vectors.steps import Step

# Shards that start from random weights would each find axes of their own, so one worker trains the first steps alone.
# 128 steps are 4 million characters and take about a second; a small corpus gives a quarter of its steps.
_LONGEST_WARM_UP = 128
_WARM_UP_SHARE = 0.25
# This times the root of the number of workers gives the number of rounds. Half as many again scored no better.
_ROUNDS_FACTOR = 2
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

    rounds = math.ceil(_ROUNDS_FACTOR * math.sqrt(len(workers)))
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
