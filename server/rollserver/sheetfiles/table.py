"""A grid of text that knows its cells' addresses, and the report that cites them."""

import re
from collections.abc import Iterable

from msgspec import Struct

from rollconfig import Limits
from rollserver.errors import Refusal, past_limit

Line = dict[int, str]
Spot = tuple[int, int]  # a line, and a place along it

_MOST_COLUMNS = 16_384  # as many as a spreadsheet has
_LONGEST_SHOWN = 60
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"))
_RULE = re.compile(r"[-=_:+|]{3,}")


class Table(Struct, frozen=True):
    """Only filled cells are kept, numbered from 1. Lines are the file's rows, or its columns once `flipped`."""

    lines: dict[int, Line]
    title: str = ""  # of the worksheet, where the file has several
    flipped: bool = False

    def flip(self) -> "Table":
        lines: dict[int, Line] = {}
        for number, line in self.lines.items():
            for place, text in line.items():
                lines.setdefault(place, {})[number] = text
        return Table(dict(sorted(lines.items())), self.title, not self.flipped)

    def text(self, spot: Spot) -> str:
        return self.lines[spot[0]].get(spot[1], "")

    def row_and_column(self, spot: Spot) -> Spot:
        return (spot[1], spot[0]) if self.flipped else spot

    def address(self, spot: Spot) -> str:
        row, column = self.row_and_column(spot)
        letters = ""
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{self.title}!{letters}{row}" if self.title else f"{letters}{row}"

    def cite(self, spot: Spot) -> str:
        text = self.text(spot)
        return f"{self.address(spot)} {shown(text)}" if text else self.address(spot)

    @property
    def line_word(self) -> str:
        return "column" if self.flipped else "row"

    @property
    def place_word(self) -> str:
        return "row" if self.flipped else "column"


class Report:
    """Problems and notes about one table, given back in the file's reading order."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._problems: list[tuple[Spot, str]] = []
        self._notes: list[tuple[Spot, str]] = []

    def problem(self, spot: Spot, cause: str) -> None:
        self._problems.append((spot, cause))

    def note(self, spot: Spot, remark: str) -> None:
        self._notes.append((spot, remark))

    def problems(self) -> list[str]:
        return self._worded(self._problems)

    def notes(self) -> list[str]:
        return self._worded(self._notes)

    def _worded(self, entries: list[tuple[Spot, str]]) -> list[str]:
        ordered = sorted(dict.fromkeys(entries), key=lambda entry: self._table.row_and_column(entry[0]))
        return [f"{self._table.cite(spot)}: {_printable(words)}" for spot, words in ordered]


def filled_lines(rows: Iterable[tuple[int, Iterable[tuple[int, str]]]], limits: Limits) -> dict[int, Line]:
    """The lines of a table from numbered rows of numbered cells, less blank rows and drawn rules."""
    lines: dict[int, Line] = {}
    for number, cells in rows:
        line = {place: text for place, raw in cells if raw and (text := raw if raw.isalnum() else _tidy(raw))}
        if all(map(_RULE.fullmatch, line.values())):
            continue
        if len(lines) > limits.import_rows:  # the header is not counted
            raise past_limit("The file has too many rows", "import_rows", limits.import_rows)
        if max(line) > _MOST_COLUMNS:
            raise Refusal(f"Row {number} has more than {_MOST_COLUMNS:,} columns.", "limit")
        lines[number] = line
    return lines


def shown(text: str) -> str:
    """A file's text, quoted, short and safe to print on a terminal."""
    return f"'{_printable(text if len(text) <= _LONGEST_SHOWN else text[: _LONGEST_SHOWN - 3] + '...')}'"


def _printable(text: str) -> str:
    return text if text.isprintable() else "".join(char if char.isprintable() else "?" for char in text)


def _tidy(text: str) -> str:
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2:  # how exports keep a cell as text
        text = text[2:-1]
    return " ".join((text if text.isascii() else text.translate(_INVISIBLE)).split())
