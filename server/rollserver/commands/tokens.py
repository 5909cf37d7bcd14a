"""Tokens for bots and scripts."""

import re
import secrets

from rollserver.commands.accounts import digest_of, guess
from rollserver.commands.arguments import check_room_for, listing, read_title
from rollserver.commands.engine.presence import end_once_stored, log_in
from rollserver.commands.engine.table import command
from rollserver.commands.engine.turn import Turn
from rollserver.commands.permissions import SCOPES, note_in_audit
from rollserver.rules.model import Facts
from rollserver.rules.refusal import Refusal
from rollserver.rules.vocabulary import Vocabulary, fold
from rollserver.rules.wording import listed
from rollserver.views.events import Event
from rollserver.world.entities import Ticket, Token

_MOST_TICKETS = 10
_MOST_PART_NAMES = 12
_TICKET_LIFE = 7 * 24 * 3600 * 1000
_SCOPES = Vocabulary("scope", [*SCOPES, "all"], see=f"Choose from: {', '.join(SCOPES)}, or all.")


def _own(turn: Turn) -> dict[str, Token]:
    me = turn.me.id
    return {token.name: token for token in turn.world.tokens if token.owner == me}


def _facts(turn: Turn, token: Token) -> Facts:
    facts: Facts = {"name": token.name, "scopes": [scope for scope in SCOPES if scope in token.scopes]}
    if token.rooms is not None:
        facts["rooms"] = sorted(room.name for room in map(turn.world.rooms.get, token.rooms) if room)
    return facts


def _rooms_named(turn: Turn, typed: str) -> frozenset[int]:
    """Part of a name takes a search of every room, so only a few may be typed that way."""
    whole = {fold(room.name): room.id for room in turn.world.rooms}
    names = {fold(name): name for name in typed.split(",")}
    parts = [name for key, name in names.items() if key not in whole]
    found = [turn.world.room_named(name).id for name in parts[:_MOST_PART_NAMES]]
    if len(parts) > _MOST_PART_NAMES:
        raise Refusal(f"In so long a list, type each room's whole name, not '{parts[-1].strip()[:40]}'.", "limit")
    return frozenset(found).union(whole[key] for key in names if key in whole)


def _line(token: Facts) -> str:
    rooms = listed(token["rooms"]) or "no room that remains" if "rooms" in token else "any room"
    return f"Token {token['name']}: {listed(token['scopes'])}, in {rooms}"


@command(
    "+token/new <name>=<scopes>[ in <rooms>]",
    "+token/new dicebot=read, roll, talk",
    "+token/new narrator=all in Lobby",
    holds_secrets=True,
)
def new_token(turn: Turn) -> None:
    """Makes a secret with which a program logs in as you, and shows it this once. The scopes are read, roll, talk,
    rooms, sheets, run and moderate, or all. The bot can do no more than you can, hears what you would hear, and is
    named on its receipts. With rooms, it acts and hears only there."""
    world = turn.world
    typed, terms = turn.split()
    name, own = read_title(turn, typed, "token"), _own(turn)
    if Vocabulary("token", own).exact(name):
        raise Refusal(f"You have a token {name} already. Revoke it first, or choose another name.")
    check_room_for(turn, own, "tokens_per_player", "tokens")
    kinds, *places = re.split(r"\sin\s", terms[:2000], maxsplit=1, flags=re.IGNORECASE)
    scopes = {_SCOPES.find(word) for word in re.findall(r"[^\s,]+", kinds) if word.lower() != "and"}
    if not scopes:
        raise turn.misused()
    rooms = _rooms_named(turn, places[0]) if places else None
    secret = f"rst_{secrets.token_hex(20)}"
    granted = frozenset(SCOPES if "all" in scopes else scopes)
    facts = _facts(turn, world.tokens.put(Token(digest_of(secret), world.new_id(), turn.me.id, name, granted, rooms)))
    if turn.me.is_monitor:
        note_in_audit(turn, f"made {_line(facts)}")
    turn.reply("token", f"{_line(facts)}\nIts secret, which is never shown again: {secret}", **facts, secret=secret)


@command("+token/revoke <name>", "+token/revoke scribe")
def revoke(turn: Turn) -> None:
    """Ends a token, and every connection that uses it, at once."""
    own = _own(turn)
    token = own[Vocabulary("token", own, see="+tokens lists yours.").find(turn.required())]
    turn.world.tokens.remove(token)
    sessions = [each for each in turn.game.registry.sessions_of([token.owner]) if each.token == token]
    turn.send(sessions, Event("closing", f"The token {token.name} has been revoked.", "notice", reason="revoked"))
    end_once_stored(turn, sessions, "")
    turn.reply("token", f"The token {token.name} is revoked.", **_facts(turn, token), revoked=True)


@command("+tokens [page <n>]", "+tokens", aliases=("+token/list",))
def list_tokens(turn: Turn) -> None:
    """Lists your tokens."""
    entries = (_facts(turn, token) for token in _own(turn).values())
    text, fields = listing(turn, "tokens", entries, _line, "Tokens:", "You have no tokens.")
    turn.reply("tokens", text, "heading", **fields)


@command("connect/token <secret>", "connect/token TOKEN", holds_secrets=True)
async def connect(turn: Turn) -> None:
    """Logs a program in with a token."""
    digest = digest_of(turn.required())

    async def look_up() -> Token | None:
        return turn.world.tokens.get(digest)

    token = await guess(turn, look_up, "That token is wrong, or has been revoked.")
    turn.must_keep = False
    log_in(turn, turn.world.characters[token.owner], token)


@command("+ticket", "+ticket", holds_secrets=True)
def new_ticket(turn: Turn) -> None:
    """Gives the secret with which the browser page logs you in again after a dropped link. It lasts a week, or until
    you log out or change your password."""
    tickets, secret = turn.world.tickets, f"rsk_{secrets.token_hex(20)}"
    own = [ticket for ticket in tickets if ticket.player == turn.me.id]
    for ticket in {*own[: 1 - _MOST_TICKETS], *(each for each in tickets if each.expires <= turn.now)}:
        tickets.remove(ticket)
    ticket = tickets.put(Ticket(digest_of(secret), turn.me.id, turn.now + _TICKET_LIFE))
    turn.session.ticket = ticket.digest
    turn.reply("ticket", f"Your ticket: {secret}", secret=secret, expires=ticket.expires)


@command("connect/ticket <secret>", "connect/ticket TICKET", holds_secrets=True)
async def connect_by_ticket(turn: Turn) -> None:
    """Logs the browser page in again."""
    digest = digest_of(turn.required())

    async def look_up() -> Ticket | None:
        ticket = turn.world.tickets.get(digest)
        return ticket if ticket and turn.now < ticket.expires else None

    ticket = await guess(turn, look_up, "That ticket has run out. Log in with your password.")
    turn.must_keep, turn.session.ticket = False, digest
    log_in(turn, turn.world.characters[ticket.player])
