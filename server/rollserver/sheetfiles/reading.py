"""From a file's bytes to a cast: choosing the table, and running the steps in order."""

from collections.abc import Callable
from typing import Any

from rollconfig import Limits
from rollserver.errors import Refusal
from rollserver.rules.system import System
from rollserver.sheetfiles import words
from rollserver.sheetfiles.formats import read_tables
from rollserver.sheetfiles.headers import Headers
from rollserver.sheetfiles.layout import Layout, find_layout
from rollserver.sheetfiles.levels import convert_final_levels
from rollserver.sheetfiles.long import read_long
from rollserver.sheetfiles.model import Cast, ImportOptions
from rollserver.sheetfiles.roster import Roster
from rollserver.sheetfiles.table import Table, shown
from rollserver.sheetfiles.values import is_plain_value
from rollserver.sheetfiles.wide import read_wide
from rollserver.text.wording import listed


def read_cast(
    data: bytes, system: System[Any], limits: Limits, options: ImportOptions, check_name: Callable[[str], str]
) -> Cast:
    """Reads CSV, TSV or xlsx. Whatever is wrong with the file comes back in `problems`, and is never raised.

    `check_name` gives a typed name in its tidied form, or raises `Refusal`.
    """
    headers = Headers(system)

    def makes_sense(text: str) -> bool:
        return is_plain_value(text) or (
            not any(mark in text for mark in ",;|\t") and (headers.recognises(text) or words.key(text) in words.NAME)
        )

    guess = ""
    try:
        tables, guess = read_tables(data, limits, options, makes_sense)
        tables = [table for table in tables if table.lines]
        layout = _choose(tables, headers)
        roster = Roster(layout.table, headers, limits, options, check_name)
        (read_long if layout.trait else read_wide)(layout, roster)
    except Refusal as refusal:
        return Cast(notes=_encoding_notes(guess, []), problems=[refusal.message])
    convert_final_levels(roster, options.skill_values)
    roster.check_sizes()
    entries = roster.entries.values()
    notes = [
        f"Worksheet {shown(table.title)} is skipped, as it has no {system.id} sheets."
        for table in tables
        if table.title != layout.table.title
    ]
    notes += _encoding_notes(guess, [entry.name for entry in entries])
    if not entries:
        notes.append("The file has no characters.")
    return Cast(
        {entry.name: entry.sheet() for entry in entries},
        {entry.name: layout.table.address(entry.spot) for entry in entries},
        headers.new_traits,
        notes + roster.report.notes(),
        roster.report.problems(),
        options,
    )


def _encoding_notes(guess: str, names: list[str]) -> list[str]:
    """A guess is reported even where no name has an accent, since a wrong one can turn an accent into punctuation."""
    if not guess:
        return []
    doubtful = listed([shown(name) for name in names if not name.isascii()] or ["the names"])
    return [
        f"The file is not UTF-8, and was read as {guess}, so check the spelling of {doubtful}. "
        "If the guess is wrong, save the file as UTF-8, or name its encoding with rollserver import --encoding."
    ]


def _choose(tables: list[Table], headers: Headers) -> Layout:
    if not tables:
        raise Refusal("The file is empty.")
    layouts = [layout for table in tables if (layout := find_layout(table, headers))]
    layouts = [layout for layout in layouts if layout.known] or layouts
    if len(layouts) > 1:
        titles = listed(shown(layout.table.title) for layout in layouts)
        raise Refusal(f"The worksheets {titles} could each hold the cast. Choose one with --worksheet NAME.")
    if not layouts:
        number, line = next(iter(tables[0].lines.items()))
        start = tables[0].cite((number, min(line)))
        raise Refusal(
            f"There is no name column, or no trait beside it; the file starts at {start}. "
            "Put the header Name over the characters' names, and a trait's name over each column of values."
        )
    return layouts[0]
