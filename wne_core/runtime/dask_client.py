"""A connection to Dask that leaves the host's process as it was: its logging, environment and default client."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from wne_core.errors import WneError, missing_extra

LOCAL = "local"
CONNECT_SECONDS = 5
# Importing distributed configures these loggers. While wne runs, it reports their faults in one line of its own.
_DASK_LOGGERS = ("distributed", "distributed.client", "distributed.gc", "bokeh", "tornado", "tornado.application")
_LOCAL_CONFIG = {
    # With this variable, malloc returns each large array to the system, and every step pays to get the pages again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    "distributed.worker.profile.enabled": False,  # there is no dashboard to show it
    "distributed.admin.tick.interval": "1s",  # by default every process wakes 50 times a second to time itself
}


@contextmanager
def dask_client(address: str, local_workers: int, scratch: Path) -> Iterator[Any]:
    """A ``distributed.Client`` of the scheduler at ``address``, or of a new cluster if that is "local"."""
    with ExitStack() as exit_stack:
        for name in _DASK_LOGGERS:
            exit_stack.enter_context(_logger_restored(name))
        try:
            from distributed import Client
        except ImportError:
            raise missing_extra("--cluster", "cluster") from None
        for name in _DASK_LOGGERS:
            logging.getLogger(name).setLevel(logging.CRITICAL)

        scheduler = address
        if address == LOCAL:
            exit_stack.enter_context(_environment_restored())
            scheduler = exit_stack.enter_context(_local_cluster(local_workers, scratch)).scheduler_address
        try:
            client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise WneError(f"--cluster {address}: no Dask scheduler answers; start one, or check the address") from None
        exit_stack.callback(client.close)
        yield client


def _local_cluster(workers: int, scratch: Path) -> Any:
    """Processes of one thread each, which listen on loopback alone."""
    import dask.config
    from distributed import LocalCluster

    try:
        with dask.config.set(_LOCAL_CONFIG):
            return LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                # Without a dashboard the scheduler still serves HTTP, by default on the fixed port 8787.
                scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
                memory_limit=0,  # Dask would count the mapped files against it
                silence_logs=logging.CRITICAL,
                local_directory=str(scratch),
            )
    except RuntimeError as error:
        remedy = 'each imports the main script, so in Python call wne under if __name__ == "__main__"'
        raise WneError(f"--cluster {LOCAL}: the workers did not start; {remedy}") from error


@contextmanager
def _logger_restored(name: str) -> Iterator[None]:
    logger = logging.getLogger(name)
    level = logger.level
    handlers = list(logger.handlers)
    propagate = logger.propagate
    try:
        yield
    finally:
        logger.setLevel(level)
        logger.handlers = handlers
        logger.propagate = propagate


@contextmanager
def _environment_restored() -> Iterator[None]:
    """Dask hands variables such as OMP_NUM_THREADS to the workers that it starts by setting them in this process."""
    before = dict(os.environ)
    try:
        yield
    finally:
        for name in os.environ.keys() - before.keys():
            del os.environ[name]
        os.environ.update(before)
