"""Skills that a sheet keeps as levels learned, where a file may give final levels. Telling which, and converting."""

from collections.abc import Mapping

from rollserver.errors import Refusal
from rollserver.sheetfiles.builder import SheetBuilder, SheetDraft
from rollserver.sheetfiles.grid import Position
from rollserver.sheetfiles.model import SkillValues
from rollserver.text.wording import counted


def convert_final_levels(builder: SheetBuilder, option: SkillValues) -> None:
    """Leaves levels learned on every sheet, or reports a problem."""
    columns = builder.headers.columns
    doubted: list[Position] = []
    for draft in builder.drafts.values():
        sheet = {trait: value for trait, value in draft.values.items() if value is not None}
        for skill in filter(columns.learned_skills.__contains__, sheet):
            said = draft.skill_values.get(skill, option)
            if said == "levels" and sheet[skill]:
                _convert(builder, draft, skill, sheet)
            elif not said and columns.looks_final(skill, sheet):
                doubted.append(draft.positions[skill])
    if doubted:
        others = f" (as with {counted(len(doubted) - 1, 'other cell')})" if len(doubted) > 1 else ""
        builder.problems.add(
            min(doubted),
            f"This looks like a skill's final level{others}, but a sheet holds the levels learned. "
            "Say which the file has with --skill-values learned|levels.",
        )


def _convert(builder: SheetBuilder, draft: SheetDraft, skill: str, sheet: Mapping[str, int]) -> None:
    columns = builder.headers.columns
    for assumption in columns.assumptions(skill, draft.values):
        builder.notes.add(draft.position, assumption)
    try:
        draft.values[skill], remark = columns.from_final(skill, sheet)
    except Refusal as refusal:
        builder.problems.add(draft.positions[skill], refusal.message)
        return
    if remark:
        builder.notes.add(draft.positions[skill], remark)
