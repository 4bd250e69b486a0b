"""Stage 5: where the vocabulary occurs in the text, to ``lattice.npy``."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from wne_core.command import command
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job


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
    import numpy as np

    from wne_core.console import glimpse
    from wne_core.errors import WneError
    from wne_core.formats.npy import open_array, write_array
    from wne_core.lattice import NO_ARC, arcs_of, lattice_blocks, prefix_chain
    from wne_core.matching import dictionary_of
    from wne_core.resources import require_disk

    text, words = job.text(), job.vocab()["word"]
    path = job.boundary(text) if single_path else None
    require_disk(job.workdir, 4 * len(text))
    vocabulary, output = dictionary_of(words, job.pool.zeros), job.output("lattice")
    write_array(output, lattice_blocks(text, vocabulary, job.pool, path), np.int32)

    lattice = open_array(output, "i", 1, "run wne build-lattice again")
    if lattice.min() == lattice.max() == NO_ARC:
        raise WneError(f"{job.path('vocab')}: none of its words occurs in the text; give words of this corpus")
    start = np.array(lattice[:100_000])
    arcs = arcs_of(start, prefix_chain(vocabulary))
    job.commit(f"{len(words):,} words, {len(arcs.word) / len(start):.2f} arcs per character at the start of the text")
    glimpse("first arcs", words.gather(arcs.word[:20]).to_list())


if __name__ == "__main__":
    run(build_lattice)
