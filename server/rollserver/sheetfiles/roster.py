"""The sheets of one file as they are gathered: checked names, checked values, and the cell that each came from."""

from collections.abc import Callable
from contextlib import suppress

from rollconfig import Limits
from rollserver.errors import Refusal, past_limit
from rollserver.sheetfiles.headers import Headers, Meaning
from rollserver.sheetfiles.model import ImportOptions, SkillValues
from rollserver.sheetfiles.table import Report, Spot, Table
from rollserver.sheetfiles.values import Value, read_value
from rollserver.text.vocabulary import fold
from rollserver.world.names import without_marks


class Entry:
    """One character in the file."""

    def __init__(self, name: str, spot: Spot, written: str = "") -> None:
        self.name = name
        self.written = written  # how the file spells it, where no name may be spelt so
        self.spot = spot
        self.values: dict[str, int | None] = {}
        self.spots: dict[str, Spot] = {}
        self.skill_values: dict[str, SkillValues] = {}  # where a header or cell said which

    def sheet(self) -> dict[str, int | None]:
        """Its values. A specialty that is set under one spelling is not also unset under another."""
        given = set(map(fold, self.spots))
        return {trait: value for trait, value in self.values.items() if value is not None or fold(trait) not in given}


class Roster:
    def __init__(
        self, table: Table, headers: Headers, limits: Limits, options: ImportOptions, check_name: Callable[[str], str]
    ) -> None:
        self.headers = headers
        self.limits = limits
        self.report = Report(table)
        self.entries: dict[str, Entry] = {}
        self._table = table
        self._options = options
        self._check_name = check_name
        self._read: dict[tuple[str, str], Value | str] = {}

    def name(self, text: str, respell: bool = False) -> str:
        if "\ufffd" in text or "??" in text:
            raise Refusal("A letter of this name was lost to the file's encoding. Save it as CSV UTF-8 or xlsx.")
        if text.startswith(("=", "#")):
            raise Refusal("This is a formula or a spreadsheet's error value, not a name.")
        with suppress(UnicodeError):  # UTF-8 that was once opened as Windows-1252 and saved again, which is valid UTF-8
            text = text.encode("cp1252").decode("utf-8")
        text = text.removeprefix("'")
        return self._check_name(without_marks(text) if respell else text)

    def _new_entry(self, spot: Spot) -> Entry:
        text = self._table.text(spot)
        try:
            return Entry(self.name(text), spot)
        except Refusal as refusal:
            try:
                return Entry(self.name(text, respell=True), spot, written=fold(text))
            except Refusal:
                raise refusal from None

    def character(self, spot: Spot, may_repeat: bool = False) -> Entry:
        """The entry for a name. A bad name gets one that is thrown away, so that its values are still checked."""
        try:
            new = self._new_entry(spot)
        except Refusal as refusal:
            self.report.problem(spot, refusal.message)
            return Entry("", spot)
        entry = self.entries.setdefault(fold(new.name), new)
        if entry is new and new.written:
            self.report.note(spot, f"Read as {new.name}, since a name cannot hold those marks.")
        if entry.spot == spot or (may_repeat and entry.written == new.written):
            return entry
        self.report.problem(spot, f"{entry.name} is in the file twice, here and at {self._table.address(entry.spot)}.")
        return new

    def trait(self, spot: Spot, text: str, has_values: bool, has_words: bool) -> Meaning | None:
        """The trait under a header, given what stands under it. Without one, the report says why."""
        meaning = self.headers.meaning(text)
        if meaning.kind == "unknown" and has_values and self._options.add_traits:
            meaning = self._add(text)
        if meaning.kind == "trait":
            if meaning.remark:
                self.report.note(spot, meaning.remark)
            return meaning
        if meaning.kind == "skip":
            self.report.note(spot, meaning.remark or "Skipped, as it holds no trait.")
        elif has_values or (meaning.kind == "doubt" and not has_words):
            self.report.problem(spot, meaning.remark)
        else:
            self.report.note(spot, "Skipped, as it is no trait and holds no numbers.")
        return None

    def _add(self, text: str) -> Meaning:
        if len(self.headers.new_traits) >= self.limits.traits_per_sheet:
            raise past_limit("The file adds too many traits", "traits_per_sheet", self.limits.traits_per_sheet)
        try:
            return self.headers.add(text)
        except Refusal as refusal:
            return Meaning("doubt", remark=refusal.message)

    def put(self, entry: Entry, meaning: Meaning, spot: Spot, text: str) -> None:
        """Reads one cell onto a sheet."""
        trait = meaning.trait
        value = self._value(trait, text)
        if isinstance(value, str):
            self.report.problem(spot, value)
            return
        if value.number is None:
            entry.values.setdefault(trait, None)
        elif trait in entry.spots:
            first = self._table.address(entry.spots[trait])
            self.report.problem(spot, f"{entry.name}'s {trait} is given twice, here and at {first}.")
        else:
            entry.values[trait], entry.spots[trait] = value.number, spot
            if said := "learned" if value.learned else meaning.skill_values:
                entry.skill_values[trait] = said
        for name, dice in value.specialties:
            specialty = self.headers.meaning(f"{trait}/{name}")
            if specialty.kind == "trait":
                self.put(entry, specialty, spot, dice)
            else:
                self.report.problem(spot, specialty.remark)

    def _value(self, trait: str, text: str) -> Value | str:
        """A value or the cause of its refusal. A column holds few distinct texts, so each is read once."""
        if (trait, text) not in self._read:
            try:
                self._read[trait, text] = read_value(self.headers.system, self.headers.columns, trait, text)
            except Refusal as refusal:
                self._read[trait, text] = refusal.message
        return self._read[trait, text]

    def check_sizes(self) -> None:
        most = self.limits.traits_per_sheet
        for entry in self.entries.values():
            if len(entry.spots) > most:
                refusal = past_limit(f"This sheet has {len(entry.spots)} traits", "traits_per_sheet", most)
                self.report.problem(entry.spot, refusal.message)
