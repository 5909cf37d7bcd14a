"""A player's coming, going and moving."""

from collections.abc import Collection
from functools import partial
from itertools import islice
from random import SystemRandom

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from rollserver.engine.announcing import show_room
from rollserver.engine.context import CommandContext
from rollserver.engine.following import note_move, tell_what_waits
from rollserver.engine.game import Game
from rollserver.engine.rolling import seeds_of
from rollserver.engine.transaction import Transaction
from rollserver.errors import Refusal
from rollserver.sessions.session import Session
from rollserver.store.archive import Search
from rollserver.text.times import format_term
from rollserver.text.wording import counted
from rollserver.views.events.base import SCHEMA_VERSION
from rollserver.views.events.connection import Closing, ClosingReason, Login, Waiting
from rollserver.views.events.talk import Movement, Presence
from rollserver.views.messages import notice
from rollserver.views.replays import Replayer, take_within
from rollserver.views.rooms import room_event
from rollserver.views.secrecy.characters import token_works_in
from rollserver.world.entities import Character, Display, Room, Token
from rollserver.world.stretches import with_stretch

_ROWS_TO_GLANCE_AT = 50
LINGER_SECONDS = (120, 600)
_random = SystemRandom()


def check_not_banned(context: CommandContext, player: Character) -> None:
    ban = context.world.person_of(player).banned
    if ban and ban.holds(context.now):
        raise Refusal(f"{player.name} is banned {format_term(ban.until)}: {ban.reason}", "forbidden")


def log_in(context: CommandContext, player: Character, token: Token | None = None) -> None:
    game, session = context.game, context.session
    check_not_banned(context, player)
    was_online, was_attended = player.id in game.registry.online, game.registry.is_attended(player.id)
    game.registry.attach(session, player, token, context.now)
    context.transaction.on_undo(partial(game.registry.detach, session))
    context.transaction.after_commit(partial(stop_login_timer, session))
    context.transaction.after_commit(game.live_views.note_change)
    session.joined_at = session.heard_at = game.store.seq
    seeds_of(context.transaction, player)
    cursor = game.cursors.of_moment(session.joined_at)
    login = Login(name=player.name, role=player.role, room=context.room.name, schema=SCHEMA_VERSION, cursor=cursor)
    if token:
        text = f"You act for {player.name} through the token {token.name}."
        context.reply(replace(login, text=text, token=token.name))
        return
    _stop_lingering(game, player.id)
    _adopt_display(context)
    context.reply(replace(login, text=f"Welcome, {player.name}."))
    context.reply(room_event(context.world, context.me, game.registry.online))
    show_waiting(context)
    if was_attended:  # the other connections may have been dead for a while
        others = (each for each in game.registry.sessions_of([player.id]) if each is not session and not each.token)
        _offer_recap(context, max(each.heard_at for each in others))
    else:
        _offer_recap(context, player.left_at)
        context.world.characters.update(player, left_at=None, is_unplayed=False)
    if not was_online:
        show_room(context.transaction, player, player.room, _presence(player, "connected"))


def switch_character(context: CommandContext, player: Character) -> None:
    """Makes this connection play another of its person's characters. The ticket that logs it in again follows."""
    session = context.session
    ticket = context.world.tickets.get(session.ticket)
    if ticket and ticket.player in context.person.characters:
        context.world.tickets.update(ticket, player=player.id)
    log_out(context.transaction, [session], lingering=[session.player])
    log_in(context, player)


def _offer_recap(context: CommandContext, since: int | None) -> None:
    """`since` is where history stood when the player was last known to be listening."""
    me, game = context.me, context.game
    missed = me.unread
    if since is not None:
        missed = with_stretch(missed, since, context.session.joined_at)
        rows = game.store.archive.search(Search(witness=me.id, after=since))
        if any(row.author != me.id for row in islice(rows, _ROWS_TO_GLANCE_AT)):
            context.world.characters.update(me, unread=missed)
    game.registry.online[me.id].missed = missed
    if any(_room_spoke_during(context, *stretch) for stretch in context.me.unread):
        context.reply(notice("Play went on here without you. Type +recap to catch up.", "notice"))
    tell_what_waits(context, since)


def _room_spoke_during(context: CommandContext, after: int, last: int) -> bool:
    rows = context.game.store.archive.search(
        Search(room=context.me.room, secrecy=("public",), after=after, before=last + 1)
    )
    return any(row.author != context.me.id for row in islice(rows, _ROWS_TO_GLANCE_AT))


def note_absences(transaction: Transaction) -> None:
    """Marks everyone as away at a start, since those online when the server was killed never logged out."""
    transaction.store_later_on_loss()
    for character in transaction.world.characters:
        if character.left_at is None and not character.is_npc:
            transaction.world.characters.update(character, left_at=transaction.game.store.seq)


def _adopt_display(context: CommandContext) -> None:
    """What was chosen before logging in goes over what was saved."""
    chosen, saved = context.session.display, context.person.display
    display = Display(
        saved.colour if chosen.colour is None else chosen.colour,
        chosen.encoding or saved.encoding,
        saved.screen_reader if chosen.screen_reader is None else chosen.screen_reader,
    )
    context.session.override(display)
    context.world.people.update(context.person, display=display)


def replayer_for(context: CommandContext) -> Replayer:
    return Replayer(context.me, context.viewer, frozenset(context.world.monitors), context.game.cursors)


def show_waiting(context: CommandContext) -> None:
    game, me = context.game, context.me
    archive, most = game.store.archive, game.limits.recap_lines
    rows = archive.waiting(me.id, most + 1)
    if rows:
        events, has_more = take_within(
            replayer_for(context).events(rows[::-1], archive), most, game.limits.output_bytes
        )
        if events:
            more = ", the newest of more; +recap has the rest" if has_more else ""
            context.reply(Waiting(text=f"Sent to you while you were away{more}:", count=len(events), more=has_more))
        for event in reversed(events):
            context.reply(event)
        game.store.clear_waiting(me.id)
    calls = sum(me.id in call.missing for call in context.world.calls)
    if calls:
        context.reply(notice(f"You have {counted(calls, 'call')} to answer. Type +calls, then +answer.", "notice"))
    sheets = len(context.world.submitted_sheets()) if me.is_monitor else 0
    if sheets:
        context.reply(notice(f"You have {counted(sheets, 'sheet')} to approve. Type +sheet/queue.", "notice"))


def log_out(transaction: Transaction, sessions: list[Session], lingering: Collection[int] = ()) -> None:
    """The characters in `lingering` seem to stay for some minutes, or the moment would link them to their alts."""
    transaction.store_later_on_loss()
    game, registry = transaction.game, transaction.game.registry
    seq = game.store.seq
    left_at = {each.player: each.heard_at if each.was_cut else seq for each in sessions if not each.token}
    visits = {player: registry.online[player] for player in left_at if player}
    for session in sessions:
        if session.player:
            registry.detach(session)
    for player in map(transaction.world.characters.__getitem__, visits.keys() - registry.online.keys()):
        game.uploads.pop(player.id, None)
        transaction.world.characters.update(player, left_at=left_at[player.id])
        if player.id in lingering:
            visit = registry.online[player.id] = visits[player.id]
            visit.departure = game.clock.callLater(_random.uniform(*LINGER_SECONDS), _depart, game, player.id)
        else:
            show_room(transaction, player, player.room, _presence(player, "disconnected"))


def _depart(game: Game, player_id: int) -> None:
    del game.registry.online[player_id]
    player, transaction = game.world.characters[player_id], Transaction(game)
    transaction.allow_loss()
    transaction.after_commit(game.live_views.note_change)
    show_room(transaction, player, player.room, _presence(player, "disconnected"))
    game.batch.add(transaction)
    game.batch.flush_soon()


def _stop_lingering(game: Game, player: int) -> None:
    visit = game.registry.online[player]
    if visit.departure:
        visit.departure.cancel()
        visit.departure = None


def stop_login_timer(session: Session) -> None:
    if session.login_timer and session.login_timer.active():
        session.login_timer.cancel()
    session.login_timer = None


def start_login_timer(game: Game, session: Session) -> None:
    if game.limits.throttle:
        seconds = game.limits.login_seconds
        why = f"You did not log in within {counted(seconds, 'second')} (limits.login_seconds). Goodbye."
        session.login_timer = game.clock.callLater(seconds, end_sessions, game, [session], why)


def end_sessions(
    game: Game,
    sessions: list[Session],
    why: str = "",
    reason: ClosingReason | UnsetType = UNSET,
    lingering: Collection[int] = (),
) -> None:
    """Closes sessions with the next commit, so that each first gets its answers, and many can share that commit."""
    sessions = [session for session in sessions if not session.is_closed]
    if not sessions:
        return
    transaction = Transaction(game)
    if why:
        transaction.send(sessions, Closing(text=why, reason=reason))
    for session in sessions:
        session.was_cut |= session.link.is_behind  # what waits may never be read
        session.is_closed = True
        session.inputs.clear()
        if session.job:
            session.job.cancel()
        stop_login_timer(session)
        game.registry.remove(session)
        transaction.after_commit(session.link.close)
    log_out(transaction, sessions, lingering)
    transaction.finish()
    game.batch.add(transaction)
    game.batch.flush_soon()


def end_once_stored(
    transaction: Transaction, sessions: list[Session], why: str, lingering: Collection[int] = ()
) -> None:
    transaction.after_commit(partial(end_sessions, transaction.game, sessions, why, lingering=lingering))


def move(transaction: Transaction, player: Character, room: Room) -> None:
    game, world = transaction.game, transaction.world
    is_seen = player.id in game.registry.online
    if is_seen:
        show_room(transaction, player, player.room, _presence(player, "left"))
    note_move(transaction, player, room.id)
    player = world.characters.update(player, room=room.id)
    game.store.begin_room_visit(player.id, room.id)
    if is_seen:
        show_room(transaction, player, room.id, _presence(player, "arrived"))
    sessions = [each for each in game.registry.sessions_of([player.id]) if token_works_in(each.token, room.id)]
    transaction.send(sessions, room_event(world, player, game.registry.online))


def _presence(player: Character, how: Movement) -> Presence:
    return Presence(text=f"{player.name} has {how}.", who=player.name, how=how)
