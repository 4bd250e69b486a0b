"""The sections of the report. Each shows what the folder has, and all text from the corpus is escaped."""

import html
import json
from collections.abc import Callable
from importlib.resources import files

import numpy as np
import polars as pl

from wne_core.errors import WneError
from wne_core.formats.tsv import numbers, read_table
from wne_core.ngrams.ewf import top_ngrams
from wne_core.page.layout import word_map
from wne_core.runtime.pool import Pool
from wne_core.text.codepoints import LINE_END, line_starts
from wne_core.text.pieces import slices
from wne_core.use.discovery import new_words
from wne_core.use.neighbours import wordlike
from wne_core.vectors.algebra import unit_rows
from wne_core.workspace.folder import Folder

ROWS, SENTENCES, MAPPED, NEIGHBOURS = 40, 12, 1500, 8


def render(folder: Folder, pool: Pool, known: pl.Series | None) -> tuple[str, dict[str, str]]:
    """The page, and for each section's title "" or the reason why it could not be shown."""
    sections: list[tuple[str, tuple[str, ...], Callable[[], str]]] = [
        ("Corpus", ("text",), lambda: _corpus(folder)),
        ("Top words", ("text", "vocab"), lambda: _top_words(folder, pool)),
        ("New words", ("text", "vocab"), lambda: _new_words(folder, pool, known)),
        ("Boundaries", ("text", "boundary"), lambda: _sentences(folder)),
        ("Loss", ("loss",), lambda: _loss(folder)),
        ("Map of the vectors", ("vectors", "labels"), lambda: _map(folder)),
        ("Evaluation", ("evaluation",), lambda: _evaluation(folder)),
    ]
    body, faults = [], {}
    for title, roles, section in sections:
        if all(map(folder.has, roles)):
            try:
                content, faults[title] = section(), ""
            except WneError as error:
                content, faults[title] = f'<p class="fault">{html.escape(str(error))}</p>', str(error)
            body.append(f"<section><h2>{title}</h2>{content}</section>")
    if not body:
        raise WneError(f"{folder.workdir}: holds nothing to report; run 'wne count CORPUS' first")
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "map.js"))
    title = html.escape(f"wne report: {folder.workdir.resolve().name}").encode(errors="replace").decode()
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>'
    content = f"<h1>{title}</h1>{''.join(body)}<script>{script}</script>"
    return f"<!doctype html><html><head>{head}<style>{style}</style></head><body>{content}</body></html>", faults


def _table(table: pl.DataFrame) -> str:
    def cell(value: object) -> str:
        if isinstance(value, int | float):
            return f'<td class="number">{value:,.{0 if value % 1 == 0 or value > 999 else 1 if value > 9 else 3}f}</td>'
        return f"<td>{html.escape(str(value or ''))}</td>"

    header = "".join(
        f'<th class="{"number" * kind.is_numeric()}">{html.escape(name)}</th>' for name, kind in table.schema.items()
    )
    rows = "".join(f"<tr>{''.join(map(cell, row))}</tr>" for row in table.iter_rows())
    return f'<div class="scroll"><table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table></div>'


def _corpus(folder: Folder) -> str:
    text = folder.text()
    lines = sum(np.count_nonzero(text[part] == LINE_END) for part in slices(len(text), 2**22))
    form, lower, clean, *_ = folder.normaliser
    how = f"Unicode form {form}{', lower case' * lower}{', URLs and handles removed' * clean}"
    return f"<p>{len(text) - lines:,} characters in {lines:,} lines. {how}.</p>"


def _top_words(folder: Folder, pool: Pool) -> str:
    """Single characters top both lists, so the comparison is of longer n-grams."""
    longer = pl.col("word").str.len_chars() > 1
    text = folder.text()
    frequent = top_ngrams(text, None, pool, size=50 * ROWS, by="count", max_length=8).filter(longer).head(ROWS)
    columns = {
        "By expected word frequency": folder.vocab().filter(longer).head(ROWS),
        "By frequency": frequent.drop("ewf"),
    }
    halves = "".join(f"<div><h3>{title}</h3>{_table(table)}</div>" for title, table in columns.items())
    return f'<p>N-grams of two or more characters.</p><div class="halves">{halves}</div>'


def _new_words(folder: Folder, pool: Pool, known: pl.Series | None) -> str:
    note = "No dictionary was given with --known, so familiar words are listed too." if known is None else ""
    return f"<p>{note}</p>{_table(new_words(folder, pool, known=known, top=100))}"


def _sentences(folder: Folder) -> str:
    text = folder.text()
    boundary, lines = folder.boundary(text), []
    for place in np.linspace(0, len(text), SENTENCES, endpoint=False).astype(np.int64):
        ahead = np.array(text[place : place + 2000])
        starts = line_starts(ahead)
        long_enough = [start for start, size in zip(starts, np.diff(starts), strict=False) if size > 20 and start]
        start = long_enough[0] if long_enough else 0
        codes = ahead[start : start + 60].tolist()
        pairs = zip(codes[: [*codes, LINE_END].index(LINE_END)], boundary[place + start :], strict=False)
        lines.append(
            "".join(f'<span style="--p:{p:.2f}" title="{p:.2f}">{html.escape(chr(c))}</span>' for c, p in pairs)
        )
    shaded = "".join(f'<p class="shaded">{line}</p>' for line in dict.fromkeys(lines))
    return f"<p>The darker the bar before a character, the likelier a word starts there.</p>{shaded}"


def _loss(folder: Folder) -> str:
    path = folder.input("loss")
    table = read_table(path, ["epoch", "loss"])
    epoch, loss = (numbers(path, table, name, signed=True).to_numpy() for name in ("epoch", "loss"))
    if len(loss) < 2:
        return "<p>Too little training for a curve.</p>"
    x, y = 60 + 720 * epoch / epoch.max(), 15 + 170 * (loss.max() - loss) / max(np.ptp(loss), 1e-9)
    points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x, y, strict=True))
    labels = [(52, 20, f"{loss.max():.2f}"), (52, 188, f"{loss.min():.2f}"), (780, 212, f"epoch {epoch.max():g}")]
    texts = "".join(f'<text x="{a}" y="{b}">{label}</text>' for a, b, label in labels)
    drawing = f'<path d="M60 10V195H785"/><polyline points="{points}"/>{texts}'
    return f'<p>Mean loss of a pair.</p><svg viewBox="0 0 800 220">{drawing}</svg>'


def _map(folder: Folder) -> str:
    labels, vectors = folder.vectors()
    rows = np.flatnonzero(wordlike(labels) & labels["word"].str.contains(r"\p{L}").to_numpy())[:MAPPED]
    if len(rows) <= NEIGHBOURS:
        return "<p>Too few words for a map.</p>"
    units = unit_rows(vectors[rows])
    near = np.argsort(-(units @ units.T - 3 * np.eye(len(rows))), axis=1)[:, :NEIGHBOURS]
    data = {
        "words": labels["word"].gather(rows).to_list(),
        "places": word_map(units).round(4).tolist(),
        "near": near.tolist(),
    }
    return (
        f"<p>The {len(rows):,} most frequent words. Search or click for a word and its neighbours; scroll to zoom.</p>"
        '<input id="search" type="search" placeholder="Find a word" aria-label="Find a word"><p id="found"></p>'
        f'<canvas id="map" data-map="{html.escape(json.dumps(data, ensure_ascii=False))}"></canvas>'
    )


def _evaluation(folder: Folder) -> str:
    path, keys = folder.input("evaluation"), ["task", "data", "metric"]
    table = read_table(path, [*keys, "model", "value"])
    table = table.with_columns(pl.col("value").cast(pl.Float64, strict=False), pl.format("{} ", "model").alias("model"))
    return _table(table.pivot("model", index=keys, values="value", aggregate_function="first"))
