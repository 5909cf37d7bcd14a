"""Coming and going."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from hashlib import sha256
from hmac import compare_digest
from typing import TypeVar

from rollgrammar import plain
from rollserver.commands.arguments import listing
from rollserver.commands.engine.passwords import check_new_password, unquoted
from rollserver.commands.engine.presence import (
    end_once_stored,
    log_in,
    log_out,
    start_login_timer,
    whatever_the_disk_does,
)
from rollserver.commands.engine.table import command
from rollserver.commands.engine.turn import Turn
from rollserver.commands.engine.work import Work
from rollserver.rules.refusal import Refusal
from rollserver.rules.vocabulary import fold
from rollserver.rules.wording import counted
from rollserver.world.entities import Character, Display, Invitation
from rollserver.world.names import tidy_name
from rollserver.world.times import spell_span

T = TypeVar("T")
_MOST_READINGS = 4
_LONGEST_TYPED_NAME = 1000  # folding a whole line of odd Unicode would hold up the game
_BOTH_QUOTED = re.compile(r'(["“”][^"“”]+["“”])[ =]+(["“”][^"“”]+["“”])')
_NAME_AND_PASSWORD = re.compile(r'(?:["“”](?P<quoted>[^"“”]+)["“”]|(?P<bare>\S+))\s*(?P<password>.*)')


def digest_of(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


async def guess(turn: Turn, check: Callable[[], Awaitable[T | None]], wrong: str) -> T:
    """Every try at a password, token or code goes through here, to be slowed once an address has been wrong often."""
    guards, address, clock = turn.game.guards, turn.session.address, turn.game.clock
    if wait := guards.wait_before_guess(address, clock.seconds()):
        await turn.pause(wait)
    try:
        found = await check()
    except GeneratorExit:  # hanging up before the answer is no way to get hashing for free
        guards.count_wrong_guess(address, clock.seconds())
        raise
    if not wait and guards.is_slowed(address):
        # Tries that were sent together used up the free ones meanwhile. Right or wrong, this one now waits too.
        return await guess(turn, check, wrong)
    if found:
        return found
    guards.count_wrong_guess(address, clock.seconds())
    raise Refusal(wrong, "login_failed")


def _credentials(turn: Turn, is_new: bool) -> tuple[str, str]:
    """Unquoted words could belong to the name or the password. For a login, the players' names settle it."""
    found = _NAME_AND_PASSWORD.fullmatch(turn.text)
    if not found:
        raise turn.misused()
    password = found["password"]
    if found["bare"] and " " in password and unquoted(password) == password:
        gaps = [] if is_new else re.finditer(" +", turn.text[: turn.game.limits.name_longest + 1])
        readings = [(turn.text[: gap.start()], turn.text[gap.end() :].strip()) for gap in gaps]
        known = [each for each in readings if _player_for(turn, each[0])]
        if len(known) == 1:
            return known[0]
        raise Refusal(
            f'Where the name or password has spaces, quote the name: {turn.name} "Ann Lee" <password>', "syntax"
        )
    return found["quoted"] or found["bare"], password


def _ask_for_password(turn: Turn, name: str) -> None:
    turn.session.prompted = f'{turn.name} "{name.replace(chr(34), "")}"'
    turn.session.link.hide_input(True)
    turn.reply("prompt", "Type the password, or a blank line to give up:", wants="password")


def is_claim_code(turn: Turn, typed: str) -> bool:
    return bool(turn.game.claim_code) and compare_digest(typed.upper().encode(), turn.game.claim_code.encode())


def _invitation(turn: Turn, code: str) -> Invitation | None:
    invitation = turn.world.invitations.get(digest_of(code.upper()))
    return invitation if invitation and turn.now < invitation.expires else None


def _check_newcomer(turn: Turn, name: str) -> None:
    game, code = turn.game, turn.session.invitation
    if game.registration == "closed" and not is_claim_code(turn, code):
        raise Refusal("This game takes no new characters.", "forbidden")
    if game.registration == "invite" and not (is_claim_code(turn, code) or _invitation(turn, code)):
        raise Refusal("New characters need an invitation from a monitor. Type: +invitation <code>", "forbidden")
    if other := turn.world.namesake(name, None):
        clash = "is taken" if fold(other.name) == fold(name) else f"looks too like {other.name}"
        raise Refusal(f"The name {name} {clash}. Choose another, or log in with connect.")
    game.guards.check_creation(turn.session.address, game.clock.seconds())


def make_way_for(work: Work, name: str) -> None:
    """Renames NPCs that the newcomer cannot know of, since refusing the name would betray them."""
    world = work.world
    for npc in map(world.characters.__getitem__, world.names.alike(name)):
        spare = (f"{npc.name} NPC{number or ''}" for number in range(10**6))
        world.characters.update(npc, name=next(each for each in spare if not world.names.alike(each)))


@command("create <name> <password>", "create Zelda opensesame", holds_secrets=True)
async def create(turn: Turn) -> None:
    """Makes a character and logs in. Put a name with spaces in double quotes. Leave the password out to be asked for
    it unseen."""
    game, world = turn.game, turn.world
    typed, password = _credentials(turn, is_new=True)
    name = tidy_name(typed, game.limits)
    _check_newcomer(turn, name)
    if not password:
        _ask_for_password(turn, name)
        return
    check_new_password(password, game.limits)
    try:
        hashed = await turn.in_worker("hash", partial(game.passwords.hash, password))
    except GeneratorExit:  # it cost a hash all the same
        game.guards.count_creation(turn.session.address, game.clock.seconds())
        raise
    _check_newcomer(turn, name)
    make_way_for(turn, name)
    if invitation := _invitation(turn, turn.session.invitation):
        world.invitations.remove(invitation)
    player = world.characters.put(Character(world.new_id(), name, "player", world.charter.lobby, hashed))
    game.store.begin_stay(player.id, player.room)
    game.guards.count_creation(turn.session.address, game.clock.seconds())
    log_in(turn, player)
    turn.reply("text", _first_steps(turn))


def _first_steps(turn: Turn) -> str:
    system = turn.system
    has_sample = any(npc.sample for npc in turn.characters.starting("Sample", 1))
    rolls = [each for each in system.examples[1:] if has_sample or "Sample" not in each]
    return "\n".join(
        [
            "Things to try:",
            *(f"  {each}" for each in ("+roll 3d6+2", system.examples[0], *rolls[:2], "say Hello!", "help")),
            "Monitors (the game masters) can read every sheet and look up every roll, private ones too.",
        ]
    )


def _player_for(turn: Turn, typed: str) -> Character | None:
    if len(typed) > _LONGEST_TYPED_NAME:
        return None
    key = fold(plain(typed))
    renamed = (each for each in turn.world.characters if each.former_name and fold(each.former_name) == key)
    return turn.world.player_named(key) or next(renamed, None)


async def _with_password(turn: Turn, player: Character | None, password: str) -> Character | None:
    if player is None:
        return None
    is_right = await turn.in_worker("hash", partial(turn.game.passwords.matches, player.password, password))
    current = turn.world.characters[player.id]
    return current if is_right and current.password == player.password else None


@command("connect <name> <password>", "connect Nim opensesame", aliases=("co", "con", "login"), holds_secrets=True)
async def connect(turn: Turn) -> None:
    """Logs in. Put a name with spaces in double quotes. Leave the password out to be asked for it unseen. You may be
    logged in from several places at once."""
    name, password = _credentials(turn, is_new=False)
    if not password:
        _ask_for_password(turn, name)
        return
    wrong = "There is no such player, or the password is wrong. New here? Type: create <name> <password>"
    player = await guess(turn, lambda: _with_password(turn, _player_for(turn, name), password), wrong)
    turn.must_keep = False
    log_in(turn, player)


@command("+invitation <code>", "+invitation INVITATION", holds_secrets=True)
async def invitation(turn: Turn) -> None:
    """Shows the code that a monitor gave you, before you create a character. The host's claim code serves too."""
    code = turn.required()

    async def is_good() -> bool:
        return is_claim_code(turn, code) or _invitation(turn, code) is not None

    await guess(turn, is_good, "That invitation is wrong, used or out of date.")
    turn.session.invitation = code
    turn.reply("invitation_accepted", "That invitation is good. Now type: create <name> <password>")


def _old_and_new(turn: Turn) -> list[tuple[str, str]]:
    """A password may hold an `=` itself, so each of the first few may be the one between the two."""
    text = turn.text
    if both := _BOTH_QUOTED.fullmatch(text):
        return [(both[1], both[2])]
    cuts = [found.start() for found in re.finditer("=" if "=" in text else " ", text)][:_MOST_READINGS]
    readings = [(text[:cut].strip(), text[cut + 1 :].strip()) for cut in cuts if 0 < cut < len(text) - 1]
    if not readings:
        raise turn.misused()
    return readings


@command("@password <old>=<new>", "@password opensesame=mellon123", holds_secrets=True)
async def change_password(turn: Turn) -> None:
    """Changes your password, and ends your other connections. Tokens carry on. If you forget it, ask the host."""
    readings = _old_and_new(turn)
    check_new_password(readings[0][1], turn.game.limits)

    async def new_if_old_is_right() -> str | None:
        for old, new in readings:
            if await _with_password(turn, turn.me, old):
                return new
        return None

    new = await guess(turn, new_if_old_is_right, "The old password is wrong.")
    check_new_password(new, turn.game.limits)
    hashed = await turn.in_worker("hash", partial(turn.game.passwords.hash, new))
    set_password(turn, turn.me, hashed, spared=turn.session)
    turn.reply("password_changed", "Your password is changed.")


def set_password(work: Work, player: Character, hashed: str, spared: object = None) -> None:
    work.world.characters.update(player, password=hashed)
    for ticket in work.world.tickets:
        if ticket.player == player.id:
            work.world.tickets.remove(ticket)
    others = [each for each in work.game.registry.sessions_of([player.id]) if each is not spared and not each.token]
    end_once_stored(work, others, "Your password was changed. Log in again.")


@command("WHO [page <n>]", "WHO")
def who(turn: Turn) -> None:
    """Lists who is online. Idle time counts from the last thing that their room saw them do."""
    world, session = turn.world, turn.session
    players, lines = [], {}
    for player, visit in sorted(turn.game.registry.online.items(), key=lambda each: world.characters[each[0]].name):
        character, idle = world.characters[player], turn.now - visit.last_seen
        entry = {"name": character.name, "role": character.role, "idle": idle // 1000}
        if session.player and turn.viewer.may_hear(character.room):
            entry["room"] = world.rooms[character.room].name
        players.append(entry)
        role = f" ({character.role})" if character.is_monitor else ""
        place = f", in {entry['room']}" if "room" in entry else ""
        lines[character.name] = f"Player: {character.name}{role}{place}, idle {spell_span(idle)}"
    heading = f"{counted(len(players), 'player')} online."
    text, fields = listing(turn, "players", players, lambda entry: lines[str(entry["name"])], heading, heading)
    turn.reply("who", text, "heading", **fields)


def _give_up_ticket(turn: Turn) -> None:
    whatever_the_disk_does(turn)
    if ticket := turn.world.tickets.get(turn.session.ticket):
        turn.world.tickets.remove(ticket)


@command("QUIT", "QUIT", aliases=("exit",))
def leave(turn: Turn) -> None:
    """Ends this connection. You keep your place in the room, and +recap shows what you missed."""
    if turn.text:
        raise turn.misused("To leave, add nothing.")
    _give_up_ticket(turn)
    turn.reply("closing", "Goodbye.", reason="quit")
    end_once_stored(turn, [turn.session], "")


@command("LOGOUT", "LOGOUT")
def logout(turn: Turn) -> None:
    """Logs out and keeps the connection, so that you can log in as someone else."""
    _give_up_ticket(turn)
    log_out(turn, [turn.session])
    turn.session.override(Display())
    turn.session.invitation = ""
    start_login_timer(turn.game, turn.session)
    turn.reply("logout", "You are logged out. Type connect <name> <password>, or QUIT.")
