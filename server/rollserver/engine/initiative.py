"""The life of a scene's initiative order. Every change to one is made here, and told to its room."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from rollserver.engine import permissions
from rollserver.engine.announcing import tell_room, unveil
from rollserver.engine.citing import Found
from rollserver.engine.conditions import end_terms, end_terms_reached
from rollserver.engine.context import CommandContext
from rollserver.engine.places import gave_place, note_places
from rollserver.engine.scenes import running_scene
from rollserver.errors import Refusal
from rollserver.ledger.records import Mark, Roll, rules_of
from rollserver.rules.system import Rules
from rollserver.views.events.rolls import RollEvent
from rollserver.views.messages import notice
from rollserver.views.rooms import initiative_event
from rollserver.views.secrecy.marks import as_the_room_saw, is_result_public
from rollserver.world.entities import Initiative, Scene
from rollserver.world.initiative import up_to_date, with_entries, without

MOST_IN_ORDER = 100


class Entry(NamedTuple):
    """A place in the order, with the receipt that gave it. One that was set by hand has none."""

    place: Initiative
    receipt: str = ""


def current_order(context: CommandContext) -> Scene:
    """The room's scene, with its order brought up to date."""
    return up_to_date(context.world, running_scene(context))


def check_length(length: int) -> None:
    if length > MOST_IN_ORDER:
        raise Refusal(f"An initiative order holds {MOST_IN_ORDER} at most.", "limit")


def change_order(context: CommandContext, scene: Scene, is_new_turn: bool = False) -> None:
    unveil(context.transaction, [each.character for each in scene.order], context.world.players_in[scene.room])
    before = context.world.scenes[scene.id]
    if before.order and not scene.order:
        end_terms(context, scene, only_rounds=True)
    else:
        end_terms_reached(context, scene)
    event = initiative_event(context.world, context.world.scenes.put(scene), is_new_turn)
    tell_room(context.transaction, context.me.id, scene.room, event)


def enter_order(context: CommandContext, entries: list[Entry]) -> None:
    before = current_order(context)
    scene = up_to_date(context.world, with_entries(before, [entry.place for entry in entries]))
    check_length(len(scene.order))
    change_order(context, scene)
    note_places(context.game.store, scene, {entry.place.character: entry.receipt for entry in entries})
    if not before.order and permissions.has_role(context, "runner"):
        context.reply(notice("When all are in, +init/next gives the first turn.", "quiet"))


def entries_from(roll: Roll, marks: Sequence[Mark] = ()) -> list[Entry]:
    """The places that a roll gives. Scores come from what the room saw, or the order would give away the rest."""
    scored = zip(roll.parts, _scores(as_the_room_saw(roll, marks).roll(), rules_of(roll)), strict=False)
    return [Entry(Initiative(part.character, part.who, score), roll.id) for part, score in scored]


def _scores(roll: RollEvent, rules: Rules[Any]) -> list[int]:
    """The score of the first side, or of every entrant of a contest."""
    if not roll.ranking:
        first = roll.sides[0]
        if first.success is UNSET and roll.winner is not UNSET:
            first = replace(first, success=roll.winner == first.who)
        return [rules.score(first)]
    if all(side.total is not UNSET or side.successes is not UNSET for side in roll.sides):
        return [rules.score(side) for side in roll.sides]
    places = {who: len(roll.ranking) - index for index, place in enumerate(roll.ranking) for who in place}
    return [places[side.who] for side in roll.sides]


def tell_of_removals(context: CommandContext) -> None:
    """Follows a command that has removed characters, who may be in this room's order."""
    scene = context.world.scene_in(context.me.room)
    if scene and (current := up_to_date(context.world, scene)) != scene:
        change_order(context, current)


def take_out_of_orders(context: CommandContext, voided: Found) -> None:
    """Takes away the places that a roll gave. One that was set or rolled again since stays."""
    roll, archive = voided.record, context.game.store.archive
    if not isinstance(roll, Roll) or not is_result_public(roll, voided.marks):
        return
    rollers = {part.character for part in roll.parts}
    for scene in [each for each in context.world.scenes if each.last_seq is None]:
        placed = [each for each in scene.order if each.character in rollers]
        if not placed:
            continue
        scores = {entry.place.character: entry.place.score for entry in entries_from(roll, voided.marks)}
        alike = [each.character for each in placed if scores.get(each.character) == each.score]
        leaving = {each for each in alike if gave_place(archive, scene, each, roll)}
        if leaving:
            change_order(context, without(up_to_date(context.world, scene), leaving))
