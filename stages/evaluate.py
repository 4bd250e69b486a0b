"""Stage 7: scores against answer keys, to ``evaluation.tsv``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from wne_core.command import command
from wne_core.errors import WneError
from wne_core.process import run

if TYPE_CHECKING:
    from wne_core.job import Job

Paths = list[Path] | None


@command(files=["text", "words", "boundary", "model", "vocab", "vectors", "labels", "evaluation"])
def evaluate(
    job: "Job",
    gold: Annotated[Paths, Option(help="Segmented text: boundary and word P/R/F.")] = None,
    method: Annotated[
        Literal["lattice", "states", "boundary"], Option(help="For --gold: model/, words.tsv or boundary.npy.")
    ] = "lattice",
    dictionary: Annotated[Paths, Option(help="A word list: precision and recall over K.")] = None,
    categories: Annotated[Paths, Option(help="TSV of word, category: Kim et al.'s Experiment 2.")] = None,
    similarity: Annotated[Paths, Option(help="TSV of word1, word2, score.")] = None,
    analogy: Annotated[Paths, Option(help="Lines of four words.")] = None,
    classification: Annotated[Paths, Option(help="TSV of label, text.")] = None,
    compare: Annotated[Paths, Option(help="Another work folder or a word2vec file, to score beside this.")] = None,
    category_sample: Annotated[int, Option(min=10, help="At most this many words for --categories.")] = 6000,
    seed: Annotated[int, Option(min=0, max=2**31, help="For samples and splits.")] = 1,
    plot: Annotated[Path | None, Option(help="Draw the --dictionary curves into this .png or .svg.")] = None,
) -> None:
    """Score the words and vectors. Each option that names a file may be repeated.

    Example: wne evaluate --gold gold.txt --similarity pairs.tsv --compare gensim.bin -w work
    """
    import polars as pl

    from wne_core.console import show
    from wne_core.evaluation import semantics
    from wne_core.evaluation.categories import category_scores
    from wne_core.evaluation.dictionary import dictionary_scores, plot_curves, precision_recall_curve
    from wne_core.evaluation.subject import Score, Subject
    from wne_core.folder import Folder
    from wne_core.formats import tasks
    from wne_core.formats.tsv import write_table
    from wne_core.formats.wordlist import read_wordlist

    if not (gold or dictionary or categories or similarity or analogy or classification):
        raise WneError("no task; give --gold, --dictionary, --categories, --similarity, --analogy or --classification")
    if plot and not (dictionary and plot.suffix in (".png", ".svg", ".pdf")):
        raise WneError(f"{plot}: --plot draws the curves of --dictionary; give that, and end the name in .png or .svg")
    normaliser = job.normaliser
    sources = {str(path): Folder(path) if path.is_dir() else path for path in compare or []}
    if not sources or any(map(job.has, ("text", "words", "model", "vocab", "vectors"))):
        sources = {str(job.workdir): job} | sources
    subjects = [Subject(name, source, normaliser) for name, source in sources.items()]
    results: list[tuple[str, Path, list[Score]]] = []

    for path in gold or []:
        from wne_core.evaluation.segmentation import gold_scores

        folders = {subject.name: subject.source for subject in subjects if isinstance(subject.source, Folder)}
        scores = [Score(name, *item) for name, at in folders.items() for item in gold_scores(at, path, method).items()]
        results.append(("segmentation", path, scores))
    curves = {}
    for path in dictionary or []:
        words = read_wordlist(path, normaliser)
        curves[path.name] = own = {subject.name: precision_recall_curve(subject, words) for subject in subjects}
        results += [("dictionary", path, dictionary_scores(subject, own[subject.name])) for subject in subjects]
    for path in similarity or []:
        results.append(
            ("similarity", path, semantics.similarity_scores(subjects, tasks.read_similarity(path, normaliser)))
        )
    for path in analogy or []:
        results.append(("analogy", path, semantics.analogy_scores(subjects, tasks.read_analogies(path, normaliser))))
    for path in classification or []:
        results.append(
            ("classification", path, semantics.classification_scores(subjects, tasks.read_labelled_texts(path), seed))
        )
    for path in categories or []:
        table = tasks.read_categories(path, normaliser)
        scores = category_scores(subjects, table, job.pool, sample=category_sample, seed=seed, full=job.paper)
        results.append(("categories", path, scores))

    if not any(scores for *_, scores in results):
        raise WneError(f"{job.workdir}: --gold scores work folders; name one with --workdir or --compare")
    paths = {path for _, path, _ in results}
    names = {path: path.name if sum(path.name == other.name for other in paths) == 1 else str(path) for path in paths}
    rows = [(task, names[path], *score[:2], float(score.value)) for task, path, scores in results for score in scores]
    table = pl.DataFrame(rows, schema=["task", "data", "model", "metric", "value"], orient="row")
    table = table.unique(maintain_order=True).with_columns(pl.col("value").round(6))
    write_table(job.output("evaluation"), table)
    if plot:
        plot_curves(job.output(plot), curves)
    job.commit(f"{len(table)} scores")
    show(table.with_columns(pl.col("value").round(4)).pivot("model", index=["task", "data", "metric"], values="value"))


if __name__ == "__main__":
    run(evaluate)
