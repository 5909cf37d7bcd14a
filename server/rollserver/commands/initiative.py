"""Initiative."""

import re

from rollserver.commands.arguments import whole_number
from rollserver.engine import permissions
from rollserver.engine.announcing import unveil
from rollserver.engine.citing import find_receipt
from rollserver.engine.command import RULES, command
from rollserver.engine.conditions import restore_terms
from rollserver.engine.contests import is_contest, prepare_contest
from rollserver.engine.context import CommandContext
from rollserver.engine.initiative import (
    Entry,
    change_order,
    check_length,
    current_order,
    enter_order,
    entries_from,
)
from rollserver.engine.rolling import prepare, roll_all
from rollserver.errors import Refusal
from rollserver.ledger.records import CallRecord
from rollserver.text.vocabulary import Vocabulary
from rollserver.views.rooms import initiative_event
from rollserver.world.entities import Initiative, Scene
from rollserver.world.initiative import with_delay, with_next_turn, with_previous_turn, without

_LARGEST_SCORE = 1_000_000
_UNTIL_AFTER = re.compile("^(?:until )?(?:after )?", re.IGNORECASE)


@command("+init", "+init", scope="read", aliases=("+initiative", "+init/list"))
def show(context: CommandContext) -> None:
    """Shows the scene's initiative order, and whose turn it is. Enter it with +init/roll."""
    if context.text:
        raise Refusal(f"+init alone shows the order. To enter it, type: +init/roll {context.text[:100]}", "syntax")
    scene = current_order(context)
    unveil(context.transaction, [each.character for each in scene.order], [context.me.id])
    context.reply(initiative_event(context.world, scene))


@command(
    "+init/roll[/<switches>] <roll>",
    "+init/roll 1d20+2",
    "+init/roll Bandit1-3's 1d20",
    "+init/roll all, Bandit1-3=Dexterity",
    scope="roll",
    switches=(RULES,),
)
def roll(context: CommandContext) -> None:
    """Rolls openly and enters the order by the result, as the room sees it. A player rolls once. The runner can roll
    for NPCs, or for everyone as a contest with <names>=<roll>, which is the way to rank argo rolls."""
    scene, is_runner = current_order(context), permissions.has_role(context, "runner")
    if not is_runner and any(each.character == context.me.id for each in scene.order):
        raise Refusal("You are in the order already. The scene's runner can take you out.")
    if is_contest(context):
        permissions.require(context, "runner", "+init/roll for others")
        names, text = context.split()
        if len(alone := context.named_or_all(context.characters, names)) == 1:
            raise Refusal(
                f"With = it is a contest of several. Type: +init/roll {alone[0].name}'s {text[:100]}", "syntax"
            )
    prepared = prepare_contest(context) if is_contest(context) else prepare(context, context.text)
    if prepared.roll_context.secrecy != "public":
        raise Refusal("Initiative is rolled openly. Leave out the to.", "syntax")
    entrants = [part for bound in prepared.rolls for part in bound.plan.parts[: None if is_contest(context) else 1]]
    if len({each.character for each in entrants}) < len(entrants):
        raise Refusal("Initiative is one roll each, so name one opponent at most.", "syntax")
    check_length(len({each.character for each in scene.order} | {each.character for each in entrants}))
    enter_order(context, [entry for each in roll_all(context, prepared) for entry in entries_from(each)])


@command("+init/add <receipts>", "+init/add K7QF2M", need="runner", scope="run")
def add(context: CommandContext) -> None:
    """Enters those who made earlier rolls: any roll, contest or call that the room has seen."""
    archive, entries = context.game.store.archive, []
    if "=" in context.text or context.text.rpartition(" ")[2].lstrip("+-").isdigit():
        raise Refusal("+init/add takes receipts. To give a score, type: +init/set <names>=<score>", "syntax")
    receipts = context.required().replace(",", " ").split()
    check_length(len(receipts))
    for typed in receipts:
        found = find_receipt(context, typed)
        if isinstance(found.record, CallRecord):
            answers = [find_receipt(context, row.record().id) for row in archive.linked(found.record.id, "answer")]
            rolls = [each for each in answers if not each.has_mark("void")]
        else:
            rolls = [found]
        entries += [entry for each in rolls for entry in entries_from(each.countable_roll(), each.marks)]
    if gone := next((each for each, _ in entries if each.character not in context.world.characters), None):
        raise Refusal(f"{gone.name} made that roll, and has since been removed.", "not_found")
    if not entries:
        raise Refusal("Nobody has answered that call yet.", "not_found")
    enter_order(context, entries)


@command("+init/set <names>=<score>", "+init/set Nim=15", need="runner", scope="run")
def set_score(context: CommandContext) -> None:
    """Puts characters in the order at a score of your choice."""
    names, typed = context.split()
    score = whole_number(typed, "A score", -_LARGEST_SCORE, _LARGEST_SCORE)
    entrants = context.named_or_all(context.characters, names)
    if not entrants:
        raise Refusal("No players are here. Name someone, as in: +init/set Nim=15", "not_found")
    enter_order(context, [Entry(Initiative(each.id, each.name, score)) for each in entrants])


@command("+init/next", "+init/next", scope="run", aliases=("+init/start", "+init/begin"))
def next_turn(context: CommandContext) -> None:
    """Gives the first turn, or passes it on. The runner can, and so can the player whose turn it is."""
    change_order(context, with_next_turn(_turn_to_pass(context)), is_new_turn=True)


def _turn_to_pass(context: CommandContext) -> Scene:
    scene = current_order(context)
    if scene.acting != context.me.id and not permissions.has_role(context, "runner"):
        runner = context.world.name_of(scene.runner)
        raise Refusal(f"It is not your turn. {runner}, who runs the scene, can pass it on.", "forbidden")
    if not scene.order:
        raise Refusal("Nobody is in the order yet. Type: +init/roll <roll>")
    return scene


@command("+init/back", "+init/back", need="runner", scope="run", aliases=("+init/prev", "+init/previous"))
def back(context: CommandContext) -> None:
    """Goes back a turn. A condition that ran out as this turn began comes back."""
    if context.text:
        raise context.misused("It goes back one turn at a time.")
    scene = current_order(context)
    if not scene.acting or (scene.round, scene.acting) == (1, scene.order[0].character):
        raise Refusal("There is no earlier turn to go back to.")
    scene = with_previous_turn(scene)
    restore_terms(context, scene)
    change_order(context, scene, is_new_turn=True)


@command("+init/delay [<name>]", "+init/delay", "+init/delay Mick", scope="run")
def delay(context: CommandContext) -> None:
    """Puts off the present turn until after the next one, or after the turn of whoever you name. The place is kept in
    later rounds. The runner can delay a turn, and so can the player whose turn it is."""
    scene = _turn_to_pass(context)
    if not scene.acting:
        raise Refusal("No turn has begun. +init/next gives the first.")
    place = [each.character for each in scene.order].index(scene.acting)
    later = {each.name: each for each in scene.order[place + 1 :]}
    if not later:
        raise Refusal("This is the round's last turn, so there is nobody to wait for. +init/next passes it on.")
    name = next(iter(later))
    if context.text:
        typed = _UNTIL_AFTER.sub("", context.text)
        name = Vocabulary("later entrant", later, see="Name someone who has yet to act this round.").find(typed)
    change_order(context, with_delay(scene, later[name]))


@command("+init/remove <names>", "+init/remove Mick", need="runner", scope="run")
def remove(context: CommandContext) -> None:
    """Takes characters out of the order. +npc/remove does so too."""
    scene = current_order(context)
    in_order = {each.name: each.character for each in scene.order}
    # An earlier roll may have entered an NPC of another scene, whom nothing else here can name.
    if len(found := Vocabulary("entrant", in_order).matches(context.required())) == 1:
        change_order(context, without(scene, {in_order[found[0]]}))
        return
    leaving = context.characters.typed_list(context.text, context.game.limits.recipients).characters
    if outsider := next((each for each in leaving if each.id not in in_order.values()), None):
        raise Refusal(f"{outsider.name} is not in the order.", "not_found")
    change_order(context, without(scene, {each.id for each in leaving}))


@command("+init/clear", "+init/clear", need="runner", scope="run", aliases=("+init/end", "+init/reset"))
def clear(context: CommandContext) -> None:
    """Empties the order, for the next fight."""
    if context.text:
        raise Refusal("+init/clear takes everyone out. For some, type: +init/remove <names>", "syntax")
    scene = current_order(context)
    change_order(context, without(scene, {each.character for each in scene.order}))
