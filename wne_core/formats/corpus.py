"""Corpora as people have them: files, folders or stdin; plain text, or one column of JSON Lines, CSV or TSV."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from wne_core.errors import WneError
from wne_core.formats.plain import BLOCK, DAMAGE, read_blocks
from wne_core.formats.tsv import find_header

_TABLES = {".jsonl", ".ndjson", ".json", ".csv", ".tsv"}
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst"}
_SURROGATE = re.compile("[\ud800-\udfff]")
_QUOTED_FIELD = re.compile(r'(?<![^\t\n])"[^"]*+(?:""[^"]*+)*+"(?=[\t\n])')
_SKIP = "mend it, or pass --skip-bad-lines"


def corpus_files(paths: Sequence[Path], workdir: Path) -> list[Path]:
    """The files to read: a folder stands for all below it, but for hidden files and the work folder."""
    files, own = [], workdir.resolve()
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        if path.resolve() == own:
            raise WneError(f"{path}: is both the corpus and the work folder; choose another --workdir")
        inside = own.is_relative_to(path.resolve())
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.is_file()
            and not any(part.startswith(".") for part in file.relative_to(path).parts)
            and not (inside and file.resolve().is_relative_to(own))
        ]
        if not found:
            raise WneError(f"{path}: holds no file; give a folder of text files")
        files += found
    return files


class CorpusReader:
    """Yields the text in blocks of lines, a record per line, and counts what it had to pass over."""

    def __init__(self, *, encoding: str = "utf-8", column: str | None = None, skip_bad_lines: bool = False) -> None:
        self.encoding, self.column, self.skip_bad_lines = encoding, column, skip_bad_lines
        self.lines = self.bad_lines = self.surrogates = 0

    def blocks(self, path: Path) -> Iterator[str]:
        lines, bad_lines = self.lines, self.bad_lines
        yield from self._blocks(path)
        if 2 * (self.bad_lines - bad_lines) > self.lines - lines:
            raise WneError(f"{path}: most lines are damaged; check --encoding (now {self.encoding}) and --column")

    def _blocks(self, path: Path) -> Iterator[str]:
        kind = (path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path).suffix.lower()
        blocks = self._decoded(path)
        first = next(blocks, "")
        lines = (line for part in ([first], blocks) for block in part for line in block.split("\n")[:-1])
        is_json = first.lstrip().startswith("{") and kind not in (".csv", ".tsv")
        if kind == ".json" and first.lstrip().startswith("["):
            raise WneError(f"{path}: a JSON array; write it as JSON Lines, one object on each line")
        if self.column is None and first.strip() and (kind in _TABLES or (is_json and _json_columns(first))):
            raise _column_error(path, "a table, not plain text", first, is_json)
        if self.column is None or not first.strip():
            yield first
            yield from blocks
        else:
            values = self._json_values(path, lines, first) if is_json else self._csv_values(path, lines, first, kind)
            yield from self._joined(values)

    def _decoded(self, path: Path) -> Iterator[str]:
        for text, _ in read_blocks(path, self.encoding, skip_damage=self.skip_bad_lines):
            self.lines += text.count("\n")
            if self.skip_bad_lines and DAMAGE in text:
                lines = text.split("\n")
                self.bad_lines += sum(DAMAGE in line for line in lines)
                text = "\n".join("" if DAMAGE in line else line for line in lines)
            yield text

    def _joined(self, values: Iterator[str]) -> Iterator[str]:
        while True:
            batch, size = [], 0
            for value in values:
                batch.append(value.replace("\n", " "))
                if (size := size + len(value) + 1) >= BLOCK:
                    break
            if not batch:
                return
            text, found = _SURROGATE.subn(" ", "\n".join(batch) + "\n")
            self.surrogates += found
            yield text

    def _json_values(self, path: Path, lines: Iterator[str], first: str) -> Iterator[str]:
        column, found = str(self.column), False
        for number, line in enumerate(lines, 1):
            try:
                value = _field(json.loads(line, strict=False), column) if line.strip() else None
            except (ValueError, RecursionError):
                self._bad(f"{path}: line {number} is not one JSON value; {_SKIP}")
                continue
            if isinstance(value, str):
                found = True
                yield value
            elif isinstance(value, dict | list):
                raise _column_error(path, f"line {number}: {column} is not text", first, True)
        if not found:
            raise _column_error(path, f"no record has text in {column}", first, True)

    def _csv_values(self, path: Path, lines: Iterator[str], first: str, kind: str) -> Iterator[str]:
        name = str(self.column).strip().lower()
        header = find_header(first, [name], separators="\t" if kind == ".tsv" else ",\t;")
        if header is None:
            raise _column_error(path, f"no column is named {self.column}", first, False)
        csv.field_size_limit(2**31 - 1)
        body = (line + "\n" for number, line in enumerate(lines) if number >= header.lines)
        # Many programs write TSV with no quoting. Its quotes then do not pair up into fields.
        plain = header.separator == "\t" and '"' in _QUOTED_FIELD.sub(
            "", first if len(first) < BLOCK // 8 else first[: first.rfind('"\n') + 2]
        )
        rows = csv.reader(
            body, delimiter=header.separator, strict=True, quoting=csv.QUOTE_NONE if plain else csv.QUOTE_MINIMAL
        )
        index = header.names.index(name)
        while True:
            start = rows.line_num
            try:
                row = next(rows, None)
            except csv.Error as error:
                self._bad(f"{path}: line {header.lines + start + 1} has a stray quote ({error}); {_SKIP}")
                self.bad_lines += rows.line_num - start - 1
                continue
            if row is None:
                return
            if index < len(row) and not any(row[len(header.names) :]):
                yield row[index]
            elif "".join(row).strip():
                place = header.lines + start + 1
                self._bad(f"{path}: line {place} has {len(row)} fields, not {len(header.names)}; {_SKIP}")

    def _bad(self, message: str) -> None:
        if not self.skip_bad_lines:
            raise WneError(message)
        self.bad_lines += 1


def _field(record: Any, path: str) -> Any:
    if isinstance(record, dict) and path in record:
        return record[path]
    for key in path.split("."):
        if isinstance(record, list):
            record = record[int(key)] if key.isdigit() and int(key) < len(record) else None
        else:
            record = record.get(key) if isinstance(record, dict) else None
    return record


def _json_columns(text: str) -> list[str]:
    def paths(record: dict[str, Any]) -> Iterator[str]:
        for key, value in record.items():
            yield from (f"{key}.{rest}" for rest in paths(value)) if isinstance(value, dict) else [key]

    try:
        return list(paths(json.loads(text.lstrip().split("\n", 1)[0], strict=False)))
    except (ValueError, RecursionError):
        return []


def _column_error(path: Path, cause: str, first: str, is_json: bool) -> WneError:
    names = _json_columns(first) if is_json else re.split("[\t,;]", first.lstrip().split("\n", 1)[0])
    listed = ", ".join(name.strip('"')[:30] for name in names[:30])
    return WneError(f"{path}: {cause}; choose the text with --column, from: {listed}")
