"""Excel workbooks, for reviewing a list of words."""

import zipfile
from pathlib import Path

import polars as pl

from wne_core.errors import WneError
from wne_core.formats.tsv import HEADER_LINES

_MOST_ROWS = 2**20 - 1


def write_sheet(path: Path, table: pl.DataFrame) -> None:
    """Every string is stored as text, so that Excel takes none for a formula, a number or a date."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    if len(table) > _MOST_ROWS:
        raise WneError(f"a sheet holds {_MOST_ROWS:,} rows, not {len(table):,}; lower --top, or write TSV")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("words")
    sheet.freeze_panes, sheet.column_dimensions["A"].width = "A2", 24

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.number_format = "s", "@"
        return text

    not_xml = r"[\x00-\x08\x0b-\x1f\uFFFE\uFFFF]"
    for row in (table.columns, *table.with_columns(pl.col(pl.String).str.replace_all(not_xml, "\ufffd")).iter_rows()):
        sheet.append([cell(value) for value in row])
    book.save(path)


def read_sheet_words(path: Path) -> pl.Series:
    """The column "word" of the first sheet."""
    import openpyxl

    try:
        sheet = openpyxl.load_workbook(path, read_only=True, data_only=True).worksheets[0]
        rows = [["" if cell is None else str(cell) for cell in row] for row in sheet.iter_rows(values_only=True)]
    except (zipfile.BadZipFile, KeyError):
        raise WneError(f"{path}: not an Excel workbook; save it again as .xlsx") from None
    for number, row in enumerate(rows[:HEADER_LINES]):
        names = [cell.strip().lower() for cell in row]
        if "word" in names:
            column = names.index("word")
            return pl.Series([row[column] for row in rows[number + 1 :] if len(row) > column], dtype=pl.String)
    raise WneError(f"{path}: the first sheet has no column named word; add that header")
