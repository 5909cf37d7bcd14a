"""Calling for rolls."""

import secrets

from msgspec.structs import replace

from rollgrammar.syntax import RollSentence
from rollserver.commands.arguments import check_room_for, estimated_listing
from rollserver.commands.engine.announcing import announce_record, check_room_to_wait, tell_players, tell_room
from rollserver.commands.engine.citing import Citations, find_receipt
from rollserver.commands.engine.rolling import Occasion, Prepared, casting_for, check_count, occasion_for, roll_all
from rollserver.commands.engine.table import RULES, command
from rollserver.commands.engine.turn import Turn
from rollserver.ledger.chain import seal
from rollserver.ledger.receipts import read_receipt
from rollserver.ledger.records import Announced, Audience, CallRecord, Roll
from rollserver.rules.model import Facts, Who
from rollserver.rules.refusal import Refusal
from rollserver.rules.wording import listed
from rollserver.views.audiences import NOBODY
from rollserver.views.calls import open_call_facts, open_call_line, summary_event
from rollserver.views.disclosure import Viewer, disclose
from rollserver.views.events import Event
from rollserver.views.replays import disclosed_by_receipt
from rollserver.world.casting import Bound, Casting
from rollserver.world.entities import Call, Character
from rollserver.world.finding import Finder

_MOST_LISTED = 50


def _bind_for(casting: Casting, sentence: RollSentence, switches: frozenset[str], who: Who) -> Bound:
    """The terms were not written for this sheet, so it is read as leniently as an opponent's."""
    rolls = casting.rolls(sentence, switches, Who(who.name, who.values, who.standing, who.id, readable=False))
    if len(rolls) > 1:
        raise Refusal("A call is for one roll each, so name one opponent.")
    return rolls[0]


def _asked(turn: Turn, finder: Finder, names: str) -> list[Character]:
    asked = turn.named_or_all(finder, names)
    if not asked:
        raise Refusal("No players are here to call on. Name someone, as in: +call Nim=Strength", "not_found")
    return asked


def _check_terms(turn: Turn, text: str, asked: list[Character]) -> Bound:
    """Binds them for a stand-in, since a refusal must not depend on a sheet that the caller may not read."""
    world, me = turn.world, turn.me
    casting, citations = casting_for(turn)
    sentence, _ = casting.parse(text)
    if sentence.recipients:
        raise Refusal("The answers to a call go to the room. For private ones, use +call/secret.", "syntax")
    stand_in = Who("the one called on", dict.fromkeys(casting.system.traits, 1), id=-1)
    bound = _bind_for(casting, sentence, turn.switches - {"hidden"}, stand_in)
    citations.check_use(len(asked), "public", NOBODY)
    for other in (world.characters[part.character] for part in bound.plan.parts[1:] if part.character > 0):
        if other in asked:
            raise Refusal(f"{other.name} cannot oppose {other.name}. Name the others, not all.")
        if "hidden" in turn.switches and not world.controls(me, other):
            raise Refusal(f"A hidden call of yours can be against only your own NPCs, not {other.name}.", "forbidden")
    return bound


@command(
    "+call[/hidden] <names or all>=<roll>",
    "+call all=Dexterity at -2",
    "+call/hidden Nim=Observation vs Lurker's Stealth",
    switches=(RULES, "hidden"),
)
def call_for(turn: Turn) -> None:
    """Asks players for a roll on terms fixed now. Each gets one +answer, and you get a sorted summary after the last.
    A call waits through dropped links and restarts; +calls shows who is missing.

    With /hidden, players see the trait and a seal, but no modifier, target or verdict. +reveal opens the seal, so that
    anyone can check that you did not move the difficulty."""
    world, me, room, system = turn.world, turn.me, turn.room, turn.system
    names, text = turn.split()
    asked = _asked(turn, turn.players, names)
    if absent := [each.name for each in asked if each.room != room.id and not me.is_monitor]:
        raise Refusal(f"You can call only on players in this room, and not on {listed(absent)}.", "forbidden")
    mine = [each for each in world.calls if each.caller == me.id and each.room == room.id]
    check_room_for(turn, mine, "calls_per_room", "open calls here")
    check_room_to_wait(turn, me, asked)
    parts = _check_terms(turn, text, asked).plan.parts
    is_hidden, ids = "hidden" in turn.switches, tuple(each.id for each in asked)
    switches = tuple(sorted(turn.switches - {"hidden"}))
    terms = " ".join([*(f"/{switch}" for switch in switches), text])
    salt, trait = secrets.token_hex(16), parts[0].bare_trait or parts[0].trait
    record = CallRecord(
        **turn.signature(),
        room=room.name,
        room_id=room.id,
        system=system.id,
        command=turn.line,
        audience=Audience(also=ids),
        asked=tuple(each.name for each in asked),
        trait=trait,
        terms=terms,
        hidden=is_hidden,
        salt=salt,
        seal=seal(salt, terms),
        cast=tuple(part.character for part in parts[1:] if part.character > 0),
    )
    announce_record(turn, record)
    cast = frozenset(record.cast)
    world.calls.put(Call(record.id, turn.now, me.id, room.id, system.id, text, switches, cast, trait, is_hidden, ids))


@command("+call/secret <names or all>=<roll>", "+call/secret all=Observation at -1", switches=(RULES,))
def call_secretly(turn: Turn) -> None:
    """Rolls for characters at once, and shows only you, and anyone after to. The characters learn nothing."""
    names, text = turn.split()
    asked = _asked(turn, turn.characters, names)
    switches, turn.switches = turn.switches, turn.switches | {"secret"}
    casting, citations = casting_for(turn)
    sentence, reason = casting.parse(text)
    occasion = occasion_for(turn, sentence.recipients, reason, citations)
    bound = [_bind_for(casting, sentence, switches, casting.who(each)) for each in asked]
    check_count(len(bound))
    citations.used_up[:] = dict.fromkeys(citations.used_up)
    citations.check_use(len(bound), "secret", occasion.to)
    verb = turn.line.split()[0]
    # One of them may be revealed later, so its command names none of the others.
    occasions = [replace(occasion, command=f"{verb} {character.name}={text}") for character in asked]
    rolls = roll_all(turn, *(Prepared([each], own) for each, own in zip(bound, occasions, strict=True)))
    if len(rolls) > 1:
        turn.show(summary_event(None, [seen for roll in rolls if (seen := disclose(roll, turn.viewer))], []))


def _prepare_answer(turn: Turn, call: Call, player: Character, typed: str) -> Prepared:
    world = turn.world
    caller = world.characters[call.caller]
    citations = Citations(turn, Viewer(caller.id, caller.is_monitor))
    finder = Finder(world, caller, lambda character: character.id in call.cast or character.id == caller.id)
    casting = Casting(world, caller, world.catalog.systems[call.system], turn.game.limits, citations.earlier, finder)
    switches = frozenset(call.switches)
    try:
        sentence, reason = casting.parse(call.terms)
        bound = _bind_for(casting, sentence, switches, casting.who(player))
    except Refusal as refusal:
        # The cause may lie in hidden terms or in a sheet, so only someone who may read both is told it.
        if turn.me.is_monitor or (turn.me.id == player.id and not (call.hidden or call.cast)):
            raise Refusal(f"Call {call.id} stays open for {player.name}. {refusal.message}", refusal.code) from None
        advice = f"Check that {player.name}'s +sheet has all that {call.trait} needs, or ask {caller.name}."
        raise Refusal(f"The roll of call {call.id} cannot be made. {advice}", "invalid") from refusal
    return Prepared([bound], Occasion(typed, reason, switches, citations=citations, call=call))


def _answer(turn: Turn, call: Call, players: list[int], typed: str) -> None:
    check_count(len(players))
    prepared = [_prepare_answer(turn, call, turn.world.characters[each], typed) for each in players]
    rolls = roll_all(turn, *prepared)
    answers = call.answers | {roll.parts[0].character: roll.id for roll in rolls}
    call = turn.world.calls.update(call, answers=answers)
    if not call.missing:
        close_call(turn, call, rolls)


def close_call(turn: Turn, call: Call, unstored: list[Roll]) -> None:
    world, archive = turn.world, turn.game.store.archive
    viewer = Viewer(call.caller, call.caller in world.monitors)
    answers = disclosed_by_receipt(call.answers.values(), archive, viewer)
    answers += [seen for roll in unstored if (seen := disclose(roll, viewer))]
    world.calls.remove(call)
    tell_players(
        turn, call.caller, call.room, [call.caller], summary_event(call, answers, world.names_of(call.missing))
    )


def reopen_answer(turn: Turn, record: Announced) -> None:
    """After a void. A call that is still open takes a new answer in its place."""
    if call := turn.world.calls.get(record.id):
        turn.world.calls.remove(call)
    elif isinstance(record, Roll) and (call := turn.world.calls.get(record.call)):
        turn.world.calls.update(call, answers={who: each for who, each in call.answers.items() if each != record.id})


def _choose(turn: Turn, typed: str, calls: list[Call], otherwise: str) -> Call:
    viewer = turn.viewer
    calls = [call for call in calls if viewer.may_hear(call.room)]
    if typed:
        receipt = read_receipt(typed)
        calls = [call for call in calls if call.id == receipt]
    if not calls:
        raise Refusal(f"{otherwise} +calls lists the open ones.", "not_found")
    return calls[0]


@command("+answer [<call>]", "+answer")
def answer(turn: Turn) -> None:
    """Makes the roll of the oldest call that waits for you, exactly as it was set."""
    me = turn.me
    if turn.text and len(turn.text.strip("[].")) != len("K7QF2M"):
        raise Refusal("The caller has fixed the terms, so type +answer alone, or with the call's id.", "syntax")
    owed = [each for each in turn.world.calls if me.id in each.missing]
    call = _choose(turn, turn.text, owed, f"No {'such ' * bool(turn.text)}call waits for you.")
    _answer(turn, call, [me.id], f"+answer {call.id}")


@command("+call/roll [<call>=][<names>]", "+call/roll", "+call/roll Nim")
def roll_for_missing(turn: Turn) -> None:
    """Answers a call for players who are missing: those named, or else all. Without an id it is the oldest call here
    that they owe."""
    left, equals, right = (part.strip() for part in turn.text.partition("="))
    typed, names = (left, right) if equals or left.upper() in turn.world.calls else ("", left)
    named = (
        [each.id for each in turn.players.typed_list(names, turn.game.limits.recipients).characters] if names else []
    )
    calls = [call for call in turn.world.calls if (typed or call.room == turn.me.room) and {*named} <= {*call.missing}]
    call = _choose(turn, typed, calls, "No such call waits here.")
    _answer(turn, call, named or call.missing, f"+call/roll {call.id}")


@command("+call/close [<call>]", "+call/close")
def close(turn: Turn) -> None:
    """Ends a call without its missing answers, and gives the caller the summary. Without an id it is your oldest."""
    me = turn.me
    calls = [call for call in turn.world.calls if call.caller == me.id or (turn.text and me.is_monitor)]
    call = _choose(turn, turn.text, calls, "You have no such call open.")
    event = Event("call_closed", f"{me.name} closes the call for {call.trait} ({call.id}).", id=call.id, by=me.name)
    tell_room(turn, me.id, call.room, event, also={me.id, *call.missing})
    close_call(turn, call, [])


@command("+calls [page <n>]", "+calls")
def list_calls(turn: Turn) -> None:
    """Lists the open calls of this room and those that you made or owe, with who is missing."""
    me, world, viewer = turn.me, turn.world, turn.viewer
    known = (call for call in world.calls if call.room == me.room or me.id == call.caller or me.id in call.asked)

    def texts(call: Call) -> list[str]:
        # Where a page ends must not betray the length of hidden terms.
        terms = " " * turn.game.limits.roll_characters if call.hidden else call.terms
        return [terms, *world.names_of((call.caller, *call.asked, *call.missing))]

    def facts(call: Call) -> Facts:
        return open_call_facts(find_receipt(turn, call.id).disclosure, world.names_of(call.missing))

    calls, otherwise = (call for call in known if viewer.may_hear(call.room)), "There are no open calls."
    text, fields = estimated_listing(
        turn, "calls", calls, texts, facts, open_call_line, "Open calls:", otherwise, most=_MOST_LISTED
    )
    turn.reply("calls", text, "heading", **fields)
