"""Silence for scikit-learn, which warns of small classes and slow convergence on ordinary answer keys."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def no_warnings() -> Iterator[None]:
    """Drop the warnings of every thread. Enter it on one thread only, around all the work of the others.

    The filters belong to the process, and scikit-learn's grid search clears them for a moment on whichever thread it
    runs. So what passes them is also recorded, which keeps it from being shown.
    """
    with warnings.catch_warnings(record=True):
        warnings.simplefilter("ignore")
        yield
