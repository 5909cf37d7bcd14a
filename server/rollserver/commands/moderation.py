"""Keeping the peace."""

import re

from rollserver.commands.arguments import check_room_for, listing, short_note
from rollserver.commands.engine.announcing import tell_players
from rollserver.commands.engine.presence import end_once_stored
from rollserver.commands.engine.table import command
from rollserver.commands.engine.turn import Turn
from rollserver.rules.model import Facts
from rollserver.rules.refusal import Refusal
from rollserver.rules.wording import listed
from rollserver.views.events import Event
from rollserver.world.entities import Character, Sanction
from rollserver.world.times import SPAN, read_span, spell_term

_TERM = re.compile(rf"(.+?)\s+(?:for\s+)?({SPAN})", re.IGNORECASE)


def _read_sanction(turn: Turn) -> tuple[Character, Sanction]:
    name, reason = turn.split()
    term = None if turn.players.exact(name) else _TERM.fullmatch(" ".join(name[:200].split()))
    player = turn.players.one(term[1] if term else name)
    if player.is_monitor:
        raise Refusal(f"{player.name} is a monitor. The owner must first type +monitor/remove.", "forbidden")
    return player, Sanction(short_note(reason, "A reason"), turn.now + read_span(term[2]) if term else None)


def _terms(sanction: Sanction) -> dict[str, object]:
    return {"reason": sanction.reason, "until": sanction.until} if sanction.until else {"reason": sanction.reason}


def _tell(turn: Turn, player: Character, how: str, sanction: Sanction | None = None, has_term: bool = True) -> None:
    text = f"{player.name} is {how} by {turn.me.name}"
    fields: dict[str, object] = {"who": player.name, "by": turn.me.name, "how": how}
    if sanction:
        text += f" {spell_term(sanction.until)}" * has_term + f": {sanction.reason}"
        fields |= _terms(sanction)
    event = Event("sanction", text if sanction else f"{text}.", "notice", **fields)
    tell_players(turn, turn.me.id, 0, [turn.me.id, player.id], event)


def _lift(turn: Turn, how: str) -> None:
    player = turn.players.one(turn.required())
    sanction = getattr(player, how)
    if sanction and sanction.holds(turn.now):
        _tell(turn, turn.world.characters.update(player, **{how: None}), f"un{how}")
    else:
        turn.reply("sanction", f"{player.name} is not {how}.", who=player.name, by=turn.me.name, how=f"un{how}")


def _put_out(turn: Turn, player: Character, sanction: Sanction) -> None:
    """The reason is said again, since the closing words are all that the page and a bot's error show."""
    why = f"You are disconnected by {turn.me.name}: {sanction.reason}"
    end_once_stored(turn, turn.game.registry.sessions_of([player.id]), why)


@command("+mute <name>[ for <time>]=<reason>", "+mute Nim for 30m=Shouting over the others")
def mute(turn: Turn) -> None:
    """Stops a player talking, naming things and giving reasons on rolls. They can still roll, and page monitors."""
    player, sanction = _read_sanction(turn)
    turn.world.characters.update(player, muted=sanction)
    _tell(turn, player, "muted", sanction)


@command("+unmute <name>", "+unmute Nim")
def unmute(turn: Turn) -> None:
    """Ends a mute."""
    _lift(turn, "muted")


@command("+boot <name>[ for <time>]=<reason>", "+boot Nim=Cool off", "+boot Nim for 10m=Cool off")
def boot(turn: Turn) -> None:
    """Ends a player's connections. With a time, they cannot log in again until it has passed."""
    player, sanction = _read_sanction(turn)
    if not sanction.until and player.id not in turn.game.registry.listening:
        raise Refusal(f"{player.name} is not connected. To keep them out, add a time or use +ban.", "not_found")
    if sanction.until and not (player.banned and player.banned.holds(sanction.until)):
        turn.world.characters.update(player, banned=sanction)
    _tell(turn, player, "booted", sanction, has_term=sanction.until is not None)
    _put_out(turn, player, sanction)


@command("+ban <name>[ for <time>]=<reason>", "+ban Nim for 2 weeks=Harassment")
def ban(turn: Turn) -> None:
    """Ends a player's connections and keeps them and their tokens out. To stop them making a new character, type
    +registration invite."""
    player, sanction = _read_sanction(turn)
    turn.world.characters.update(player, banned=sanction)
    _tell(turn, player, "banned", sanction)
    _put_out(turn, player, sanction)


@command("+unban <name>", "+unban Nim")
def unban(turn: Turn) -> None:
    """Ends a ban."""
    _lift(turn, "banned")


def _sanction_line(entry: Facts) -> str:
    return f"{entry['who']} is {entry['how']} {spell_term(entry.get('until'))}: {entry['reason']}"


@command("+sanctions [page <n>]", "+sanctions")
def sanctions(turn: Turn) -> None:
    """Lists who is muted or banned now, until when, and why."""
    held = sorted(
        (player.name, how, sanction)
        for player in turn.world.characters
        for how, sanction in (("muted", player.muted), ("banned", player.banned))
        if sanction and sanction.holds(turn.now)
    )
    entries = ({"who": name, "how": how, **_terms(sanction)} for name, how, sanction in held)
    text, fields = listing(turn, "sanctions", entries, _sanction_line, "Sanctions:", "Nobody is muted or banned.")
    turn.reply("sanctions", text, "heading", **fields)


def _show_ignored(turn: Turn) -> None:
    names = sorted(turn.world.names_of(turn.me.ignoring))
    turn.reply("ignoring", f"You ignore {listed(names) or 'nobody'}.", names=names)


@command("+ignore [<name>]", "+ignore Nim", "+ignore")
def ignore(turn: Turn) -> None:
    """Stops a player's talk, pages, whispers and the rolls that they send to you. They are not told. You still see
    their public rolls, which are part of the game. With no name, lists whom you ignore."""
    if turn.text:
        me, player = turn.me, turn.players.one(turn.text)
        if player.is_monitor or player.id == me.id:
            raise Refusal("You cannot ignore yourself or a monitor.")
        check_room_for(turn, me.ignoring - {player.id}, "ignored_per_player", "ignored players")
        turn.world.characters.update(me, ignoring=me.ignoring | {player.id})
    _show_ignored(turn)


@command("+unignore <name>", "+unignore Nim")
def unignore(turn: Turn) -> None:
    """Lets you hear a player again."""
    turn.world.characters.update(turn.me, ignoring=turn.me.ignoring - {turn.players.one(turn.required()).id})
    _show_ignored(turn)
