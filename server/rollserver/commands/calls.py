"""Calling for rolls."""

import secrets

from msgspec.structs import replace

from rollgrammar.syntax import RollSentence
from rollserver.commands.arguments import check_capacity, estimated_listing
from rollserver.engine.announcing import announce_record, check_inbox_capacity, tell_players, tell_room
from rollserver.engine.citing import Citations, find_receipt
from rollserver.engine.command import RULES, command
from rollserver.engine.context import CommandContext
from rollserver.engine.rolling import Prepared, RollContext, binder_for, check_count, roll_all, roll_context_for
from rollserver.errors import Refusal
from rollserver.ledger.chain import seal
from rollserver.ledger.receipts import read_receipt
from rollserver.ledger.records import Announced, Audience, CallRecord, Roll
from rollserver.rules.model import Facts, Who
from rollserver.text.wording import listed
from rollserver.views.calls import open_call_facts, open_call_line, summary_event
from rollserver.views.events.base import untyped
from rollserver.views.replays import disclosed_by_receipt
from rollserver.views.secrecy.audiences import NOBODY
from rollserver.views.secrecy.disclosure import Viewer, disclose
from rollserver.world.binding import Bound, RollBinder
from rollserver.world.entities import Call, Character
from rollserver.world.finding import Finder

_MOST_LISTED = 50


def _bind_for(binder: RollBinder, sentence: RollSentence, switches: frozenset[str], who: Who) -> Bound:
    """The terms were not written for this sheet, so it is read as leniently as an opponent's."""
    rolls = binder.rolls(sentence, switches, Who(who.name, who.values, who.standing, who.id, readable=False))
    if len(rolls) > 1:
        raise Refusal("A call is for one roll each, so name one opponent.")
    return rolls[0]


def _asked(context: CommandContext, finder: Finder, names: str) -> list[Character]:
    asked = context.named_or_all(finder, names)
    if not asked:
        raise Refusal("No players are here to call on. Name someone, as in: +call Nim=Strength", "not_found")
    return asked


def _check_terms(context: CommandContext, text: str, asked: list[Character]) -> Bound:
    """Binds them for a stand-in, since a refusal must not depend on a sheet that the caller may not read."""
    world, me = context.world, context.me
    binder, citations = binder_for(context)
    sentence, _ = binder.parse(text)
    if sentence.recipients:
        raise Refusal("The answers to a call go to the room. For private ones, use +call/secret.", "syntax")
    stand_in = Who("the one called on", dict.fromkeys(binder.system.traits, 1), id=-1)
    bound = _bind_for(binder, sentence, context.switches - {"hidden"}, stand_in)
    citations.check_use(len(asked), "public", NOBODY)
    for other in (world.characters[part.character] for part in bound.plan.parts[1:] if part.character > 0):
        if other in asked:
            raise Refusal(f"{other.name} cannot oppose {other.name}. Name the others, not all.")
        if "hidden" in context.switches and not world.controls(me, other):
            raise Refusal(f"A hidden call of yours can be against only your own NPCs, not {other.name}.", "forbidden")
    return bound


@command(
    "+call[/hidden] <names or all>=<roll>",
    "+call all=Dexterity at -2",
    "+call/hidden Nim=Observation vs Lurker's Stealth",
    need="runner",
    scope="run",
    speaks=True,
    switches=(RULES, "hidden"),
)
def call_for(context: CommandContext) -> None:
    """Asks players for a roll on terms fixed now. Each gets one +answer, and you get a sorted summary after the last.
    A call waits through dropped links and restarts; +calls shows who is missing.

    With /hidden, players see the trait and a seal, but no modifier, target or verdict. +reveal opens the seal, so that
    anyone can check that you did not move the difficulty."""
    world, me, room, system = context.world, context.me, context.room, context.system
    names, text = context.split()
    asked = _asked(context, context.players, names)
    if absent := [each.name for each in asked if each.room != room.id and not me.is_monitor]:
        raise Refusal(f"You can call only on players in this room, and not on {listed(absent)}.", "forbidden")
    mine = [each for each in world.calls if each.caller == me.id and each.room == room.id]
    check_capacity(context, mine, "calls_per_room", "open calls here")
    check_inbox_capacity(context.transaction, me, asked)
    parts = _check_terms(context, text, asked).plan.parts
    is_hidden, ids = "hidden" in context.switches, tuple(each.id for each in asked)
    switches = tuple(sorted(context.switches - {"hidden"}))
    terms = " ".join([*(f"/{switch}" for switch in switches), text])
    salt, trait = secrets.token_hex(16), parts[0].bare_trait or parts[0].trait
    record = CallRecord(
        **context.signature(),
        room=room.name,
        room_id=room.id,
        system=system.id,
        command=context.line,
        audience=Audience(also=ids),
        asked=tuple(each.name for each in asked),
        trait=trait,
        terms=terms,
        hidden=is_hidden,
        salt=salt,
        seal=seal(salt, terms),
        cast=tuple(part.character for part in parts[1:] if part.character > 0),
    )
    announce_record(context.transaction, record)
    cast = frozenset(record.cast)
    world.calls.put(
        Call(record.id, context.now, me.id, room.id, system.id, text, switches, cast, trait, is_hidden, ids)
    )


@command(
    "+call/secret <names or all>=<roll>",
    "+call/secret all=Observation at -1",
    need="monitor",
    scope="run",
    switches=(RULES,),
)
def call_secretly(context: CommandContext) -> None:
    """Rolls for characters at once, and shows only you, and anyone after to. The characters learn nothing."""
    names, text = context.split()
    asked = _asked(context, context.characters, names)
    switches, context.switches = context.switches, context.switches | {"secret"}
    binder, citations = binder_for(context)
    sentence, reason = binder.parse(text)
    roll_context = roll_context_for(context, sentence.recipients, reason, citations)
    bound = [_bind_for(binder, sentence, switches, binder.who(each)) for each in asked]
    check_count(len(bound))
    citations.used_up[:] = dict.fromkeys(citations.used_up)
    citations.check_use(len(bound), "secret", roll_context.to)
    verb = context.line.split()[0]
    # One of them may be revealed later, so its command names none of the others.
    occasions = [replace(roll_context, command=f"{verb} {character.name}={text}") for character in asked]
    rolls = roll_all(context, *(Prepared([each], own) for each, own in zip(bound, occasions, strict=True)))
    if len(rolls) > 1:
        context.reply(summary_event(None, [seen for roll in rolls if (seen := disclose(roll, context.viewer))], []))


def _prepare_answer(context: CommandContext, call: Call, player: Character, typed: str) -> Prepared:
    world = context.world
    caller = world.characters[call.caller]
    citations = Citations(context, Viewer(caller.id, caller.is_monitor))
    finder = Finder(world, caller, lambda character: character.id in call.cast or character.id == caller.id)
    binder = RollBinder(
        world, caller, world.catalog.systems[call.system], context.game.limits, citations.earlier, finder
    )
    switches = frozenset(call.switches)
    try:
        sentence, reason = binder.parse(call.terms)
        bound = _bind_for(binder, sentence, switches, binder.who(player))
    except Refusal as refusal:
        # The cause may lie in hidden terms or in a sheet, so only someone who may read both is told it.
        if context.me.is_monitor or (context.me.id == player.id and not (call.hidden or call.cast)):
            raise Refusal(f"Call {call.id} stays open for {player.name}. {refusal.message}", refusal.code) from None
        advice = f"Check that {player.name}'s +sheet has all that {call.trait} needs, or ask {caller.name}."
        raise Refusal(f"The roll of call {call.id} cannot be made. {advice}", "invalid") from refusal
    return Prepared([bound], RollContext(typed, reason, switches, citations=citations, call=call))


def _answer(context: CommandContext, call: Call, players: list[int], typed: str) -> None:
    check_count(len(players))
    prepared = [_prepare_answer(context, call, context.world.characters[each], typed) for each in players]
    rolls = roll_all(context, *prepared)
    answers = call.answers | {roll.parts[0].character: roll.id for roll in rolls}
    call = context.world.calls.update(call, answers=answers)
    if not call.missing:
        close_call(context, call, rolls)


def close_call(context: CommandContext, call: Call, unstored: list[Roll]) -> None:
    world, archive = context.world, context.game.store.archive
    viewer = Viewer(call.caller, call.caller in world.monitors)
    answers = disclosed_by_receipt(call.answers.values(), archive, viewer)
    answers += [seen for roll in unstored if (seen := disclose(roll, viewer))]
    world.calls.remove(call)
    tell_players(
        context.transaction,
        call.caller,
        call.room,
        [call.caller],
        summary_event(call, answers, world.names_of(call.missing)),
    )


def reopen_answer(context: CommandContext, record: Announced) -> None:
    """After a void. A call that is still open takes a new answer in its place."""
    if call := context.world.calls.get(record.id):
        context.world.calls.remove(call)
    elif isinstance(record, Roll) and (call := context.world.calls.get(record.call)):
        context.world.calls.update(call, answers={who: each for who, each in call.answers.items() if each != record.id})


def _choose(context: CommandContext, typed: str, calls: list[Call], otherwise: str) -> Call:
    viewer = context.viewer
    calls = [call for call in calls if viewer.may_hear(call.room)]
    if typed:
        receipt = read_receipt(typed)
        calls = [call for call in calls if call.id == receipt]
    if not calls:
        raise Refusal(f"{otherwise} +calls lists the open ones.", "not_found")
    return calls[0]


@command("+answer [<call>]", "+answer", scope="roll")
def answer(context: CommandContext) -> None:
    """Makes the roll of the oldest call that waits for you, exactly as it was set."""
    me = context.me
    if context.text and len(context.text.strip("[].")) != len("K7QF2M"):
        raise Refusal("The caller has fixed the terms, so type +answer alone, or with the call's id.", "syntax")
    owed = [each for each in context.world.calls if me.id in each.missing]
    call = _choose(context, context.text, owed, f"No {'such ' * bool(context.text)}call waits for you.")
    _answer(context, call, [me.id], f"+answer {call.id}")


@command("+call/roll [<call>=][<names>]", "+call/roll", "+call/roll Nim", need="monitor", scope="run")
def roll_for_missing(context: CommandContext) -> None:
    """Answers a call for players who are missing: those named, or else all. Without an id it is the oldest call here
    that they owe."""
    left, equals, right = (part.strip() for part in context.text.partition("="))
    typed, names = (left, right) if equals or left.upper() in context.world.calls else ("", left)
    named = (
        [each.id for each in context.players.typed_list(names, context.game.limits.recipients).characters]
        if names
        else []
    )
    calls = [
        call for call in context.world.calls if (typed or call.room == context.me.room) and {*named} <= {*call.missing}
    ]
    call = _choose(context, typed, calls, "No such call waits here.")
    _answer(context, call, named or call.missing, f"+call/roll {call.id}")


@command("+call/close [<call>]", "+call/close", scope="run")
def close(context: CommandContext) -> None:
    """Ends a call without its missing answers, and gives the caller the summary. Without an id it is your oldest."""
    me = context.me
    calls = [call for call in context.world.calls if call.caller == me.id or (context.text and me.is_monitor)]
    call = _choose(context, context.text, calls, "You have no such call open.")
    event = untyped("call_closed", f"{me.name} closes the call for {call.trait} ({call.id}).", id=call.id, by=me.name)
    tell_room(context.transaction, me.id, call.room, event, also={me.id, *call.missing})
    close_call(context, call, [])


@command("+calls [page <n>]", "+calls", scope="read")
def list_calls(context: CommandContext) -> None:
    """Lists the open calls of this room and those that you made or owe, with who is missing."""
    me, world, viewer = context.me, context.world, context.viewer
    known = (call for call in world.calls if call.room == me.room or me.id == call.caller or me.id in call.asked)

    def texts(call: Call) -> list[str]:
        # Where a page ends must not betray the length of hidden terms.
        terms = " " * context.game.limits.roll_characters if call.hidden else call.terms
        return [terms, *world.names_of((call.caller, *call.asked, *call.missing))]

    def facts(call: Call) -> Facts:
        return open_call_facts(find_receipt(context, call.id).disclosure, world.names_of(call.missing))

    calls, otherwise = (call for call in known if viewer.may_hear(call.room)), "There are no open calls."
    text, fields = estimated_listing(
        context, "calls", calls, texts, facts, open_call_line, "Open calls:", otherwise, most=_MOST_LISTED
    )
    context.reply(untyped("calls", text, "heading", **fields))
