"""Skills that a sheet keeps as levels learned, where a file may give final levels. Telling which, and converting."""

from collections.abc import Mapping

from rollserver.errors import Refusal
from rollserver.sheetfiles.model import SkillValues
from rollserver.sheetfiles.roster import Entry, Roster
from rollserver.sheetfiles.table import Spot
from rollserver.text.wording import counted


def convert_final_levels(roster: Roster, option: SkillValues) -> None:
    """Leaves levels learned on every sheet, or reports a problem."""
    columns = roster.headers.columns
    doubted: list[Spot] = []
    for entry in roster.entries.values():
        sheet = {trait: value for trait, value in entry.values.items() if value is not None}
        for skill in filter(columns.learned_skills.__contains__, sheet):
            said = entry.skill_values.get(skill, option)
            if said == "levels" and sheet[skill]:
                _convert(roster, entry, skill, sheet)
            elif not said and columns.looks_final(skill, sheet):
                doubted.append(entry.spots[skill])
    if doubted:
        others = f" (as with {counted(len(doubted) - 1, 'other cell')})" if len(doubted) > 1 else ""
        roster.report.problem(
            min(doubted),
            f"This looks like a skill's final level{others}, but a sheet holds the levels learned. "
            "Say which the file has with --skill-values learned|levels.",
        )


def _convert(roster: Roster, entry: Entry, skill: str, sheet: Mapping[str, int]) -> None:
    columns, report = roster.headers.columns, roster.report
    for assumption in columns.assumptions(skill, entry.values):
        report.note(entry.spot, assumption)
    try:
        entry.values[skill], remark = columns.from_final(skill, sheet)
    except Refusal as refusal:
        report.problem(entry.spots[skill], refusal.message)
        return
    if remark:
        report.note(entry.spots[skill], remark)
