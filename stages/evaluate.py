"""Stage 7: scores against answer keys, to ``evaluation.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from wne_core.cli.command import command
from wne_core.cli.console import show, summarise
from wne_core.cli.process import run

if TYPE_CHECKING:
    from wne_core.pipeline.job import Job

Paths = list[Path] | None


@command(files=["text", "words", "boundary", "model", "vocab", "vectors", "labels", "evaluation"], lists=True)
def evaluate(
    job: "Job",
    gold: Annotated[Paths, Option(help="Segmented text: boundary and word P/R/F.")] = None,
    method: Annotated[
        Literal["lattice", "states", "boundary"], Option(help="For --gold: model/, words.tsv or boundary.npy.")
    ] = "lattice",
    dictionary: Annotated[Paths, Option(help="A word list: precision and recall over K.")] = None,
    categories: Annotated[Paths, Option(help="TSV of word, category: Kim et al.'s Experiment 2.")] = None,
    similarity: Annotated[Paths, Option(help="TSV of word1, word2, score.")] = None,
    synonyms: Annotated[Paths, Option(help="TSV of word, group: synonyms among the ten nearest words.")] = None,
    analogy: Annotated[Paths, Option(help="Lines of four words.")] = None,
    classification: Annotated[Paths, Option(help="TSV of label, text.")] = None,
    compare: Annotated[Paths, Option(help="Another work folder or a word2vec file, to score beside this.")] = None,
    category_sample: Annotated[int, Option(help="At most this many words for --categories.")] = 6000,
    seed: Annotated[int, Option(help="For samples and splits.")] = 1,
    plot: Annotated[Path | None, Option(help="Draw the --dictionary curves into this .png or .svg.")] = None,
) -> None:
    """Score the words and vectors. Each option that names a file may be repeated.

    Example: wne evaluate --gold gold.txt --similarity pairs.tsv --compare gensim.bin -w work
    """
    from wne_core.pipeline.evaluate import evaluate as run_evaluate

    table = run_evaluate(
        job,
        gold=gold or [],
        method=method,
        dictionary=dictionary or [],
        categories=categories or [],
        similarity=similarity or [],
        synonyms=synonyms or [],
        analogy=analogy or [],
        classification=classification or [],
        compare=compare or [],
        category_sample=category_sample,
        seed=seed,
        plot=plot,
    )
    summarise(job, f"{len(table)} scores")
    rounded = table.with_columns(table["value"].round(4))
    show(rounded.pivot("model", index=["task", "data", "metric"], values="value"))


if __name__ == "__main__":
    run(evaluate)
