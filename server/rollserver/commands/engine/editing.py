"""The ways that a sheet's values change, singly and in bulk, so that every change lands in its history."""

from functools import partial
from typing import Any

from rollserver.commands.engine.announcing import tell_players
from rollserver.commands.engine.rolling import RECENTLY
from rollserver.commands.engine.work import Work
from rollserver.rules.refusal import past_limit
from rollserver.store.bulk import entity_statements, history_statements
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


class BulkEdit:
    """A finished draft, with its writes encoded and its lines for players worded. A worker makes it."""

    def __init__(self, draft: Draft, time: int, author: str, note: str) -> None:
        draft.end()
        self._draft = draft
        self._statements = [*entity_statements(draft.changes), *history_statements(draft.edits, time, author, note)]
        self._told = []
        for owner, system, changes in draft.edits:
            if player := draft.world.player(owner):
                what = f"{', '.join(map(str, changes))}, {note} by {author}."
                self._told.append((owner, change_event(player, system, author, what, changes)))
        draft.edits.clear()  # here, since freeing so many would hold the reactor

    def apply(self, work: Work) -> None:
        self._draft.apply()
        work.undo.append(partial(work.world.undo, self._draft.changes))
        work.game.store.add_statements(self._statements)
        for player, event in self._told:
            tell_players(work, 0, 0, [player], event)
