"""Looking back."""

from functools import partial
from itertools import islice

from rollserver.commands.arguments import PAGE_LENGTH, cut_page, next_page, page_bytes, take_page, whole_number
from rollserver.commands.engine.presence import replayer_for, whatever_the_disk_does
from rollserver.commands.engine.table import command
from rollserver.commands.engine.turn import Turn
from rollserver.commands.searches import read_search
from rollserver.commands.searches import seen as _seen
from rollserver.ledger.chain import canonical
from rollserver.ledger.export import view_lines
from rollserver.rules.model import Facts
from rollserver.rules.refusal import Refusal
from rollserver.rules.wording import counted
from rollserver.store.archive import Archive, Search, search_for
from rollserver.views.abridging import within
from rollserver.views.disclosure import Viewer
from rollserver.views.events import Event, ascii_json
from rollserver.views.luck import MOST_ROLLS, luck_event
from rollserver.views.receipts import view_entry
from rollserver.views.replays import take_within
from rollserver.views.rolls import record_event
from rollserver.world.stretches import Stretches, before
from rollserver.world.times import spell_moment

_LEDGER_PAGE = 100


def _page_of_rolls(
    search: Search, viewer: Viewer, page: int, most_bytes: int, archive: Archive
) -> tuple[list[Event], bool]:
    events = (within(record_event(each), most_bytes) for each in _seen(archive, search, viewer))
    found, has_more = cut_page(events, page, most_bytes, lambda event: len(event.json()), PAGE_LENGTH)
    replays = [event.as_replay(f"{spell_moment(event.data['time'])}, in {event.data['room']}: ") for event in found]
    return replays, has_more


@command(
    "+rolls [<name>] [<trait or reason>] [since <time>] [until <time>] [in <room>] [<kind>] [page <n>]",
    "+rolls",
    "+rolls Nim strength",
    "+rolls Nim since 2 hours in Lobby private",
)
async def rolls(turn: Turn) -> None:
    """Lists the rolls and proofs that you were shown, newest first. A monitor gets every one. The whole name of an NPC
    works even after it is gone. Words after the name, or after a closing #, are looked for in traits and reasons. A
    time is a span back from now, such as 90m, or a UTC date such as 2026-12-24 18:00. A kind is public, private,
    secret, blind, rolls, proofs or calls. A roll too long for a page is abridged, and +verify gives it whole."""
    text, page = take_page(turn.text)
    search, name = await read_search(turn, text, ("roll", "proof"))
    found, has_more = await turn.from_archive(partial(_page_of_rolls, search, turn.viewer, page, page_bytes(turn)))
    for event in found:
        turn.show(event)
    whose = f" of {name}" if name else ""
    about = f" with '{search.about[0]}' in the trait or reason" if search.about else ""
    summary = f"{counted(len(found), 'record')}{whose}{about}, newest first." if found else f"None found{about}."
    if has_more:
        summary += f" {next_page(turn, page)}"
    turn.reply("rolls", summary, "quiet", count=len(found), page=page, more=has_more)


@command("+luck [<name>] [<trait or reason>] [since <time>] [in <room>]", "+luck", "+luck Nim since 1 week")
async def luck(turn: Turn) -> None:
    """Sets results against their exact expectation, from the latest rolls that you may see: yours, or those of the one
    named, or with +luck all, everyone's. Revealed rolls are left out, since they were picked after the fact."""
    is_all = turn.text.lower().split()[:1] == ["all"]
    search, name = await read_search(turn, turn.text[3:].strip() if is_all else turn.text, ("roll",))
    if search.kinds != ("roll",):
        raise turn.misused("Only rolls have luck.")
    if not is_all and not name:
        search, name = search._replace(character=turn.me.id), turn.me.name
    viewer = turn.viewer

    def work(archive: Archive) -> Event:
        return luck_event(name, islice(_seen(archive, search, viewer), MOST_ROLLS))

    turn.show(await turn.from_archive(work, "compute"))


def _escaped(line: bytes) -> str:
    """So that no client's encoding and no guard against forged lines can alter what was hashed."""
    return ascii_json(line).replace(">", "\\u003e")


def _weigh_entry(entry: Facts) -> int:
    line = _escaped(canonical(entry))
    return len(line) + line.count(" ") * len("u0020")


@command("+ledger [page <n>]", "+ledger")
async def ledger(turn: Turn) -> None:
    """Gives your own view of the ledger, oldest first, as lines of JSON. Save them from your client, and check them on
    any machine with: rollserver verify <file>"""
    rest, page = take_page(turn.text)
    if rest:
        raise turn.misused()
    # A JSON client gets each line twice over, and escaped.
    viewer, name, most_bytes = turn.viewer, turn.me.name, turn.game.limits.output_bytes // 8

    def work(archive: Archive) -> tuple[list[str], bool]:
        seen = _seen(archive, search_for(viewer)._replace(oldest_first=True), viewer)
        entries, has_more = cut_page(map(view_entry, seen), page, most_bytes, _weigh_entry, _LEDGER_PAGE)
        if page > 1 and not entries:
            raise Refusal(f"Your view of the ledger has no page {page}.", "not_found")
        return [_escaped(line) for line in view_lines(name, entries, page)], has_more

    lines, has_more = await turn.from_archive(work)
    turn.reply("ledger", "\n".join(lines + [next_page(turn, page)] * has_more), lines=lines, page=page, more=has_more)


async def _replay(turn: Turn, searches: list[Search], most: int) -> tuple[list[Event], bool]:
    replayer, most_bytes, witness = replayer_for(turn), turn.game.limits.output_bytes, turn.me.id

    def work(archive: Archive) -> tuple[list[Event], bool]:
        rows = (row for search in searches for row in archive.search(search._replace(witness=witness)))
        return take_within(replayer.events(rows, archive), most, most_bytes)

    return await turn.from_archive(work)


def _mark_read(turn: Turn, unread: Stretches) -> None:
    if not turn.session.token:  # a bot's reading is not its owner's
        whatever_the_disk_does(turn)
        turn.world.characters.update(turn.me, unread=unread)


@command("+recap [<n>]", "+recap", "+recap 50")
async def recap(turn: Turn) -> None:
    """Replays what you missed while you were away: what your room saw, and what was sent to you. It stays unread until
    you have replayed it. With a number, or if you have not been away, it replays the latest things that you were
    shown."""
    visit, most = turn.game.registry.online.get(turn.me.id), turn.game.limits.recap_lines
    missed = visit.missed if visit and not turn.text else ()
    searches = [Search(after=after, before=last + 1) for after, last in reversed(missed)]
    if not missed:
        most = whole_number(turn.text or str(min(PAGE_LENGTH, most)), "The length of a recap", 1, most)
    events, has_more = await _replay(turn, searches or [Search()], most)
    for event in reversed(events):
        turn.show(event)
    oldest_shown = turn.game.cursors.read(events[-1].data["cursor"]) if has_more else 0
    _mark_read(turn, before(turn.me.unread, oldest_shown))
    if not missed:
        text = f"Those are the latest {len(events)}." if events else "There is nothing to replay."
    elif has_more:
        text = "That is the end of what you missed. +recap again gives what came before it."
        if visit and not turn.session.token:
            visit.missed = before(missed, oldest_shown)
    else:
        text = "That is what you missed." if events else "You missed nothing."
    turn.reply("recap", f"{text} +recap <n> goes further back.", "quiet", count=len(events), more=has_more)


@command("+resume <cursor>", "+resume CURSOR")
async def resume(turn: Turn) -> None:
    """For programs that reconnect: replays, oldest first, what you were owed between the event with that cursor and
    this login. If the closing event says more, ask again with its cursor."""
    cursors, cursor = turn.game.cursors, turn.required()
    search = Search(after=cursors.read(cursor), before=turn.session.joined_at + 1, oldest_first=True)
    events, has_more = await _replay(turn, [search], turn.game.limits.recap_lines)
    for event in events:
        turn.show(event)
    cursor = events[-1].data["cursor"] if events else cursor
    text = f"Replayed {len(events)}." + f" For more type: +resume {cursor}" * has_more
    turn.reply("resumed", text, "quiet", count=len(events), more=has_more, next=cursor)
