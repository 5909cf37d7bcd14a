"""The one way that a sheet's values change, so that every change lands in its history."""

from typing import Any

from rollserver.commands.engine.announcing import tell_players
from rollserver.commands.engine.rolling import RECENTLY
from rollserver.commands.engine.work import Work
from rollserver.rules.refusal import past_limit
from rollserver.views.events import Event
from rollserver.world.drafts import Draft
from rollserver.world.entities import Character
from rollserver.world.sheets import Edits, TraitChange, changes_between, edited


def edit_sheet(
    work: Work, character: int, system: str, edits: Edits, author: str, note: str = "", is_own: bool = False
) -> list[TraitChange]:
    sheet, most = work.world.sheet(character, system), work.game.limits.traits_per_sheet
    changes, values = changes_between(sheet.values, edits), edited(sheet.values, edits)
    if len(values) > max(most, len(sheet.values)):
        name = work.world.characters[character].name
        raise past_limit(f"{name}'s sheet would have too many traits", "traits_per_sheet", most)
    changed = {trait: when for trait, when in sheet.changed.items() if work.now - when < RECENTLY}
    if is_own:
        changed = dict([*changed.items(), *((each.trait, work.now) for each in changes)][-2 * most :])
    work.world.sheets.update(sheet, values=values, changed=changed)
    if changes:
        work.game.store.add_sheet_change(character, system, work.now, author, changes, note)
    return changes


def change_facts(changes: list[TraitChange]) -> list[dict[str, Any]]:
    return [{key: value for key, value in each._asdict().items() if value is not None} for each in changes]


def change_event(character: Character, system: str, author: str, what: str, changes: list[TraitChange]) -> Event:
    fields = {"who": character.name, "by": author, "system": system, "changes": change_facts(changes)}
    return Event("sheet_changed", f"{character.name}'s {system} sheet: {what}", **fields)


def apply_draft(work: Work, draft: Draft, author: str, note: str) -> None:
    """For a change that is made in bulk, of which a player would otherwise not hear."""
    world, store = work.world, work.game.store
    draft.apply()
    for owner, system, changes in draft.edits:
        store.add_sheet_change(owner, system, work.now, author, changes, note)
        if player := world.player(owner):
            what = f"{', '.join(map(str, changes))}, {note} by {author}."
            tell_players(work, 0, 0, [owner], change_event(player, system, author, what, changes))
