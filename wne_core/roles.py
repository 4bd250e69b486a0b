"""The files of a work folder: each role's default name, and the command that writes it."""

ROLES = {
    "text": ("text.npy", "count"),
    "counts": ("counts.tsv", "count"),
    "words": ("words.tsv", "acquire-words"),
    "boundary": ("boundary.npy", "train-boundary"),
    "model": ("model", "train-boundary"),
    "vocab": ("vocab.tsv", "score-ewf"),
    "lattice": ("lattice.npy", "build-lattice"),
    "vectors": ("vectors.npy", "embed"),
    "labels": ("vectors.tsv", "embed"),
    "loss": ("loss.tsv", "embed"),
    "evaluation": ("evaluation.tsv", "evaluate"),
    "report": ("report.html", "report"),
}
