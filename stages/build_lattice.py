"""Stage 5: where the vocabulary occurs in the text, to ``lattice.npy``."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.cli.command import command
from wne_core.cli.console import glimpse, summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job


@command(files=["text", "vocab", "boundary", "lattice"], stage=True)
def build_lattice(
    job: "Job",
    single_path: Annotated[
        bool, Option("--single-path", help="Keep only the words between the cuts of boundary.npy, as SNE does.")
    ] = False,
) -> None:
    """Find every occurrence of every word of the vocabulary.

    Example: wne build-lattice --vocab my-words.txt -w work
    """
    from wne_core.pipeline.build_lattice import build_lattice as run_build_lattice

    summary = run_build_lattice(job, single_path=single_path)
    density = f"{summary.arcs_per_character:.2f} arcs per character at the start of the text"
    summarise(job, f"{summary.words:,} words, {density}")
    glimpse("first arcs", summary.first_arcs)


if __name__ == "__main__":
    run(build_lattice)
