"""The one path for every roll and proof: seed, dice, record, audience, announcement."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from rollgrammar.syntax import Words
from rollserver.commands.engine.announcing import announce_record, check_room_to_wait
from rollserver.commands.engine.citing import Citations
from rollserver.commands.engine.readings import Reading
from rollserver.commands.engine.throws import Throw, Thrown, throw_all
from rollserver.commands.engine.turn import Turn
from rollserver.commands.engine.work import Work
from rollserver.commands.permissions import check_may_name
from rollserver.ledger.records import Audience, Commitments, Proof, Roll, Secrecy
from rollserver.ledger.seeds import DERIVATION, SEEDS_AHEAD, SeedQueue, commitment
from rollserver.rules.model import Part
from rollserver.rules.refusal import Refusal
from rollserver.views.audiences import NOBODY, audience_for, secrecy_of
from rollserver.world.casting import Bound, Casting
from rollserver.world.entities import MINUTE, Call, Character
from rollserver.world.finding import Names
from rollserver.world.proving import Proving

RECENTLY = 10 * MINUTE
_NOT_FOR_THE_LINE = frozenset({"secret", "blind", "hidden"})


class Occasion(Struct, frozen=True):
    """What a roll's record says besides its terms and dice."""

    command: str
    reason: str = ""
    switches: frozenset[str] = frozenset()
    secrecy: Secrecy = "public"
    to: Names = NOBODY
    citations: Citations | None = None
    call: Call | None = None
    task: str = ""


class Prepared(Struct, frozen=True):
    """Rolls that have passed every refusal but those of `roll_all`."""

    rolls: list[Bound]
    occasion: Occasion


def casting_for(turn: Turn) -> tuple[Casting, Citations]:
    citations = Citations(turn, turn.viewer)
    return Casting(turn.world, turn.me, turn.system, turn.game.limits, citations.earlier), citations


def occasion_for(
    turn: Turn, recipients: tuple[Words, ...], reason: str, citations: Citations | None = None
) -> Occasion:
    """Reads the typed audience."""
    to = NOBODY
    if reason and (muted := turn.me.muted) and muted.holds(turn.now):
        raise Refusal("You are muted, so roll without a reason.", "forbidden")
    if recipients:
        to = turn.players.listed(recipients, turn.game.limits.recipients, ("monitors",))
        check_room_to_wait(turn, turn.me, to.characters)
    return Occasion(turn.line, reason, turn.switches, secrecy_of(turn.switches, to), to, citations)


def prepare(turn: Turn, text: str) -> Prepared:
    asked, citations = (turn.session.player, text, turn.switches), None
    reading = turn.game.readings.get(asked)
    if reading is None:
        casting, citations = casting_for(turn)
        sentence, reason = casting.parse(text)
        reading = Reading(casting.rolls(sentence, turn.switches), sentence.recipients, reason)
        if not citations.has_any:  # what a receipt is worth depends on history too
            turn.game.readings.keep(asked, reading)
    return Prepared(reading.rolls, occasion_for(turn, reading.recipients, reading.reason, citations))


def check_count(rolls: int) -> None:
    if rolls > SEEDS_AHEAD:
        raise Refusal(f"One line makes {SEEDS_AHEAD} rolls at most.", "limit")


def roll_all(turn: Turn, *prepared: Prepared) -> list[Roll]:
    """Makes all the rolls of one line."""
    rolls = [(bound, each.occasion) for each in prepared for bound in each.rolls]
    check_count(len(rolls))
    for each in prepared:
        for rules, plan in () if each.occasion.call else each.rolls:
            check_may_name(turn, rules, (trait for part in plan.parts for trait in part.reads))
        if each.occasion.citations:
            each.occasion.citations.check_use(len(each.rolls), each.occasion.secrecy, each.occasion.to)
    turn.must_keep = True
    queue, throws = seeds_of(turn, turn.me), []
    for bound, occasion in rolls:
        throws.append(Throw(bound, occasion.command, queue.phrase, *queue.take()))
        turn.undo.append(queue.put_back)
    results = throw_all(throws, turn.game.dice, turn.thrown)
    return [
        _record(turn, throw, thrown, occasion)
        for throw, thrown, (_, occasion) in zip(throws, results, rolls, strict=True)
    ]


def _record(turn: Turn, throw: Throw, thrown: Thrown, occasion: Occasion) -> Roll:
    game, me, call = turn.game, turn.me, occasion.call
    rules, plan = throw.bound
    room = turn.world.rooms[call.room if call else me.room]
    roll = Roll(
        # The fields of `turn.signature()`, spelt out because unpacking a dict among so many is slow.
        id=game.store.new_receipt(),
        time=turn.now,
        by=me.name,
        by_id=me.id,
        via=turn.via,
        room=room.name,
        room_id=room.id,
        system=rules.id,
        command=occasion.command,
        reason=occasion.reason,
        audience=_audience(turn, me, room.id, plan.parts, occasion),
        version=rules.version,
        switches=tuple(sorted(occasion.switches - _NOT_FOR_THE_LINE)) if occasion.switches else (),
        terms=plan.terms,
        parts=_with_sheet_notes(turn, plan.parts, rules.id),
        notes=plan.notes,
        outcome=thrown.outcome,
        call=call.id if call else "",
        hidden_by=call.caller if call and call.hidden else 0,
        task=occasion.task,
        derivation=DERIVATION,
        draws=thrown.draws,
        seed=throw.seed.hex(),
        phrase=throw.phrase,
        commitment=commitment(throw.seed),
        next_commitment=throw.next_commitment,
    )
    seq = _announce(turn, roll)
    for receipt in occasion.citations.used_up if occasion.citations else ():
        game.store.add_link(receipt, "cite", seq)
    if call:
        game.store.add_link(call.id, "answer", seq)
    return roll


def show_proof(turn: Turn, system: str, proving: Proving, occasion: Occasion) -> None:
    me, room, world = turn.me, turn.room, turn.world
    check_may_name(turn, world.catalog.systems[system], (trait for part in proving.parts for trait in part.reads))
    # A player who is compared against always gets the line, so that a sheet cannot be probed in silence.
    rivals = [rival for part in proving.parts[1:] if not (rival := world.characters[part.character]).is_npc]
    if me.is_monitor and occasion.secrecy == "secret":
        rivals = []
    check_room_to_wait(turn, me, rivals)
    online = turn.game.registry.online
    also = [rival.id for rival in rivals]
    proof = Proof(
        **turn.signature(),
        room=room.name,
        room_id=room.id,
        system=system,
        command=occasion.command,
        reason=occasion.reason,
        audience=audience_for(world, online, me, room.id, occasion.secrecy, occasion.to, proving.parts, also),
        parts=_with_sheet_notes(turn, proving.parts, system),
        claim=proving.claim,
    )
    _announce(turn, proof)


def _announce(turn: Turn, record: Roll | Proof) -> int:
    seq = announce_record(turn, record)
    for part in record.parts:
        if part.role == "acts" and part.character not in (0, record.by_id):
            turn.game.store.add_mention(part.character, seq)
    return seq


def _audience(turn: Turn, me: Character, room: int, parts: Sequence[Part], occasion: Occasion) -> Audience:
    world, author = turn.world, me
    also: set[int] = set()
    if occasion.call:
        # Any of the three may have left the room of the call.
        author = world.characters[occasion.call.caller]
        also = {each for each in (author.id, me.id, parts[0].character) if not world.characters[each].is_npc}
    return audience_for(world, turn.game.registry.online, author, room, occasion.secrecy, occasion.to, parts, also)


def _with_sheet_notes(turn: Turn, parts: Sequence[Part], system: str) -> tuple[Part, ...]:
    """Adds whether each sheet was approved, and which of the values used its player has just changed."""
    marked = []
    for part in parts:
        if part.reads and part.character:
            sheet = turn.world.sheet(part.character, system)
            recent = [trait for trait, when in sheet.changed.items() if turn.now - when < RECENTLY]
            # Of an opposing sheet even the names of the values read would say something.
            changed = tuple(trait for trait in recent if trait in part.reads) if part.role == "acts" else ()
            if sheet.approved or changed:
                part = replace(part, approved=sheet.approved, changed=changed)
        marked.append(part)
    return tuple(marked)


def seeds_of(work: Work, player: Character) -> SeedQueue:
    """A login commits to them, so this makes new ones only where the disk failed then."""
    game = work.game
    if player.id not in game.seeds:
        queue = game.seeds[player.id] = SeedQueue()
        record = Commitments(
            id=game.store.new_receipt(), time=work.now, by=player.name, by_id=player.id, commitments=queue.commitments()
        )
        game.store.add_record(record)
        work.undo.append(lambda: game.seeds.pop(player.id, None))
        work.if_lost.append(lambda: game.seeds.pop(player.id, None))
    return game.seeds[player.id]
