"""Receipts, which settle disputes."""

import re
from functools import partial
from itertools import takewhile

from rollserver.commands import permissions
from rollserver.commands.arguments import short_note
from rollserver.commands.calls import reopen_answer
from rollserver.commands.engine.announcing import tell_players, tell_room, unveil
from rollserver.commands.engine.citing import Found, find_receipt
from rollserver.commands.engine.rolling import RECENTLY, seeds_of
from rollserver.commands.engine.table import command
from rollserver.commands.engine.throws import MOST_SIDES_ON_THE_REACTOR
from rollserver.commands.engine.turn import Turn
from rollserver.commands.initiative import take_out_of_orders
from rollserver.commands.tasks import take_out_of_tallies
from rollserver.ledger.records import Announced, CallRecord, Mark, MarkKind, Roll, characters_named
from rollserver.rules.refusal import Refusal
from rollserver.rules.wording import counted
from rollserver.store.archive import Archive, Search
from rollserver.views.audiences import told_directly
from rollserver.views.disclosure import BYSTANDER, Sight, disclose
from rollserver.views.events import Event
from rollserver.views.receipts import opened_seal, receipt_event
from rollserver.views.rolls import quoted, record_event
from rollserver.world.times import spell_span

_LONGEST_PHRASE = 200
_ENDS_A_LINE = re.compile(r"\[(\w{6})\]\.?$")


def _add_mark(turn: Turn, about: str, mark: MarkKind, why: str = "") -> Mark:
    record = Mark(**turn.signature(), about=about, mark=mark, why=why, room_id=turn.me.room if mark == "reveal" else 0)
    turn.game.store.add_link(about, "mark", turn.game.store.add_record(record))
    return record


@command("+verify <receipt>", "+verify K7QF2M")
async def verify(turn: Turn) -> None:
    """Shows that a roll, proof or call is real: who, when, where, the command, the sheet values and the check of its
    dice, as far as you may see. You can paste the whole line. A private roll that was not for you gets the same answer
    as a false receipt."""
    pasted = _ENDS_A_LINE.search(turn.required())
    found = find_receipt(turn, pasted[1] if pasted else turn.text)
    disclosure = found.disclosure
    now = turn.now

    def work() -> list[Event]:
        return [record_event(disclosure).as_replay("On record: "), receipt_event(disclosure, now)]

    # The check draws every die again.
    is_large = isinstance(found.record, Roll) and len(found.record.parts) > MOST_SIDES_ON_THE_REACTOR
    for event in await turn.in_worker("read", work) if is_large else work():
        turn.show(event)


def _check_may_reveal(turn: Turn, found: Found) -> None:
    record, me = found.record, turn.me
    if found.is_shown_to(BYSTANDER):
        raise Refusal(f"{record.id} is public already.")
    author = record.hidden_by if isinstance(record, Roll) and record.hidden_by else record.by_id
    if not me.is_monitor and (author != me.id or found.disclosure.standpoint.sight < Sight.AS_SHOWN):
        raise Refusal("Only a monitor, or a roller who saw the result, can reveal that.", "forbidden")


def _private_rolls_around(record: Announced, archive: Archive) -> int:
    since, until = record.time - RECENTLY, record.time + RECENTLY
    search = Search(character=record.by_id, kinds=["roll"], secrecy=["private", "secret", "blind"])
    rows = takewhile(lambda row: row.time >= since, archive.search(search))
    return sum(row.author == record.by_id and row.time <= until and row.record().id != record.id for row in rows)


@command("+reveal <receipt>", "+reveal S3CRET")
async def reveal(turn: Turn) -> None:
    """Shows a private or secret roll to your room, with its age and how many other private rolls its maker made within
    ten minutes of it. For a hidden call it opens the seal and the answers; for one answer, that answer and the seal."""
    found = find_receipt(turn, turn.required())
    _check_may_reveal(turn, found)
    around = await turn.from_archive(partial(_private_rolls_around, found.record))
    found = find_receipt(turn, turn.text)
    _check_may_reveal(turn, found)
    record, archive = found.record, turn.game.store.archive
    mark = _add_mark(turn, record.id, "reveal")
    _announce_revealed(turn, found.seq, record, [*found.marks, mark], around)
    if isinstance(record, CallRecord):
        for row in archive.linked(record.id, "answer"):
            _announce_revealed(turn, row.seq, row.record(), [*archive.marks(row.record()), mark], 0)
    elif isinstance(record, Roll) and record.hidden_by:
        call = find_receipt(turn, record.call)
        if not call.has_mark("unseal"):
            _announce_revealed(turn, call.seq, call.record, [*call.marks, _add_mark(turn, record.call, "unseal")], 0)


def _announce_revealed(turn: Turn, seq: int, record: Announced, marks: list[Mark], around: int) -> None:
    me, disclosure = turn.me, disclose(record, BYSTANDER, marks)
    assert disclosure
    shown, age = record_event(disclosure), turn.now - record.time
    lines = [f"{me.name} reveals a {disclosure.kind} made {spell_span(age)} ago: {shown.text}"]
    fields: dict[str, object] = {"id": record.id, "by": me.name, "age": age, "record": shown.data}
    if isinstance(record, CallRecord):
        lines.append(opened_seal(shown.data))
    elif record.audience.secrecy != "public":
        lines.append(f"{record.by} made {counted(around, 'other private roll')} within ten minutes of it.")
        fields["private_rolls_around"] = around
    tell_room(turn, me.id, me.room, Event("reveal", "\n".join(lines), "notice", **fields), also=[record.by_id])
    shown_to = turn.world.players_in[me.room] | {record.by_id}
    for player in shown_to:
        turn.game.store.add_delivery(player, seq, waiting=False)
    unveil(turn, characters_named(record), shown_to)


@command("+void <receipt>=<why>", "+void K7QF2M=Rolled the wrong trait")
def void(turn: Turn) -> None:
    """Marks a roll as not counting, with your name and the reason, and tells those who saw it. It comes out of any
    task's tally and initiative order, and a call that is still open takes a new answer. Nothing is ever deleted."""
    receipt, why = turn.split()
    found, me = find_receipt(turn, receipt), turn.me
    record = found.record
    if found.has_mark("void"):
        raise Refusal(f"{record.id} is void already.")
    _add_mark(turn, record.id, "void", short_note(why, "A reason"))
    text = f"{me.name} voids {record.id}, made by {record.by}: {quoted(why)}"
    notice = partial(Event, "void", text, "notice", id=record.id, by=me.name, why=why)
    # The room in which a secret roll was made has still not seen it, if it was revealed in another.
    rooms = {mark.room_id for mark in found.marks if mark.mark == "reveal"}
    rooms |= {record.room_id} if record.audience.secrecy == "public" else set()
    elsewhere = told_directly(record) | {me.id, record.by_id}
    for room in sorted(rooms):
        tell_room(turn, me.id, room, notice())
        elsewhere -= turn.world.players_in[room]
    tell_players(turn, me.id, record.room_id, elsewhere, notice())
    take_out_of_tallies(turn, record.id)
    take_out_of_orders(turn, found)
    reopen_answer(turn, record)


@command("+seal [<phrase>]", "+seal", "+seal purple walrus 1987")
def seal(turn: Turn) -> None:
    """Shows the commitment to the seed of your next roll, which the ledger already holds. Compare it with that roll's
    +verify. With a phrase, mixes the phrase into your dice until the server restarts, so that the server could not have
    picked a seed to suit. Anyone who may check your dice sees the phrase."""
    queue = seeds_of(turn, turn.me)
    if len(turn.text) > _LONGEST_PHRASE:
        raise Refusal(f"A phrase has {_LONGEST_PHRASE} characters at most.", "limit")
    if turn.session.rooms is not None:
        raise Refusal("Seeds serve every room, and this token does not.", "forbidden")
    if turn.text:
        permissions.check_not_muted(turn)
        queue.phrase = turn.text
    commitment = queue.commitments()[0]
    mixed = f"Your phrase: {queue.phrase}" if queue.phrase else "Add a phrase of your own with: +seal <phrase>"
    text = f"Your next roll's seed has the commitment {commitment}\n{mixed}"
    turn.reply("seal", text, commitment=commitment, phrase=queue.phrase)
