"""Tables with a line for each character and a header for each trait."""

from itertools import pairwise

from rollserver.errors import Refusal, past_limit
from rollserver.sheetfiles import words
from rollserver.sheetfiles.headers import Meaning
from rollserver.sheetfiles.layout import Layout, name_places
from rollserver.sheetfiles.roster import Roster
from rollserver.sheetfiles.table import Line
from rollserver.sheetfiles.values import is_unset, looks_like_value


def read_wide(layout: Layout, roster: Roster) -> None:
    """A header that comes again starts a section, which may have other traits."""
    table = layout.table
    first = section = _Section(layout, roster, layout.header, layout.name)
    sections, earlier = [first], []
    for number, line in table.lines.items():
        if number < layout.header:
            earlier.append(number)
        elif number > layout.header:
            if name := section.next_header(line):
                sections.append(section := _Section(layout, roster, number, name))
            else:
                section.numbers.append(number)
    if table.flipped:  # columns have no natural order, so characters may stand before the labels
        first.numbers[:0] = [number for number in earlier if first.is_character(number, least=1)]
    for section in sections:
        section.read()
    for number in earlier:
        if not table.flipped and first.is_character(number, least=2):
            roster.report.problem((number, layout.name), "This row has values but stands above the header.")


class _Section:
    def __init__(self, layout: Layout, roster: Roster, header: int, name: int) -> None:
        self.numbers: list[int] = []
        self._table = layout.table
        self._roster = roster
        self._report = roster.report
        self._header = header
        self._labels = layout.table.lines[header]
        self._name = name

    def next_header(self, line: Line) -> int:
        """The place of the names, if this line is another header."""
        headers = self._roster.headers
        if line == self._labels:
            return self._name
        if any(map(looks_like_value, line.values())):
            return 0
        names = name_places(line, headers) or [self._name] * (self._name not in line and self._name not in self._labels)
        return names[0] if names and any(map(headers.recognises, line.values())) else 0

    def is_character(self, number: int, least: int) -> bool:
        line, recognises = self._table.lines[number], self._roster.headers.recognises
        values = sum(looks_like_value(text) for place, text in line.items() if recognises(self._labels.get(place, "")))
        return values >= least and self._name in line and not words.is_caption(line[self._name])

    def read(self) -> None:
        limits = self._roster.limits
        numbers = [number for number in self.numbers if not self._is_footer(number)]
        traits = self._traits(numbers)
        if len(numbers) * len(traits) > limits.import_bytes:  # a cell that is left out still unsets its trait
            raise past_limit("The table spreads over too many cells", "import_bytes", limits.import_bytes)
        gaps = {after: after - before for before, after in pairwise(sorted([self._header, *self.numbers]))}
        usual_gap = min(gaps.values(), default=1)
        for number in numbers:
            line = self._table.lines[number]
            cells = [line[place] for place in traits if place in line]
            if self._name not in line:
                self._nameless(number, cells)
            elif len(line) == 1 and self._is_heading(line[self._name], gaps.get(number, 0) > usual_gap):
                self._report.note((number, self._name), "Skipped as a heading or footer: it has no values.")
            else:
                if traits and not cells:
                    self._report.note((number, self._name), "This character has no values in the file.")
                entry = self._roster.character((number, self._name))
                for place, meaning in traits.items():
                    self._roster.put(entry, meaning, (number, place), line.get(place, ""))

    def _is_footer(self, number: int) -> bool:
        line = self._table.lines[number]
        place = self._name if self._name in line else min(line)
        label = line[place]
        if label.startswith("'"):
            return False
        is_footer = words.is_total(label) or (self._table.flipped and words.key(label) in words.COUNTER)
        if is_footer or (words.is_caption(label) and not any(map(looks_like_value, line.values()))):
            self._report.note((number, place), f"Skipped, as this {self._table.line_word} is no character.")
            return True
        return False

    def _is_heading(self, text: str, set_apart: bool) -> bool:
        try:
            self._roster.name(text)
        except Refusal:
            return True
        return set_apart and not text.startswith("'")

    def _nameless(self, number: int, cells: list[str]) -> None:
        if any(map(looks_like_value, cells)):
            self._report.problem((number, self._name), f"This {self._table.line_word} has values but no name.")
        elif not all(map(is_unset, cells)):
            first = min(self._table.lines[number])
            self._report.note((number, first), f"Skipped, as this {self._table.line_word} has no name.")

    def _traits(self, numbers: list[int]) -> dict[int, Meaning]:
        """The trait at each place that has one."""
        under: dict[int, dict[int, str]] = {place: {} for place in self._labels}
        for number in numbers:
            for place, text in self._table.lines[number].items():
                under.setdefault(place, {})[number] = text
        names = under.pop(self._name, {})
        rivals = name_places(self._labels, self._roster.headers)
        traits: dict[int, Meaning] = {}
        taken: dict[str, int] = {}
        for place, cells in sorted(under.items()):
            spot = (self._header, place)
            if cells and cells == names:  # the header row again, where characters are columns
                continue
            if place in rivals and cells:
                other = self._table.cite((self._header, self._name))
                self._report.problem(spot, f"Both this and {other} could hold the names. Start one header with #.")
            elif place not in self._labels:
                self._unlabelled(place, cells)
            elif meaning := self._trait(place, cells):
                if taken.setdefault(meaning.trait, place) == place:
                    traits[place] = meaning
                else:
                    other = self._table.address((self._header, taken[meaning.trait]))
                    self._report.problem(spot, f"{meaning.trait} is in the file twice, here and at {other}.")
        return traits

    def _trait(self, place: int, cells: dict[int, str]) -> Meaning | None:
        label = self._labels[place]
        texts = [text for text in set(cells.values()) if not is_unset(text)]
        values = sum(map(looks_like_value, texts))
        kind = self._roster.headers.meaning(label).kind
        if self._table.flipped and kind != "trait" and (not cells or place < self._name or words.is_caption(label)):
            kind, values = "skip", 0  # a title or footer shares its column with the labels
        # A stray number among prose does not make a trait of the column.
        has_values = values > 0 and (kind == "doubt" or values * 2 >= len(texts))
        return self._roster.trait((self._header, place), label, has_values, bool(texts) or kind == "skip")

    def _unlabelled(self, place: int, cells: dict[int, str]) -> None:
        word = self._table.place_word
        values = [number for number, text in cells.items() if looks_like_value(text)]
        if values and place > self._name:  # before the names, they only number the lines
            self._report.problem((values[0], place), f"This {word} has values but no header to name their trait.")
        else:
            self._report.note((min(cells), place), f"Skipped, as this {word} has no header.")
