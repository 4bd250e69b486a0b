"""A guard against use after ``fork``: polars' threads do not survive it, and the child would wait for them for ever."""

import os

from wne_core.errors import WneError

_first_user: int | None = None


def refuse_if_forked() -> None:
    """Raise in a process that was forked from one which had already used wne."""
    global _first_user
    if _first_user is None:
        _first_user = os.getpid()
    if _first_user != os.getpid():
        remedy = 'start the workers with multiprocessing.get_context("spawn"), and load the model in each'
        raise WneError(f"this process was forked after wne had been used, and would hang; {remedy}")
