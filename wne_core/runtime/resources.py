"""The cores, memory and disk that this process may use."""

import ctypes
import math
import os
import re
import resource
import shutil
from contextlib import suppress
from pathlib import Path

from wne_core.errors import WneError
from wne_core.limits import BASE_MEMORY, MIN_MEMORY

_UNITS = "BKMGT"
# polars, Numba and BLAS reserve about this much with their threads, before any text is read.
_LEAST_ADDRESS_SPACE = 3 * 2**30


def allowed_cores() -> int:
    """The cores allowed by the affinity mask and by a container's quota."""
    from loky import cpu_count

    return cpu_count()


def allowed_memory(root: Path = Path("/sys/fs/cgroup"), membership: Path = Path("/proc/self/cgroup")) -> int:
    """The bytes allowed by the machine, and by the limits of this process's cgroups and their ancestors."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for line in membership.read_text().splitlines() if membership.exists() else []:
        group = Path(line.split(":", 2)[2]).relative_to("/")
        for folder in (group, *group.parents):
            version_2, version_1 = root / folder / "memory.max", root / "memory" / folder / "memory.limit_in_bytes"
            values = [file.read_text().strip() for file in (version_2, version_1) if file.exists()]
            limits += [int(value) for value in values if value.isdigit()]  # no limit is written "max"
    return min(limits)


def memory_budget(size: str | None) -> int:
    """The bytes that ``--memory`` asks for; by default three quarters of what is allowed."""
    if size is None:
        return max(MIN_MEMORY, allowed_memory() * 3 // 4)
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", size.strip().upper())
    if not match:
        raise WneError(f"--memory {size} is not a size; write it like 800M or 4G")
    number, unit = match.groups()
    budget = int(float(number) * 1024 ** _UNITS.index(unit or "B"))
    if budget < MIN_MEMORY:
        raise WneError(f"--memory {size} is less than Python and its libraries need; give {human(MIN_MEMORY)} or more")
    return min(budget, allowed_memory())


def release_freed_memory() -> None:
    """Give freed memory back to the system. glibc keeps it for the thread that used it, by hundreds of megabytes."""
    with suppress(AttributeError):  # only glibc has this function
        ctypes.CDLL(None).malloc_trim(0)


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
    power = min(len(_UNITS) - 1, int(math.log(max(size, 1), 1024)))
    decimals = 1 if _UNITS[power] in "GT" else 0
    return f"{size / 1024**power:.{decimals}f}{_UNITS[power]}"
