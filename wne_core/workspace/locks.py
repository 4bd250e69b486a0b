"""Holding a work folder: one stage at a time, with a scratch folder of its own."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from wne_core.errors import WneError
from wne_core.runtime.temporary import remove, temporary

_SCRATCH_PREFIX = ".wne-scratch-"


@contextmanager
def stage_lock(workdir: Path) -> Iterator[Path]:
    """Keep other stages out of the folder, and yield an empty scratch folder that lasts as long."""
    if workdir.exists() and not workdir.is_dir():
        raise WneError(f"{workdir}: not a folder; choose another --workdir")
    workdir.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(workdir / ".stage.lock").acquire(blocking=False)
    except Timeout:
        raise WneError(f"{workdir}: another stage is running here; wait, or use another --workdir") from None
    with held:
        for leftover in workdir.glob(f"{_SCRATCH_PREFIX}[0-9]*"):  # of a stage that was killed
            remove(leftover)
        with temporary(workdir.absolute() / f"{_SCRATCH_PREFIX}{os.getpid()}") as scratch:
            scratch.mkdir()
            yield scratch


def manifest_lock(workdir: Path) -> FileLock:
    """Held for the moment in which any command updates the manifest."""
    return FileLock(workdir / ".manifest.lock")
