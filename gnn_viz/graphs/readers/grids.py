"""Delimited text and worksheets as a grid of cells, before any row is taken for a header."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from gnn_viz.errors import InputError
from gnn_viz.graphs.cells import DECIMAL_COMMA, as_texts
from gnn_viz.graphs.limits import check_limit

# In order of preference: a comma may belong to a number, and a space to a name.
SEPARATORS = ("\t", ";", "|", ",", " ")
SAMPLE_LINES = 200
COMMENT = r"^(?:[#%]+(?:[ \t].*)?|sep=.|```\w*)$"
# networkx's own edge lists end each row with a dict of attributes.
ROW_WITH_ATTRIBUTES = r"""(?m)^(?P<nodes>[^{\n]*+)\{(?P<attributes>|['"].*)\}$"""


@dataclass(frozen=True, eq=False)
class Grid:
    """Text cells, without empty rows and columns. The index holds row numbers in the file."""

    cells: pd.DataFrame
    comments: str = ""


def read_text_grid(text: str, single_column: bool = False) -> Grid:
    check_limit("edges", text.count("\n") - SAMPLE_LINES)
    comments = "\n".join(re.findall(r"^[#%].*", text[:5000], re.MULTILINE))
    if "#" in text or "%" in text or text.startswith(("sep=", "```")):
        text = re.sub(COMMENT, "", text, flags=re.MULTILINE)
    if "{" in text:
        text = re.sub(ROW_WITH_ATTRIBUTES, _replace_attributes_by_weight, text)
    lines = [m[0] for m in islice(re.finditer(r"(?m)^[^\S\n]*+\S.*", text), SAMPLE_LINES)]
    if not lines:
        raise InputError("The file holds nothing but comments.")
    separator = _separator(lines, single_column)
    if "#" in text or "%" in text:
        # "#tag,other" is an edge, but a line without the separator is a remark.
        rest = "." if separator == " " else rf"[^{separator}\n]"
        text = re.sub(rf"^[#%]{rest}*$", "", text, flags=re.MULTILINE)
    if separator == "\t" and " " in text and not single_column:
        # Hand-edited lists of numbers mix tabs and spaces.
        text = re.sub(r"(?m)^\d+(?: +[-\d.]+)+ *$", lambda line: "\t".join(line[0].split()), text)
    width = max(map(len, _rows(lines, separator)))
    check_limit("table cells", width * text.count("\n"))
    cells = _parse(text, separator, width)
    _refuse_a_cut_off_end(text, lines, separator, len(cells))
    grid = _tidy(cells, comments)
    grid.cells.attrs["decimal_comma"] = separator == ";"
    return grid


def _replace_attributes_by_weight(row: re.Match[str]) -> str:
    weight = re.search(r"'weight': ([^,}]+)", row["attributes"])
    return row["nodes"] + (weight[1] if weight else "")


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    try:
        return [
            next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines
        ]
    except csv.Error as error:
        raise InputError(f"This does not read as a table: {error}.") from error


def _separator(lines: list[str], single_column: bool) -> str:
    """The first that gives nearly all lines one number of cells, and more than one."""
    shares = {}
    for separator in SEPARATORS:
        widths = Counter(len(row) for row in _rows(lines, separator))
        usual = max((count for width, count in widths.items() if width > 1), default=0)
        shares[separator] = (usual + len(lines) - widths[1]) / (2 * len(lines))
    with_commas = [cell for row in _rows(lines[-50:], " ") for cell in row if "," in cell]
    if shares[" "] >= shares[","] and all(
        re.fullmatch(DECIMAL_COMMA, cell) for cell in with_commas
    ):
        shares[","] = 0
    best = max(shares.values())
    if single_column and (
        best < 0.5 or (best == shares[" "] < 0.9 and best > max(list(shares.values())[:-1]))
    ):
        return "\t"
    if best < 0.3:
        raise InputError(
            f"No table was found. The text starts {lines[0]!r:.60}, but an edge list has a source "
            "and a target on each row, with a comma, semicolon, tab or space between them."
        )
    return next(s for s in SEPARATORS if shares[s] >= (0.55 if s != " " else 1) * best)


def _parse(text: str, separator: str, width: int) -> pd.DataFrame:
    try:
        return pd.read_csv(
            io.StringIO(text),
            sep=r"\s+" if separator == " " else separator,
            header=None,
            names=range(width),
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=separator != "\t",
        )
    except pd.errors.ParserError as error:
        cause = str(error).split("C error: ")[-1].strip()
        if opened := re.search(r"EOF inside string starting at row (\d+)", cause):
            cause = f"a quotation mark in row {int(opened[1]) + 1} is never closed"
        raise InputError(f"The table is damaged or cut off: {cause}.") from error


def _refuse_a_cut_off_end(text: str, lines: list[str], separator: str, row: int) -> None:
    last = text[text.rfind("\n") + 1 :]
    widths = {len(cells) for cells in _rows(lines[-12:-1], separator)}
    if last.strip() and len(lines) > 3 and len(widths) == 1 and '"' not in last[-1:]:
        found, usual = len(_rows([last], separator)[0]), widths.pop()
        if found < usual:
            raise InputError(
                f"The file looks cut off: its last row, {row}, has {found} of {usual} cells."
            )


def _tidy(cells: pd.DataFrame, comments: str = "") -> Grid:
    cells = cells.set_axis(pd.RangeIndex(1, len(cells) + 1))
    stripped = {k: as_texts(column.str.strip()) for k, column in cells.items()}
    cells = pd.DataFrame(stripped).dropna(how="all").dropna(how="all", axis=1)
    if cells.empty:
        raise InputError("The table is empty.")
    return Grid(cells.set_axis(range(cells.shape[1]), axis=1), comments)


def read_workbook(archive: zipfile.ZipFile, content: bytes) -> dict[str, Grid]:
    """Each sheet that holds anything, by name."""
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError("This archive is neither xlsx nor npz. Unzip it, and open what is inside.")
    try:
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                _check_extent(archive.read(name))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {
            n: book.get_sheet_by_name(n, load_merged_cells=False).to_python(skip_empty_area=False)
            for n in book.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"The workbook is damaged: {error}.") from error
    filled = {name: pd.DataFrame(rows, dtype=object) for name, rows in sheets.items() if rows}
    if not filled:
        raise InputError("The workbook is empty.")
    return {name: _tidy(cells.apply(as_texts)) for name, cells in filled.items()}


def _check_extent(sheet: bytes) -> None:
    """A sheet is read as a full rectangle, so one far-away cell could fill the memory."""
    if re.search(rb'r="[A-Z]{2,3}\d{6,7}"|r="[A-Z]{3}\d{5}"', sheet):
        cells = re.findall(rb'<(?>[^<>]*?r="([A-Z]{1,3})(\d{1,7})")[^<>]*+(?<!/)>', sheet)
        letters = max(((len(column), column) for column, _ in cells), default=(0, b""))[1]
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
        check_limit("table cells", columns * max((int(row) for _, row in cells), default=0))
