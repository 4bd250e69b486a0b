"""What makes a function a command: the shared options, an option per file, environment variables and error lines."""

import copy
import errno
import inspect
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import typer

from wne_core.errors import WneError
from wne_core.roles import ROLES

Command = Callable[..., None]
# Options with one name and two meanings. Their environment variables exist only with the command's name.
AMBIGUOUS = {"dictionary", "max_length", "method", "min_count", "output", "top", "window", "words"}

_SHARED: dict[str, tuple[Any, Any]] = {
    "workdir": (Annotated[Path, typer.Option("--workdir", "-w", help="The work folder.")], Path("work")),
    "threads": (Annotated[int | None, typer.Option(min=1, max=1024, help="Default: the cores allowed.")], None),
    "memory": (Annotated[str | None, typer.Option(help="Such as 4G. Default: 3/4 of what is allowed.")], None),
    "preset": (Annotated[Literal["default", "paper"], typer.Option(help="paper: the papers' own method.")], "default"),
    "force": (Annotated[bool, typer.Option("--force", help="Keep no copy of an edited file that is replaced.")], False),
}
_CLUSTER = Annotated[str | None, typer.Option(help="A Dask scheduler's address, or 'local'.")]
Encoding = Annotated[str, typer.Option(help="The text's encoding, such as gb18030, big5, cp932, cp949 or utf-16.")]
SkipBadLines = Annotated[bool, typer.Option("--skip-bad-lines", help="Go past damaged lines, and count them.")]


def command(*, files: Sequence[str], stage: bool = False) -> Callable[[Command], Command]:
    """Turn ``function(job, ...)`` into a typer callback. Each role in ``files`` gets an option of its name.

    A ``stage`` is a step of the pipeline: it holds the work folder while it runs, and can use a cluster.
    """

    def decorate(function: Command) -> Command:
        name = function.__name__.replace("_", "-")
        shared = _SHARED | ({"cluster": (_CLUSTER, None)} if stage else {})
        paths = {
            role: (Annotated[Path | None, typer.Option(help=f"Default: {ROLES[role][0]} in the work folder.")], None)
            for role in files
        }

        def callback(**options: Any) -> None:
            _limit_library_threads(options["threads"])
            from wne_core.job import Job, Shared

            settings = Shared(**{key: options.pop(key) for key in shared})
            given = {role: path for role in files if (path := options.pop(role))}
            recorded = {key: v if isinstance(v, int | float | None) else str(v) for key, v in options.items()}
            try:
                job = Job(name, settings, given, recorded)
                with job.running(exclusive=stage):
                    function(job, **options)
                sys.stdout.flush()
            except (WneError, OSError, MemoryError) as error:
                raise typer.Exit(_report(error, settings.workdir)) from None

        own = list(inspect.signature(function).parameters.values())[1:]
        added = [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
            for key, (annotation, default) in (shared | paths).items()
        ]
        parameters = [_with_variables(parameter, name) for parameter in own + added]
        callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        callback.__name__, callback.__doc__ = function.__name__, function.__doc__
        return callback

    return decorate


def application(*commands: Command, about: str | None = None) -> typer.Typer:
    app = typer.Typer(help=about, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    for each in commands:
        app.command()(each)
    return app


def _with_variables(parameter: inspect.Parameter, command_name: str) -> inspect.Parameter:
    kind, info = get_args(parameter.annotation)
    if isinstance(info, typer.models.OptionInfo):
        names = [f"{command_name}_{parameter.name}", *([] if parameter.name in AMBIGUOUS else [parameter.name])]
        info = copy.copy(info)
        info.envvar, info.show_envvar = [f"WNE_{name.upper().replace('-', '_')}" for name in names], False
    return parameter.replace(annotation=Annotated[kind, info])


def _limit_library_threads(threads: int | None) -> None:
    """These libraries read their thread count once, on import."""
    for name in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS") if threads else ():
        os.environ[name] = str(threads)


def _report(error: Exception, workdir: Path) -> int:
    """Say in one line what went wrong, and return the exit status."""
    from wne_core.console import say

    if isinstance(error, BrokenPipeError):
        return 141
    if isinstance(error, MemoryError):
        say(f"error: {workdir}: out of memory; set --memory to what is really free")
    elif isinstance(error, OSError):
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, None)
        remedy = "free some disk space and run again" if full else "check the path and its permissions"
        say(f"error: {error.filename or workdir}: {error.strerror or error}; {remedy}")
    else:
        say(f"error: {error}")
    return 1
