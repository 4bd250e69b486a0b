"""One run of a command: the folder that it reads, the files that it writes, its preset and its pool."""

import errno
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from wne_core.errors import WneError
from wne_core.limits import MAX_THREADS
from wne_core.pipeline.options import Between, checked
from wne_core.pipeline.presets import PRESETS, PresetName
from wne_core.runtime.pool import Pool
from wne_core.runtime.resources import memory_budget, release_freed_memory
from wne_core.workspace.folder import Folder
from wne_core.workspace.locks import stage_lock
from wne_core.workspace.outputs import Outputs


class JobOptions(NamedTuple):
    """The options that commands share. The last four say how to read ``--known``, and any other word list."""

    workdir: Path
    threads: Annotated[int, Between(1, MAX_THREADS)] | None = None
    memory: str | None = None
    preset: PresetName = "default"
    force: bool = False
    cluster: str | None = None
    known_encoding: str = "utf-8"
    known_column: str | None = None
    list_encoding: str = "utf-8"
    list_column: str | None = None

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> "JobOptions":
        """Those of ``options`` that belong here, checked."""
        given = [name for name in cls._fields if name in options]
        return cls(**{name: checked(name, options[name], cls.__annotations__[name]) for name in given})


class Job:
    """The first argument of every function in this package. ``open_job`` makes one.

    ``scratch`` is a folder for temporary files; only the stages have one. ``options`` goes into the manifest, and
    ``notes`` holds further lines for the summary.
    """

    def __init__(
        self, command: str, shared: JobOptions, folder: Folder, scratch: Path | None, exit_stack: ExitStack
    ) -> None:
        self.command, self.folder, self.scratch = command, folder, scratch
        self.preset = PRESETS[shared.preset]
        self.memory = memory_budget(shared.memory)
        self.options: dict[str, Any] = {"preset": shared.preset}
        self.outputs = Outputs(folder, command, exit_stack, exclusive=scratch is not None, force=shared.force)
        self.notes: list[str] = []
        self.started = time.monotonic()
        self.shared, self._exit_stack = shared, exit_stack

    @cached_property
    def pool(self) -> Pool:
        """The threads or the cluster. They are released when the job ends."""
        threads, address = self.shared.threads, self.shared.cluster
        if address:
            from wne_core.runtime.cluster import Cluster

            pool: Pool = Cluster(address, threads, self.memory, self.scratch)
        else:
            pool = Pool(threads, self.memory, self.scratch)
        self._exit_stack.callback(pool.close)
        return pool

    def output(self, role: str, member: str = "", *, made_from: Mapping[str, Path] | None = None) -> Path:
        """Where to write one of the folder's files, or a ``member`` of ``model/``. ``commit`` gives it its name."""
        return self.outputs.add(self.folder.path(role) / member, role, made_from)

    def output_at(self, path: Path) -> Path:
        """Where to write a file that the user named, such as an export. ``commit`` gives it its name."""
        return self.outputs.add(path, None)

    def commit(self) -> None:
        """Move all outputs into place."""
        self.outputs.commit(self.options)


@contextmanager
def open_job(command: str, shared: JobOptions, files: Mapping[str, Path], *, stage: bool) -> Iterator[Job]:
    """Run a job, and clean up however it ends. ``files`` maps roles to paths that stand in for the folder's own.

    A ``stage`` holds the folder meanwhile. A fault of the disk or the memory becomes a ``WneError``.
    """
    try:
        with ExitStack() as exit_stack:
            scratch = None
            if stage:
                scratch = exit_stack.enter_context(stage_lock(shared.workdir))
                release_freed_memory()  # an earlier stage may have run in this process
            yield Job(command, shared, Folder(shared.workdir, files), scratch, exit_stack)
    except BrokenPipeError:
        raise  # the reader of stdout has gone, which is no fault
    except MemoryError:
        raise WneError(f"{shared.workdir}: out of memory; set --memory to what is really free") from None
    except OSError as error:
        disk_is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None)  # polars gives no number
        remedy = "free some disk space and run again" if disk_is_full else "check the path and its permissions"
        raise WneError(f"{error.filename or shared.workdir}: {error.strerror or error}; {remedy}") from error
