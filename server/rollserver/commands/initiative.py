"""Initiative."""

from rollserver.commands.arguments import whole_number
from rollserver.commands.rolls import is_contest, prepare_contest
from rollserver.commands.scenes import running_scene
from rollserver.engine import permissions
from rollserver.engine.announcing import tell_room, unveil
from rollserver.engine.citing import Found, find_receipt
from rollserver.engine.command import RULES, command
from rollserver.engine.context import CommandContext
from rollserver.engine.places import gave_place, note_places
from rollserver.engine.rolling import prepare, roll_all
from rollserver.errors import Refusal
from rollserver.ledger.records import CallRecord, Mark, Roll
from rollserver.rules.model import Facts
from rollserver.text.vocabulary import Vocabulary
from rollserver.views.calls import score_of
from rollserver.views.events.base import untyped
from rollserver.views.rooms import initiative_event
from rollserver.views.secrecy.disclosure import BYSTANDER, Sight, disclose
from rollserver.world.entities import Initiative, Scene
from rollserver.world.initiative import up_to_date, with_entries, with_next_turn, without

_MOST_IN_ORDER = 100
_LARGEST_SCORE = 1_000_000


def _scene(context: CommandContext) -> Scene:
    return up_to_date(context.world, running_scene(context))


def _check_length(length: int) -> None:
    if length > _MOST_IN_ORDER:
        raise Refusal(f"An initiative order holds {_MOST_IN_ORDER} at most.", "limit")


def _tell(context: CommandContext, scene: Scene, is_new_turn: bool = False) -> None:
    unveil(context.transaction, [each.character for each in scene.order], context.world.players_in[scene.room])
    tell_room(
        context.transaction, context.me.id, scene.room, initiative_event(context.world.scenes.put(scene), is_new_turn)
    )


def _enter(context: CommandContext, entries: list[tuple[Initiative, str]]) -> None:
    """Each entry comes with the receipt that gave it, if one did."""
    before = _scene(context)
    scene = up_to_date(context.world, with_entries(before, [entry for entry, _ in entries]))
    _check_length(len(scene.order))
    _tell(context, scene)
    note_places(context.game.store, scene, {entry.character: receipt for entry, receipt in entries})
    if not before.order and permissions.has_role(context, "runner"):
        context.reply(untyped("text", "When all are in, +init/next gives the first turn.", "quiet"))


def tell_of_removals(context: CommandContext) -> None:
    """For a command that has just removed characters, who may be in this room's order."""
    scene = context.world.scene_in(context.me.room)
    if scene and (current := up_to_date(context.world, scene)) != scene:
        _tell(context, current)


def _scores(roll: Facts) -> list[int]:
    """Of the first side, or of every entrant of a contest."""
    sides = roll["sides"]
    if "ranking" not in roll:
        has_won = {"success": roll["winner"] == sides[0]["who"]} if "winner" in roll else {}
        return [score_of(roll, has_won | sides[0])]
    if all("total" in side or "successes" in side for side in sides):
        return [score_of(roll, side) for side in sides]
    places = {who: len(roll["ranking"]) - index for index, place in enumerate(roll["ranking"]) for who in place}
    return [places[side["who"]] for side in sides]


def _entries(roll: Roll, marks: list[Mark]) -> list[tuple[Initiative, str]]:
    """Scores come from what the room saw, or the order would give away the rest."""
    disclosure = disclose(roll, BYSTANDER, marks)
    if disclosure is None or disclosure.view_key.sight < Sight.AS_SHOWN:
        raise Refusal(f"The room has not seen the result of {roll.id}. First type: +reveal {roll.id}")
    scores = _scores(disclosure.facts())
    scored = zip(roll.parts, scores, strict=False)
    return [(Initiative(part.character, part.who, score), roll.id) for part, score in scored]


def take_out_of_orders(context: CommandContext, voided: Found) -> None:
    """Takes away the places that a roll gave. One that was set or rolled again since stays."""
    record, archive = voided.record, context.game.store.archive
    if not isinstance(record, Roll) or not voided.is_shown_to(BYSTANDER):
        return
    rollers = {part.character for part in record.parts}
    for scene in [each for each in context.world.scenes if each.last_seq is None]:
        placed = [each for each in scene.order if each.character in rollers]
        scores = {(entry.character, entry.score) for entry, _ in _entries(record, voided.marks)} if placed else set()
        alike = [each.character for each in placed if (each.character, each.score) in scores]
        if leaving := {each for each in alike if gave_place(archive, scene, each, record, voided.seq)}:
            _tell(context, without(up_to_date(context.world, scene), leaving))


@command("+init", "+init", scope="read", aliases=("+initiative", "+init/list"))
def show(context: CommandContext) -> None:
    """Shows the scene's initiative order, and whose turn it is. Enter it with +init/roll."""
    if context.text:
        raise Refusal(f"+init alone shows the order. To enter it, type: +init/roll {context.text[:100]}", "syntax")
    scene = _scene(context)
    unveil(context.transaction, [each.character for each in scene.order], [context.me.id])
    context.reply(initiative_event(scene))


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
    scene, is_runner = _scene(context), permissions.has_role(context, "runner")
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
    _check_length(len({each.character for each in scene.order} | {each.character for each in entrants}))
    _enter(context, [entry for each in roll_all(context, prepared) for entry in _entries(each, [])])


@command("+init/add <receipts>", "+init/add K7QF2M", need="runner", scope="run")
def add(context: CommandContext) -> None:
    """Enters those who made earlier rolls: any roll, contest or call that the room has seen."""
    archive, entries = context.game.store.archive, []
    if "=" in context.text or context.text.rpartition(" ")[2].lstrip("+-").isdigit():
        raise Refusal("+init/add takes receipts. To give a score, type: +init/set <names>=<score>", "syntax")
    for typed in context.required().replace(",", " ").split()[:_MOST_IN_ORDER]:
        found = find_receipt(context, typed)
        if isinstance(found.record, CallRecord):
            answers = [find_receipt(context, row.record().id) for row in archive.linked(found.record.id, "answer")]
            rolls = [each for each in answers if not each.has_mark("void")]
        else:
            rolls = [found]
        entries += [entry for each in rolls for entry in _entries(each.countable_roll(), each.marks)]
    if gone := next((each for each, _ in entries if each.character not in context.world.characters), None):
        raise Refusal(f"{gone.name} made that roll, and has since been removed.", "not_found")
    if not entries:
        raise Refusal("Nobody has answered that call yet.", "not_found")
    _enter(context, entries)


@command("+init/set <names>=<score>", "+init/set Nim=15", need="runner", scope="run")
def set_score(context: CommandContext) -> None:
    """Puts characters in the order at a score of your choice."""
    names, typed = context.split()
    score = whole_number(typed, "A score", -_LARGEST_SCORE, _LARGEST_SCORE)
    entrants = context.named_or_all(context.characters, names)
    if not entrants:
        raise Refusal("No players are here. Name someone, as in: +init/set Nim=15", "not_found")
    _enter(context, [(Initiative(each.id, each.name, score), "") for each in entrants])


@command("+init/next", "+init/next", scope="run", aliases=("+init/start", "+init/begin"))
def next_turn(context: CommandContext) -> None:
    """Gives the first turn, or passes it on. The runner can, and so can the player whose turn it is."""
    scene = _scene(context)
    if scene.acting != context.me.id and not permissions.has_role(context, "runner"):
        runner = context.world.name_of(scene.runner)
        raise Refusal(f"It is not your turn. {runner}, who runs the scene, can pass it on.", "forbidden")
    if not scene.order:
        raise Refusal("Nobody is in the order yet. Type: +init/roll <roll>")
    _tell(context, with_next_turn(scene), is_new_turn=True)


@command("+init/remove <names>", "+init/remove Mick", need="runner", scope="run")
def remove(context: CommandContext) -> None:
    """Takes characters out of the order. +npc/remove does so too."""
    scene = _scene(context)
    in_order = {each.name: each.character for each in scene.order}
    # An earlier roll may have entered an NPC of another scene, whom nothing else here can name.
    if len(found := Vocabulary("entrant", in_order).matches(context.required())) == 1:
        _tell(context, without(scene, {in_order[found[0]]}))
        return
    leaving = context.characters.typed_list(context.text, context.game.limits.recipients).characters
    if outsider := next((each for each in leaving if each.id not in in_order.values()), None):
        raise Refusal(f"{outsider.name} is not in the order.", "not_found")
    _tell(context, without(scene, {each.id for each in leaving}))


@command("+init/clear", "+init/clear", need="runner", scope="run", aliases=("+init/end", "+init/reset"))
def clear(context: CommandContext) -> None:
    """Empties the order, for the next fight."""
    if context.text:
        raise Refusal("+init/clear takes everyone out. For some, type: +init/remove <names>", "syntax")
    scene = _scene(context)
    _tell(context, without(scene, {each.character for each in scene.order}))
