"""One worksheet's XML as rows of text, each cell as a CSV saved from it would have it.

The libraries each lose something that an import needs. openpyxl reads no Strict Open XML, and when streaming tells
neither of merged cells nor of a formula whose result was never saved. calamine gives such a formula, and an error
value, as an empty cell, which would unset a trait, and does not say that 0.42 is shown as 42%.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import IO
from xml.parsers import expat

from rollconfig import Limits
from rollserver.errors import past_limit
from rollserver.sheetfiles.grid import Position, Row, filled_rows
from rollserver.sheetfiles.package import unescape

_CHUNK = 1 << 16
_AREA = re.compile(r"([A-Z]{1,3})([0-9]{1,7}):([A-Z]{1,3})([0-9]{1,7})")
_DIGITS = "0123456789"


class Worksheet:
    """A streaming reader of one worksheet.

    `format_number` gives the text of a number in a style. `uncalculated` says that the workbook asks for its formulas
    to be worked out on opening.
    """

    def __init__(self, strings: Sequence[str], format_number: Callable[[str, str], str], uncalculated: bool) -> None:
        self._strings = strings
        self._format_number = format_number
        self._uncalculated = uncalculated
        self._rows: list[tuple[int, list[tuple[int, str]]]] = []
        self._cells: list[tuple[int, str]] = []
        self._row = self._column = 0
        self._attributes: dict[str, str] = {}
        self._text: list[str] = []
        self._value = self._formula = ""
        self._has_value = False
        self._formulas: dict[Position, str] = {}  # those with a saved result
        self._merged: list[str] = []

    def read(self, xml: IO[bytes], limits: Limits) -> dict[int, Row]:
        rows = dict(sorted(filled_rows(self._parse(xml), limits).items()))
        # Some libraries save 0 for every formula, and ask the spreadsheet to work them out on opening.
        results = {rows.get(row, {}).get(column) for row, column in self._formulas}
        if self._uncalculated and results <= {"0", "0%"}:
            for (row, column), formula in self._formulas.items():
                rows[row][column] = formula
        self._spread_merged(rows, limits)
        return rows

    def _parse(self, xml: IO[bytes]) -> Iterator[tuple[int, list[tuple[int, str]]]]:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text.append
        parser.StartDoctypeDeclHandler = _refuse_doctype
        while chunk := xml.read(_CHUNK):
            parser.Parse(chunk, False)
            yield from self._rows
            self._rows.clear()
        parser.Parse(b"", True)
        yield from self._rows

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._text.clear()
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self._attributes, self._value, self._formula, self._has_value = attributes, "", "", False
            self._column = _column(attributes["r"].rstrip(_DIGITS)) if "r" in attributes else self._column + 1
        elif tag == "row":
            self._row, self._column, self._cells = int(attributes.get("r", self._row + 1)), 0, []
        elif tag == "mergeCell":
            self._merged.append(attributes["ref"])

    def _end(self, tag: str) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "v" or tag == "t":
            self._value += "".join(self._text)
            self._has_value = True
        elif tag == "c":
            text = self._cell_text()
            if text:
                self._cells.append((self._column, text))
        elif tag == "f":
            self._formula = "=" + "".join(self._text)
        elif tag == "row" and self._cells:
            self._rows.append((self._row, self._cells))

    def _cell_text(self) -> str:
        kind, value = self._attributes.get("t", "n"), self._value
        if not value:
            return "" if kind == "str" and self._has_value else self._formula  # a formula's result may be ""
        if self._formula:
            self._formulas[self._row, self._column] = self._formula
        if kind == "n":
            return self._format_number(value, self._attributes.get("s", "0"))
        if kind == "b":
            return "FALSE" if value == "0" else "TRUE"
        return self._strings[int(value)] if kind == "s" else unescape(value)

    def _spread_merged(self, rows: dict[int, Row], limits: Limits) -> None:
        """A number merged over several cells holds for each of them. Merged words are a title, and stay in one."""
        cells_left = limits.import_bytes  # the most that a CSV could hold
        for area in filter(None, map(_AREA.fullmatch, self._merged)):
            numbers, columns = range(int(area[2]), int(area[4]) + 1), range(_column(area[1]), _column(area[3]) + 1)
            text = rows.get(numbers.start, {}).get(columns.start, "")
            if text.removesuffix("%").isdigit():
                cells_left -= len(numbers) * len(columns)
                if cells_left < 0:
                    raise past_limit("The workbook merges too many cells", "import_bytes", limits.import_bytes)
                for row in filter(rows.__contains__, numbers):
                    rows[row].update(dict.fromkeys(columns, text))


@lru_cache(maxsize=4096)
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(f"no such column: {letters}")
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))


def _refuse_doctype(*_: object) -> None:
    raise ValueError("a worksheet has no DTD, whose entities could expand past every limit")
