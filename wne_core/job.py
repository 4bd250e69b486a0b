"""One run of a command: its lock, its scratch folder, its pool, and outputs that appear whole or not at all."""

import glob
import itertools
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from wne_core.console import say
from wne_core.errors import WneError
from wne_core.folder import Folder
from wne_core.formats.manifest import Record, file_hash, read_manifest, stamp, write_manifest
from wne_core.pool import Pool
from wne_core.resources import human, memory_budget
from wne_core.temporary import remove, temporary


class Shared(NamedTuple):
    """The options that every command takes."""

    workdir: Path
    threads: int | None = None
    memory: str | None = None
    preset: str = "default"
    force: bool = False
    cluster: str | None = None


class _Output(NamedTuple):
    partial: Path
    inputs: dict[str, list[str]] | None


class Job(Folder):
    """What a command gets: ``input`` and ``output`` paths, a ``pool``, and whether the preset is ``paper``."""

    def __init__(self, command: str, shared: Shared, files: Mapping[str, Path], options: dict[str, Any]) -> None:
        super().__init__(shared.workdir, files)
        self.command, self.shared, self.options = command, shared, options | {"preset": shared.preset}
        self.paper = shared.preset == "paper"
        self.memory = memory_budget(shared.memory)
        self._outputs: dict[Path, _Output] = {}
        self._scratch: Path | None = None
        self._exit = ExitStack()
        self._start = time.monotonic()

    @contextmanager
    def running(self, *, exclusive: bool) -> Iterator[None]:
        """Hold the folder if ``exclusive``, and clean up however the body ends."""
        with self._exit:
            if exclusive:
                self._lock()
            yield

    @cached_property
    def pool(self) -> Pool:
        if self.shared.cluster:
            from wne_core.cluster import Cluster

            pool: Pool = Cluster(self.shared.cluster, self.shared.threads, self.memory, self._scratch)
        else:
            pool = Pool(self.shared.threads, self.memory, self._scratch)
        self._exit.callback(pool.close)
        return pool

    def output(self, target: str | Path, *, made_from: Mapping[str, Path] | None = None) -> Path:
        """Where to write the file for a role or a path. It takes its real name in ``commit``.

        The file depends on every input read so far, unless ``made_from`` names other outputs of this job.
        """
        path = self.path(target) if isinstance(target, str) else target
        if path.exists() and not path.is_file():
            raise WneError(f"{path}: not a regular file; give the name of a file to write")
        path.parent.mkdir(parents=True, exist_ok=True)
        for leftover in path.parent.glob(f".partial-*-{glob.escape(path.name)}") if self._scratch else ():
            remove(leftover)
        partial = self._exit.enter_context(temporary(path.with_name(f".partial-{os.getpid()}-{path.name}")))
        partial.touch()
        inputs = {role: [self.key(self.path(role)), file_hash(file)] for role, file in (made_from or {}).items()}
        self._outputs[path] = _Output(partial, inputs or None)
        return partial

    def commit(self, summary: str | None = None) -> None:
        """Move the outputs into place. With a ``summary``, say what was written."""
        records = {
            path: Record(file_hash(partial), self.command, inputs or self.inputs, self.options)
            for path, (partial, inputs) in self._outputs.items()
        }
        with ExitStack() as stack:
            recorded = os.access(self.workdir, os.W_OK)
            if recorded:
                stack.enter_context(self._file_lock(".manifest.lock"))
                self.records, self._hashes = read_manifest(self.workdir), {}
            for path, record in records.items():
                if path.exists():
                    record.replaces = self.hash(path)
                    self._keep_if_edited(path, record)
                self.records[self.key(path)] = record
            # Until the second write, the manifest tells a file that is yet to be replaced from an edited one.
            if recorded:
                write_manifest(self.workdir, self.records)
            for path, record in records.items():
                os.replace(self._outputs[path].partial, path)
                record.stamp, record.replaces = stamp(path), None
            if recorded:
                write_manifest(self.workdir, self.records)
        self._hashes.clear()
        if summary is not None:
            say(f"{self.command}: {summary} ({time.monotonic() - self._start:.1f} s)")
            say("  wrote " + ", ".join(f"{path} ({human(path.stat().st_size)})" for path in records))

    def _keep_if_edited(self, path: Path, new: Record) -> None:
        old = self.records.get(self.key(path))
        if self.shared.force or self.hash(path) in (new.hash, old and old.hash, old and old.replaces):
            return
        copies = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in itertools.count(1))
        copy = next(copy for copy in copies if not copy.exists())
        with temporary(copy.with_name(f".partial-{os.getpid()}-kept-{path.name}")) as partial:
            os.replace(shutil.copy2(path, partial), copy)
        say(f"{path} was edited or made elsewhere; it is kept as {copy}")

    def _file_lock(self, name: str) -> Any:
        from filelock import FileLock

        return FileLock(self.workdir / name)

    def _lock(self) -> None:
        self.workdir.mkdir(parents=True, exist_ok=True)
        try:
            self._exit.enter_context(self._file_lock(".stage.lock").acquire(blocking=False))
        except TimeoutError:
            raise WneError(f"{self.workdir}: another stage is running here; wait, or use another --workdir") from None
        self.records = read_manifest(self.workdir)
        self._scratch = self.workdir.absolute() / ".scratch"
        remove(self._scratch)
        self._exit.enter_context(temporary(self._scratch)).mkdir()
