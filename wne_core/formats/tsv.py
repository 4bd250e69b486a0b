"""Tables with a header, as wne writes them and as Excel or pandas save them again."""

import csv
import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from wne_core.errors import WneError
from wne_core.formats.plain import Block, read_blocks
from wne_core.text.normaliser import Normaliser

HEADER_LINES = 20
_BLOCK = 2**22


class Header(NamedTuple):
    names: list[str]
    separator: str
    lines: int


def write_table(path: Path, blocks: pl.DataFrame | Iterable[pl.DataFrame]) -> int:
    """Write a table, whole or a block at a time, and return the number of rows. A ".csv" file gets commas."""
    separator = "," if path.suffix.lower() == ".csv" else "\t"
    rows = 0
    with path.open("wb") as file:
        for number, block in enumerate([blocks] if isinstance(blocks, pl.DataFrame) else blocks):
            block.write_csv(file, separator=separator, include_header=number == 0)
            rows += len(block)
    return rows


def scan_written(path: Path, **columns: type[pl.DataType]) -> pl.LazyFrame | None:
    """A table that stands as wne wrote it, to be parsed on all cores with no checks; None if it has other columns."""
    with path.open("rb") as file:
        header = "\t".join(columns).encode() + b"\n"
        if file.read(len(header)) != header:
            return None
        file.seek(0)
        return pl.scan_csv(file, separator="\t", schema=columns)


def read_table(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    bare: bool = False,
    encoding: str | None = None,
) -> pl.DataFrame:
    """The named columns that the file has, as strings, and each row's line number as "line".

    With ``bare``, a file with no header is a list of values for the first column.
    """
    return pl.concat(table_blocks(path, required, optional, bare=bare, encoding=encoding))


def table_blocks(
    path: Path,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    bare: bool = False,
    encoding: str | None = None,
) -> Iterator[pl.DataFrame]:
    """``read_table``, a few megabytes at a time."""
    blocks = read_blocks(path, encoding, size=_BLOCK)
    first = next(blocks, Block("\n", 1))
    header = find_header(first.text, required)
    if header is None and not bare:
        raise WneError(f"{path}: no header names the columns {', '.join(required)}; put them in the first row")
    if header is None:
        yield from (_list_rows(path, block, required[0]) for block in itertools.chain([first], blocks))
        return
    wanted = [name for name in (*required, *optional) if name in header.names]
    for name in wanted:
        if header.names.count(name) > 1:
            raise WneError(f"{path}: two columns are named {name}; rename or delete one")
    body = Block(first.text.split("\n", header.lines)[-1], header.lines + 1)
    for block in _whole_rows(itertools.chain([body], blocks)):
        rows = _parse(path, block, header).select(*(pl.col(str(header.names.index(n))).alias(n) for n in wanted))
        rows = rows.with_row_index("line", block.line).filter(pl.any_horizontal(pl.col(wanted).str.strip_chars() != ""))
        for name in required:
            reject(path, rows, pl.col(name).fill_null("") == "", f"the {name} is empty; fill it in or delete the row")
        yield rows


def reject(path: Path, table: pl.DataFrame, fault: pl.Expr | pl.Series, message: str, column: str = "") -> None:
    """Raise for the first row with the ``fault``. The message follows that row's value in ``column``."""
    rows = table.filter(fault)
    if len(rows):
        value = f"{str(rows[column][0])[:40]!r} " if column else ""
        raise WneError(f"{path}: row {rows['line'][0]}: {value}{message}")


def numbers(path: Path, table: pl.DataFrame, name: str, *, signed: bool = False, whole: bool = False) -> pl.Series:
    """A column as finite numbers. Empty cells stay null."""
    values = table[name].cast(pl.Float64, strict=False)
    if values.null_count() > table[name].null_count():
        values = table[name].str.strip_chars().cast(pl.Float64, strict=False)
    valid = (values.abs() < 2.0**62) & (signed or values >= 0) & (not whole or values == values.floor())
    kind = ("a whole number" if whole else "a number") + ("" if signed else " of 0 or more")
    fault = ~valid.fill_null(False) & (table[name] != "")
    reject(path, table, fault, f"in the column {name} is not {kind}; correct it, with no thousands separator", name)
    return values.cast(pl.Int64) if whole else values


def distinct_words(path: Path, table: pl.DataFrame, normaliser: Normaliser | None, name: str = "word") -> pl.DataFrame:
    """The table with its words normalised, after checking that none is repeated or torn by a stray quote."""
    torn = pl.col(name).str.contains(r"[\t\n]")
    reject(path, table, torn, 'holds a tab or line end; write a word with " in quotes, with the " doubled', name)
    if normaliser:
        table = table.with_columns(normaliser.words(table[name]).alias(name))
    if table[name].n_unique() < len(table):
        reject(path, table, ~pl.col(name).is_first_distinct(), "is repeated; keep one of its rows", name)
    return table


def find_header(text: str, required: Sequence[str], separators: str = "\t,;") -> Header | None:
    """The first of the opening lines that names all the ``required`` columns."""
    lines = text[: 2**16].split("\n")[:HEADER_LINES]
    for number, line in enumerate(lines):
        for separator in separators:
            names = [name.strip().lower() for name in next(csv.reader([line], delimiter=separator), [])]
            # A lone "word" is a header under a short title or a blank line, and otherwise a word of a list.
            alone_in_list = len(names) == 1 and number > 2 and lines[number - 1].strip()
            if set(required) <= set(names) and not alone_in_list:
                return Header(names, separator, number + 1)
    return None


def _whole_rows(blocks: Iterator[Block]) -> Iterator[Block]:
    """Join a block that ends inside a quoted field to the next."""
    for block in blocks:
        rest = next(blocks, None) if block.text.count('"') % 2 else None
        yield Block(block.text + rest.text, block.line) if rest else block


def _parse(path: Path, block: Block, header: Header) -> pl.DataFrame:
    names = header.separator.join(map(str, range(len(header.names))))
    read = partial(pl.read_csv, f"{names}\n{block.text}".encode(), separator=header.separator, infer_schema=False)
    try:
        return read(truncate_ragged_lines=True)
    except pl.exceptions.PolarsError:
        if header.separator != "\t":
            raise WneError(
                f'{path}: a quote from row {block.line} on is not closed; double each " in a field'
            ) from None
    # Many programs write TSV with no quoting, so a quote that cannot be opening or closing a field is text.
    return read(truncate_ragged_lines=True, quote_char=None).select(unquoted(pl.all()))


def _list_rows(path: Path, block: Block, name: str) -> pl.DataFrame:
    value = pl.col(name)
    rows = pl.DataFrame({name: block.text.split("\n")}).with_row_index("line", block.line)
    rows = rows.with_columns(value.str.strip_chars()).filter(value != "")
    reject(path, rows, value.str.contains("\t"), f"has several columns and no header; add one that names '{name}'")
    return rows.with_columns(unquoted(value))


def unquoted(field: pl.Expr) -> pl.Expr:
    """A field without the quotes that a spreadsheet put around it."""
    inner = field.str.extract(r'^"((?:[^"]|"")+)"$').str.replace_all('""', '"', literal=True)
    return inner.fill_null(field)
