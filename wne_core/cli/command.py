"""What makes a function a command: the shared options, an option for each file, and one line for a fault."""

import inspect
import os
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from wne_core.cli.console import say
from wne_core.cli.variables import with_variables
from wne_core.errors import WneError, WneWarning
from wne_core.runtime.resources import require_address_space
from wne_core.workspace.roles import ROLES

Command = Callable[..., None]
Encoding = Annotated[str, typer.Option(help="The text's encoding, such as gb18030, big5, cp932, cp949 or utf-16.")]
SkipBadLines = Annotated[bool, typer.Option("--skip-bad-lines", help="Go past damaged lines, and count them.")]
_CLOSED_PIPE_STATUS = 141  # what a shell reports for a program that SIGPIPE ended


def _option(name: str, kind: Any, default: Any, *flags: str, help: str) -> inspect.Parameter:
    annotation = Annotated[kind, typer.Option(*flags, help=help)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


_JOB_OPTIONS = [
    _option("workdir", Path, Path("work"), "--workdir", "-w", help="The work folder."),
    _option("threads", int | None, None, help="Default: the cores allowed."),
    _option("memory", str | None, None, help="Such as 4G. Default: 3/4 of what is allowed."),
    _option("preset", Literal["default", "paper"], "default", help="paper: the papers' own method."),
    _option("force", bool, False, "--force", help="Keep no copy of an edited file that is replaced."),
]
_CLUSTER_OPTION = _option("cluster", str | None, None, help="A Dask scheduler's address, or 'local'.")
_KNOWN_OPTIONS = [
    _option("known_encoding", str, "utf-8", help="The encoding of --known; IPADIC's sources are euc-jp."),
    _option("known_column", str | None, None, help="The column of --known that holds the words."),
]
_LIST_OPTIONS = [
    _option("list_encoding", str, "utf-8", help="The encoding of a word list other than --known."),
    _option("list_column", str | None, None, help="The column of such a list that holds the words."),
]


def command(
    *, files: Sequence[str], stage: bool = False, known: bool = False, lists: bool = False
) -> Callable[[Command], Command]:
    """Turn ``function(job, ...)`` into a typer callback. Each role in ``files`` gets an option of its name.

    A ``stage`` is a step of the pipeline: it holds the work folder while it runs, and can use a cluster. A command
    that takes ``--known``, or other word ``lists``, gets the options for reading them.
    """
    job_options = list(_JOB_OPTIONS)
    if stage:
        job_options.append(_CLUSTER_OPTION)
    if known:
        job_options += _KNOWN_OPTIONS
    if lists:
        job_options += _LIST_OPTIONS
    file_options = [
        _option(role, Path | None, None, help=f"Default: {ROLES[role].file_name} in the work folder.") for role in files
    ]

    def decorate(function: Command) -> Command:
        name = function.__name__.replace("_", "-")

        def callback(**options: Any) -> None:
            shared = {option.name: options.pop(option.name) for option in job_options}
            paths = {role: path for role in files if (path := options.pop(role))}
            with _faults_as_lines():
                require_address_space()
                _limit_library_threads(shared["threads"])
                from wne_core.pipeline.job import JobOptions, open_job

                with open_job(name, JobOptions.among(shared), paths, stage=stage) as job:
                    function(job, **options)
                    sys.stdout.flush()

        # typer reads the options from the callback's signature.
        own_options = list(inspect.signature(function).parameters.values())[1:]
        parameters = [with_variables(parameter, name) for parameter in (*own_options, *job_options, *file_options)]
        callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        callback.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        callback.__name__ = function.__name__
        callback.__doc__ = function.__doc__
        return callback

    return decorate


def application(*commands: Command, about: str | None = None) -> typer.Typer:
    app = typer.Typer(help=about, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    for each in commands:
        app.command()(each)
    return app


@contextmanager
def _faults_as_lines() -> Iterator[None]:
    """Show a fault as one line and an exit status. After a job that went through, show each warning as a line."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", WneWarning)
        try:
            yield
        except BrokenPipeError:
            raise typer.Exit(_CLOSED_PIPE_STATUS) from None
        except WneError as error:
            say(f"error: {error}")
            raise typer.Exit(1) from None
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        say(f"warning: {message}")


def _limit_library_threads(threads: int | None) -> None:
    """These libraries read their thread count once, on import."""
    if threads and threads > 0:
        for name in ("POLARS_MAX_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
            os.environ[name] = str(threads)
