"""The cores, memory and disk that this process may use."""

import math
import os
import re
import resource
import shutil
from collections.abc import Iterator
from pathlib import Path

from wne_core.errors import WneError
from wne_core.limits import BASE_MEMORY, MIN_MEMORY

_LEAST_ADDRESS_SPACE = 3 * 2**30


def _cgroup_values(name: str, root: Path, membership: Path) -> Iterator[list[int]]:
    """The numeric limits in a control file of this process's cgroups and their ancestors."""
    groups = [line.split(":", 2)[2] for line in membership.read_text().splitlines()] if membership.exists() else []
    controller, _, file = name.rpartition("/")
    for group in map(Path, groups):
        for folder in (group, *group.parents):
            path = root / controller / folder.relative_to("/") / file
            if path.exists() and all(field.isdigit() for field in path.read_text().split()):
                yield [int(field) for field in path.read_text().split()]


def allowed_cores(root: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> int:
    """The cores allowed by the affinity mask and by a container's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *(math.ceil(quota / period) for quota, period in _cgroup_values("cpu.max", root, membership))])


def allowed_memory(root: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> int:
    """The bytes allowed by the machine and by a container's limit."""
    names = ("memory.max", "memory/memory.limit_in_bytes")
    limits = [value[0] for name in names for value in _cgroup_values(name, root, membership)]
    return min([os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES"), *limits])


def memory_budget(size: str | None) -> int:
    """The bytes that ``--memory`` asks for; by default three quarters of what is allowed."""
    if size is None:
        return max(MIN_MEMORY, allowed_memory() * 3 // 4)
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", size.strip().upper())
    if not match:
        raise WneError(f"--memory {size} is not a size; write it like 800M or 4G")
    budget = int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))
    if budget < MIN_MEMORY:
        raise WneError(f"--memory {size} is less than Python and its libraries need; give {human(MIN_MEMORY)} or more")
    return min(budget, allowed_memory())


def require_address_space() -> None:
    """Refuse a low ``ulimit -v``. The libraries reserve far more addresses than memory, and crash without them."""
    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit != resource.RLIM_INFINITY and limit < _LEAST_ADDRESS_SPACE:
        raise WneError(
            f"ulimit -v allows {human(limit)} of addresses, and wne's libraries reserve {human(_LEAST_ADDRESS_SPACE)}; "
            "lift that limit, and bound the memory with --memory"
        )


def require_memory(subject: Path | str, size: int, budget: int, remedy: str) -> None:
    """Refuse a job whose arrays will not fit beside the interpreter."""
    if size + BASE_MEMORY > budget:
        raise WneError(
            f"{subject}: this needs about {human(size + BASE_MEMORY)} of memory and the budget is {human(budget)}; "
            f"raise --memory or {remedy}"
        )


def require_disk(folder: Path, size: int, remedy: str = "use a smaller corpus") -> None:
    """Refuse a job whose files will not fit."""
    free = shutil.disk_usage(folder).free
    if size > free:
        raise WneError(
            f"{folder}: this needs about {human(size)} of disk and {human(free)} is free; "
            f"free some, choose another --workdir or {remedy}"
        )


def human(size: float) -> str:
    """Bytes in the notation of ``--memory``."""
    power = min(4, int(math.log(max(size, 1), 1024)))
    return f"{size / 1024**power:.{1 if power > 2 else 0}f}{'BKMGT'[power]}"
