"""Tables with a line for each value: a character, a trait and a number."""

from msgspec.structs import replace

from rollserver.sheetfiles import words
from rollserver.sheetfiles.headers import SKILL_VALUES, Meaning
from rollserver.sheetfiles.layout import Layout
from rollserver.sheetfiles.roster import Entry, Roster
from rollserver.sheetfiles.table import Line
from rollserver.sheetfiles.values import is_unset, looks_like_value
from rollserver.sheetfiles.words import key


def read_long(layout: Layout, roster: Roster) -> None:
    _Long(layout, roster).read()


class _Long:
    def __init__(self, layout: Layout, roster: Roster) -> None:
        self._layout = layout
        self._roster = roster
        self._report = roster.report
        self._labels = layout.table.lines[layout.header]
        self._specialty = next((place for place, text in self._labels.items() if key(text) in words.SPECIALTY), 0)
        self._meanings: dict[str, Meaning | None] = {}

    def read(self) -> None:
        layout = self._layout
        self._check_other_headers()
        entry: Entry | None = None
        for number, line in layout.table.lines.items():
            if number < layout.header and self._roster.headers.recognises(line.get(layout.trait, "")):
                self._report.problem((number, layout.trait), "This stands above the header.")
            if number <= layout.header or self._is_no_value(number, line):
                continue
            if layout.name in line:
                entry = self._roster.character((number, layout.name), may_repeat=True)
            elif entry:  # a name is often written, or merged, once for all its lines
                self._report.note(entry.spot, f"A {layout.table.line_word} without a name goes with the one before.")
            else:
                self._report.problem((number, layout.name), "There is a value here but no name.")
                continue
            self._put(entry, number, line)

    def _check_other_headers(self) -> None:
        layout = self._layout
        for place, text in self._labels.items():
            if place in (layout.name, layout.trait, layout.value, self._specialty):
                continue
            if any(key(text) in each for each in (words.NAME, words.TRAIT, words.VALUE)):
                self._report.problem((layout.header, place), "Another header means the same. Rename or remove one.")
            else:
                self._report.note((layout.header, place), "Skipped, as it is not the name, the trait or the value.")

    def _is_no_value(self, number: int, line: Line) -> bool:
        layout = self._layout
        if all(key(line.get(place, "")) == key(self._labels[place]) for place in (layout.trait, layout.value)):
            return True
        if self._roster.headers.recognises(line.get(layout.trait, "")):
            return False
        first = layout.name if layout.name in line else min(line)
        has_value = looks_like_value(line.get(layout.value, ""))
        is_alone = layout.trait not in line and layout.value not in line
        if is_alone and layout.name in line and self._heads_lines(number):
            return False
        is_remark = not has_value and words.is_caption(line[first])
        is_units = all(text.startswith(("(", "[")) or is_unset(text) for text in line.values())
        if is_alone or is_remark or is_units or words.is_total(line[first]):
            self._report.note((number, first), f"Skipped, as this {layout.table.line_word} gives no trait a value.")
            return True
        return False

    def _heads_lines(self, number: int) -> bool:
        following = self._layout.table.lines.get(number + 1, {})
        return self._layout.trait in following and self._layout.name not in following

    def _put(self, entry: Entry, number: int, line: Line) -> None:
        layout = self._layout
        label, text = line.get(layout.trait, ""), line.get(layout.value, "")
        for place in line.keys() - self._labels.keys():
            if place > layout.value and looks_like_value(line[place]):
                self._report.problem((number, place), "This value has no header.")
        if not label:
            if not is_unset(text):
                self._report.problem((number, layout.value), "This value has no trait.")
            return
        if not is_unset(line.get(self._specialty, "")):
            label = f"{label}/{line[self._specialty]}"
        if meaning := self._meaning(number, label, text):
            self._roster.put(entry, meaning, (number, layout.value), text)

    def _meaning(self, number: int, label: str, text: str) -> Meaning | None:
        """A note about a label is made once, and a problem at every cell."""
        if label in self._meanings:
            return self._meanings[label]
        has_value = looks_like_value(text)
        meaning = self._roster.trait((number, self._layout.trait), label, has_value, not is_unset(text))
        # `Level` over every kind of trait says nothing about skills; `Levels learned` and `Final level` do.
        header = key(self._labels[self._layout.value])
        if meaning and not meaning.skill_values and header not in ("level", "levels"):
            meaning = replace(meaning, skill_values=SKILL_VALUES.get(header, ""))
        if meaning or self._roster.headers.meaning(label).kind == "skip":
            self._meanings[label] = meaning
        return meaning
