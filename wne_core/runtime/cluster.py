"""The pool's tasks on Dask distributed. Workers must see the work folder under the same path."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from wne_core.errors import WneError, missing_extra
from wne_core.runtime.mapped import Mapped
from wne_core.runtime.pool import Pool

T = TypeVar("T")
CONNECT_SECONDS = 5
WORKER_SECONDS = 30
_SENT_BYTES = 2**16


class Cluster(Pool):
    """Large shared arrays travel as references to files, and results come back through Dask.

    Tasks write nothing, so Dask can run one again when its worker dies.
    """

    distributed = True

    def __init__(self, address: str, threads: int | None, memory: int, scratch: Path | None) -> None:
        super().__init__(threads, memory, scratch)
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("--cluster", "cluster") from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        self.address = address
        try:
            if address == "local":
                self.client = Client(
                    n_workers=self.workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
                    scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                    memory_limit=0, silence_logs=logging.CRITICAL, local_directory=str(scratch),
                )  # fmt: skip
            else:
                self.client = Client(address, timeout=CONNECT_SECONDS)
        except (OSError, ValueError):
            raise WneError(f"--cluster {address}: no Dask scheduler answers; start one, or check the address") from None
        try:
            self.client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except (TimeoutError, OSError):
            raise WneError(f"--cluster {address}: the scheduler has no worker; start some with 'dask worker'") from None
        self.workers = sum(self.client.nthreads().values())

    def map(self, task: Callable[..., T], items: Iterable[Any], *shared: Any) -> Iterator[T]:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        try:
            yield from super().map(task, items, *shared)
        except (FileNotFoundError, ModuleNotFoundError) as error:
            remedy = "install wne on every worker, and share the work folder under one path"
            raise WneError(f"--cluster {self.address}: a worker reports '{error}'; {remedy}") from None
        except (KilledWorker, CancelledError):
            remedy = "check the scheduler and the workers' memory, and run again"
            raise WneError(f"--cluster {self.address}: a task was lost for good; {remedy}") from None

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
        return self.mapped(shape, dtype) if np.prod(shape) > _SENT_BYTES else np.zeros(shape, dtype)

    def close(self) -> None:
        self.client.close()

    def _submitter(self, task: Callable[..., Any], shared: tuple[Any, ...]) -> Callable[[Any], Any]:
        files: list[np.ndarray] = []
        flush = self.address != "local"

        def refer(value: Any) -> Any:
            if not isinstance(value, np.ndarray) or value.nbytes <= _SENT_BYTES:
                return value
            if not (reference := Mapped.of(value, flush=flush)):
                files.append(self.mapped(value.shape, value.dtype))
                files[-1][...] = value
                files[-1].flags.writeable = value.flags.writeable
                reference = Mapped.of(files[-1], flush=flush)
            return reference

        references = _each(refer, shared)
        # The default argument keeps the scratch files alive for as long as tasks may read them.
        return lambda item, _=files: self.client.submit(_Task(task, item, references), pure=False)  # type: ignore[misc]


class _Task:
    """One call, opaque to Dask, which would otherwise search tuples for its own keys."""

    def __init__(self, task: Callable[..., Any], item: Any, shared: tuple[Any, ...]) -> None:
        self.task, self.item, self.shared = task, item, shared

    def __call__(self) -> Any:
        return self.task(self.item, *_each(lambda v: v.open() if isinstance(v, Mapped) else v, self.shared))


def _each(function: Callable[[Any], Any], value: Any) -> Any:
    """Apply ``function`` to the leaves of nested tuples."""
    if not isinstance(value, tuple):
        return function(value)
    parts = [_each(function, part) for part in value]
    return type(value)(*parts) if hasattr(value, "_fields") else tuple(parts)
