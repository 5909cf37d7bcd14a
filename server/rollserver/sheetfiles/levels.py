"""argo keeps the levels learned of a skill, but people often write its final level. Telling which, and converting."""

from collections.abc import Mapping

from rollserver.rules.argo import Argo
from rollserver.rules.argo.traits import SheetReader
from rollserver.sheetfiles.model import SkillValues
from rollserver.sheetfiles.roster import Entry, Roster
from rollserver.sheetfiles.table import Report, Spot
from rollserver.text.wording import counted

_ALWAYS_LEARNED, _ALWAYS_DOUBTED = 5, 10


def looks_final(system: Argo, skill: str, sheet: Mapping[str, int]) -> bool:
    """Whether a skill's number is more likely a final level, which is never under its base."""
    value = sheet[skill]
    return value >= _ALWAYS_DOUBTED or (value > _ALWAYS_LEARNED and value >= _base(system, skill, sheet))


def settle_skills(system: Argo, roster: Roster, flag: SkillValues) -> None:
    """Leaves levels learned on every sheet, or a problem."""
    doubted: list[Spot] = []
    for entry in roster.entries.values():
        sheet = {trait: value for trait, value in entry.values.items() if value is not None}
        for skill in sheet.keys() & system.config.skills.keys():
            said = entry.skill_values.get(skill, flag)
            if said == "levels":
                _convert(system, skill, sheet, entry, roster.report)
            elif not said and looks_final(system, skill, sheet):
                doubted.append(entry.spots[skill])
    if doubted:
        others = f" (as with {counted(len(doubted) - 1, 'other cell')})" if len(doubted) > 1 else ""
        roster.report.problem(
            min(doubted),
            f"This looks like a skill's final level{others}, but a sheet holds the levels learned. "
            "Say which the file has with --skill-values learned|levels.",
        )


def _base(system: Argo, skill: str, sheet: Mapping[str, int]) -> int:
    return SheetReader(system.config, sheet).attempt(system.config.skills[skill].base).target


def _convert(system: Argo, skill: str, sheet: Mapping[str, int], entry: Entry, report: Report) -> None:
    level, spot, base_name = sheet[skill], entry.spots[skill], system.config.skills[skill].base
    if not level:
        return
    base = _base(system, skill, sheet)
    for stat in system.config.derived.get(base_name, (base_name,)):
        if stat not in entry.values:
            report.note(entry.spot, f"The file gives no {stat}, so {system.config.unset_stat} was used for levels.")
    if level > base:
        entry.values[skill] = level - base
    elif level in (base, SheetReader(system.config, {**sheet, skill: 0}).attempt(skill).target):
        entry.values[skill] = 0
        report.note(spot, f"Read as untrained, since {base_name} alone is {base}.")
    else:
        report.problem(spot, f"A final level of {skill} cannot be under its base, and {base_name} is {base}.")
