"""Progress: a bar on a terminal or in a notebook, and in a log a plain line every ten seconds."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, Self, TypeVar

if TYPE_CHECKING:
    from rich.text import Text

T = TypeVar("T")
LOG_SECONDS = 10
REDRAW_SECONDS = 0.2


class Progress:
    """``total`` is the amount of work in ``unit``, or None where that is unknown. With no label nothing shows.

    It draws only inside ``advance``, so it needs no thread and leaves the host's streams as they are. Work that ends
    before the first drawing is due shows nothing at all.
    """

    def __init__(self, label: str, total: float | None, unit: str = "characters") -> None:
        self._label, self._total, self._unit = label, total, unit
        self._done = 0.0
        self._started = self._drawn = time.monotonic()
        self._is_log = not (sys.stderr.isatty() or _in_notebook())
        self._bar: Any = None  # rich's Progress, made for the first drawing
        self._notebook_output: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._notebook_output:
            self._notebook_output.update({"text/plain": ""}, raw=True)
        elif self._bar and not self._is_log:
            self._bar.stop()

    def advance(self, amount: float) -> None:
        self._done += amount
        now = time.monotonic()
        if self._label and now - self._drawn >= (LOG_SECONDS if self._is_log else REDRAW_SECONDS):
            self._drawn = now
            self._draw()

    def _draw(self) -> None:
        if self._bar is None:
            self._bar = _new_bar(self._label, self._total, self._unit, self._started, drawn=not self._is_log)
        self._bar.update(self._bar.task_ids[0], completed=self._done)
        if self._is_log:
            self._bar.console.print(self._bar.get_renderable())
        elif _in_notebook():
            self._draw_in_notebook()
        else:
            self._bar.start()
            self._bar.refresh()

    def _draw_in_notebook(self) -> None:
        """An output that is updated in place. rich's own live display would need ipywidgets."""
        from IPython.display import display

        table = self._bar.make_tasks_table(self._bar.tasks)
        if self._notebook_output is None:
            self._notebook_output = display(table, display_id=True)
        else:
            self._notebook_output.update(table)


def track(items: Iterable[T], label: str, steps: int, total: float, unit: str = "characters") -> Iterator[T]:
    """Pass on ``steps`` items, which share ``total`` work equally, and show the progress."""
    with Progress(label, total, unit) as progress:
        for item in items:
            yield item
            progress.advance(total / steps)


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


def _new_bar(label: str, total: float | None, unit: str, started: float, *, drawn: bool) -> Any:
    """The label, the bar if it is to be ``drawn``, the share done, the rate and the time left."""
    from rich import console, progress, text

    class RateColumn(progress.ProgressColumn):
        def render(self, task: progress.Task) -> "Text":
            return text.Text(f"{task.completed / (time.monotonic() - started):,.0f} {unit}/s")

    columns = [progress.TextColumn("{task.description}:"), progress.TaskProgressColumn(), RateColumn()]
    if drawn:
        columns.insert(1, progress.BarColumn())
    bar = progress.Progress(
        *columns,
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True, force_jupyter=False),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task(label, total=total)
    return bar
