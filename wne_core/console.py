"""What the user sees: messages and progress on stderr, tables on stdout."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import polars as pl

T = TypeVar("T")
LOG_SECONDS = 10
_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_VISIBLE = {code: "\ufffd" for code in _CONTROLS if chr(code) not in "\t\n"}


def printable(text: str) -> str:
    """``text`` without the control characters that a terminal would obey."""
    return text.translate(_VISIBLE)


def say(message: str) -> None:
    """Write one line to stderr."""
    print(printable(message).replace("\n", " "), file=sys.stderr, flush=True)


def glimpse(title: str, words: Sequence[str], limit: int = 20) -> None:
    """Show the first few of ``words`` under a stage's summary."""
    say(f"  {title}: {' '.join(words[:limit])}")


def show(table: "pl.DataFrame") -> None:
    """Print a drawn table on a terminal, and TSV into a pipe."""
    if not sys.stdout.isatty():
        sys.stdout.write(table.write_csv(separator="\t"))
        return
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = [Column(name, justify="right" if kind.is_numeric() else "left") for name, kind in table.schema.items()]
    drawn = Table(*columns, box=None)
    for row in table.iter_rows():
        drawn.add_row(*(Text("" if cell is None else printable(str(cell))) for cell in row))
    Console().print(drawn)


class Progress:
    """A bar with rate and time left on a terminal; in a log, a plain line every ten seconds.

    ``total`` is the amount of work in ``unit``, or None where that is unknown. With no label nothing shows.
    """

    def __init__(self, label: str, total: float | None, unit: str = "characters") -> None:
        self.label, self.total, self.unit, self.done = label, total, unit, 0.0
        self.start = self.logged = time.monotonic()
        self.bar = None
        if sys.stderr.isatty() and label:
            from rich import console, progress

            columns = ("{task.description}", progress.BarColumn(), "{task.fields[status]}")
            self.bar = progress.Progress(*columns, console=console.Console(stderr=True), transient=True)
            self.task = self.bar.add_task(label, total=total, status="")

    def __enter__(self) -> "Progress":
        if self.bar:
            self.bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self.bar:
            self.bar.stop()

    def advance(self, amount: float) -> None:
        self.done += amount
        now = time.monotonic()
        rate = max(self.done, 1e-9) / max(now - self.start, 1e-9)
        status = f"{rate:,.0f} {self.unit}/s"
        if self.total:
            status = f"{self.done / self.total:.0%}, {status}, {max(self.total - self.done, 0) / rate:.0f} s left"
        if self.bar:
            self.bar.update(self.task, completed=self.done, status=status)
        elif now - self.logged >= LOG_SECONDS and self.label:
            self.logged = now
            say(f"{self.label}: {status}")


def track(items: Iterable[T], label: str, steps: int, total: float, unit: str = "characters") -> Iterator[T]:
    """Pass on ``steps`` items, which share ``total`` work equally, and show the progress."""
    with Progress(label, total, unit) as progress:
        for item in items:
            yield item
            progress.advance(total / steps)
