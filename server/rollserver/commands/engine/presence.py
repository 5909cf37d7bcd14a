"""A player's coming, going and moving."""

from functools import partial
from itertools import islice

from rollserver.commands.engine.announcing import show_room
from rollserver.commands.engine.game import Game
from rollserver.commands.engine.rolling import seeds_of
from rollserver.commands.engine.turn import Turn
from rollserver.commands.engine.work import Work
from rollserver.rules.refusal import Refusal
from rollserver.rules.wording import counted
from rollserver.sessions.session import Session
from rollserver.store.archive import Search
from rollserver.views.events import Event
from rollserver.views.replays import Replayer, take_within
from rollserver.views.rooms import room_event
from rollserver.world.entities import Character, Display, Room, Token
from rollserver.world.stretches import with_stretch
from rollserver.world.times import spell_term

SCHEMA_VERSION = 1
_ROWS_TO_GLANCE_AT = 50


def check_not_banned(turn: Turn, player: Character) -> None:
    if player.banned and player.banned.holds(turn.now):
        raise Refusal(f"{player.name} is banned {spell_term(player.banned.until)}: {player.banned.reason}", "forbidden")


def whatever_the_disk_does(work: Work) -> None:
    """Coming and going cannot be refused, so what it changes is stored once the disk has mended."""
    work.must_keep = False
    work.if_lost.append(lambda: work.game.store.owe(work.changes))


def log_in(turn: Turn, player: Character, token: Token | None = None) -> None:
    game, session = turn.game, turn.session
    check_not_banned(turn, player)
    if not turn.must_keep:
        whatever_the_disk_does(turn)
    is_arrival = token is None and player.id not in game.registry.online
    game.registry.attach(session, player.id, token, turn.now)
    turn.undo.append(partial(game.registry.detach, session))
    turn.afterwards.append(partial(stop_login_timer, session))
    session.joined_at = session.heard_at = game.store.seq
    seeds_of(turn, player)
    fields = {"name": player.name, "role": player.role, "room": turn.room.name, "schema": SCHEMA_VERSION}
    cursor = game.cursors.of_moment(session.joined_at)
    if token:
        text = f"You act for {player.name} through the token {token.name}."
        turn.reply("login", text, **fields, cursor=cursor, token=token.name)
        return
    _adopt_display(turn, player)
    turn.reply("login", f"Welcome, {player.name}.", "heading", **fields, cursor=cursor)
    turn.show(room_event(turn.world, turn.me, game.registry.online))
    _show_waiting(turn)
    if is_arrival:
        _offer_recap(turn, player.left_at)
        turn.world.characters.update(player, left_at=None)
        show_room(turn, player, player.room, _presence(player, "connected"))
    else:  # the other connections may have been dead for a while
        others = (each for each in game.registry.sessions_of([player.id]) if each is not session and not each.token)
        _offer_recap(turn, max(each.heard_at for each in others))


def _offer_recap(turn: Turn, since: int | None) -> None:
    """`since` is where history stood when the player was last known to be listening."""
    me, game = turn.me, turn.game
    missed = me.unread
    if since is not None:
        missed = with_stretch(missed, since, turn.session.joined_at)
        rows = game.store.archive.search(Search(witness=me.id, after=since))
        if any(row.author != me.id for row in islice(rows, _ROWS_TO_GLANCE_AT)):
            turn.world.characters.update(me, unread=missed)
    game.registry.online[me.id].missed = missed
    if any(_room_spoke_during(turn, *stretch) for stretch in turn.me.unread):
        turn.reply("text", "Play went on here without you. Type +recap to catch up.", "notice")


def _room_spoke_during(turn: Turn, after: int, last: int) -> bool:
    rows = turn.game.store.archive.search(Search(room=turn.me.room, secrecy=("public",), after=after, before=last + 1))
    return any(row.author != turn.me.id for row in islice(rows, _ROWS_TO_GLANCE_AT))


def note_absences(work: Work) -> None:
    """At a start. Whoever was online when the server was killed has missed all that happens from now on."""
    whatever_the_disk_does(work)
    for character in work.world.characters:
        if character.left_at is None and not character.is_npc:
            work.world.characters.update(character, left_at=work.game.store.seq)


def _adopt_display(turn: Turn, player: Character) -> None:
    """What was chosen before logging in goes over what was saved."""
    chosen, saved = turn.session.display, player.display
    display = Display(
        saved.colour if chosen.colour is None else chosen.colour,
        chosen.encoding or saved.encoding,
        saved.screen_reader if chosen.screen_reader is None else chosen.screen_reader,
    )
    turn.session.override(display)
    turn.world.characters.update(player, display=display)


def replayer_for(turn: Turn) -> Replayer:
    return Replayer(turn.me, turn.viewer, frozenset(turn.world.monitors), turn.game.cursors)


def _show_waiting(turn: Turn) -> None:
    game, me = turn.game, turn.me
    archive, most = game.store.archive, game.limits.recap_lines
    if rows := archive.waiting(me.id, most + 1):
        events, has_more = take_within(replayer_for(turn).events(rows[::-1], archive), most, game.limits.output_bytes)
        if events:
            more = ", the newest of more; +recap has the rest" * has_more
            turn.reply("waiting", f"Sent to you while you were away{more}:", count=len(events), more=has_more)
        for event in reversed(events):
            turn.show(event)
        game.store.clear_waiting(me.id)
    if calls := sum(me.id in call.missing for call in turn.world.calls):
        turn.reply("text", f"You have {counted(calls, 'call')} to answer. Type +calls, then +answer.", "notice")


def log_out(work: Work, sessions: list[Session]) -> None:
    whatever_the_disk_does(work)
    registry = work.game.registry
    seq = work.game.store.seq
    left_at = {each.player: each.heard_at if each.was_cut else seq for each in sessions if not each.token}
    present = {session.player for session in sessions if session.player in registry.online}
    for session in sessions:
        if session.player:
            registry.detach(session)
    for player in map(work.world.characters.__getitem__, present.difference(registry.online)):
        work.game.uploads.pop(player.id, None)
        work.world.characters.update(player, left_at=left_at[player.id])
        show_room(work, player, player.room, _presence(player, "disconnected"))


def stop_login_timer(session: Session) -> None:
    if session.login_timer and session.login_timer.active():
        session.login_timer.cancel()
    session.login_timer = None


def start_login_timer(game: Game, session: Session) -> None:
    if game.limits.throttle:
        seconds = game.limits.login_seconds
        why = f"You did not log in within {counted(seconds, 'second')} (limits.login_seconds). Goodbye."
        session.login_timer = game.clock.callLater(seconds, end_sessions, game, [session], why)


def end_sessions(game: Game, sessions: list[Session], why: str = "", **fields: str) -> None:
    """They are closed with the next commit, so that each first gets its answers, and many can share that commit."""
    sessions = [session for session in sessions if not session.is_closed]
    if not sessions:
        return
    work = Work(game)
    if why:
        work.send(sessions, Event("closing", why, "notice", **fields))
    for session in sessions:
        session.was_cut |= session.link.is_behind  # what waits may never be read
        session.is_closed = True
        session.inputs.clear()
        if session.job:
            session.job.cancel()
        stop_login_timer(session)
        game.registry.remove(session)
        work.afterwards.append(session.link.close)
    log_out(work, sessions)
    work.finish()
    game.batch.flush_soon()


def end_once_stored(work: Work, sessions: list[Session], why: str) -> None:
    work.afterwards.append(partial(end_sessions, work.game, sessions, why))


def move(work: Work, player: Character, room: Room) -> None:
    game, world = work.game, work.world
    is_seen = player.id in game.registry.online
    if is_seen:
        show_room(work, player, player.room, _presence(player, "left"))
    player = world.characters.update(player, room=room.id)
    game.store.begin_stay(player.id, room.id)
    if is_seen:
        show_room(work, player, room.id, _presence(player, "arrived"))
    sessions = [each for each in game.registry.sessions_of([player.id]) if each.rooms is None or room.id in each.rooms]
    work.send(sessions, room_event(world, player, game.registry.online))


def _presence(player: Character, how: str) -> Event:
    return Event("presence", f"{player.name} has {how}.", "quiet", who=player.name, how=how)
