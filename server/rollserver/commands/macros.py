"""Macros."""

import re

from rollserver.commands.arguments import check_room_for, listing
from rollserver.commands.engine.table import command, read_line
from rollserver.commands.engine.turn import Turn
from rollserver.commands.permissions import PERMISSIONS
from rollserver.rules.model import Facts
from rollserver.rules.refusal import Refusal, past_limit
from rollserver.rules.vocabulary import Vocabulary, fold
from rollserver.rules.wording import counted
from rollserver.world.entities import Macro
from rollserver.world.templates import fill

_NAME = re.compile(r"[^\W\d_][\w-]{0,39}")
_SLOT = re.compile(r"\$([1-9*$])")
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_ARGUMENT = re.compile(rf"{_QUOTED.pattern}(?!\S)|\S+")
_FOR_PLAYERS = ("+roll", "+prove", "+contest", "+odds", "+task/roll", "+init/roll")
# A shared macro runs with the rights of whoever types it, so it must not reach their account or their powers.
_BARRED_SCOPES = ("any", "account", "moderate")
_LONGEST_COMMAND = 2000


def _own(turn: Turn) -> dict[str, Macro]:
    me = turn.me.id
    return {macro.name: macro for macro in turn.world.macros if macro.owner == me}


def _shared_here(turn: Turn) -> list[Macro]:
    """Others run these with their own rights, so a former monitor's are no longer trusted."""
    world, room = turn.world, turn.me.room
    return [macro for macro in world.macros if macro.shared_in == room and macro.owner in world.monitors]


def _usable(turn: Turn) -> dict[str, Macro]:
    """A player's own macro wins over a shared one of the same name."""
    by_key = {fold(macro.name): macro for macro in (*_shared_here(turn), *_own(turn).values())}
    return {macro.name: macro for macro in by_key.values()}


def _find(macros: dict[str, Macro], typed: str) -> Macro:
    return macros[Vocabulary("macro", macros, see="+macros lists them.").find(typed)]


def _checked_command(turn: Turn, line: str) -> str:
    """Which command it is gets settled now, so that no argument can choose another."""
    if len(line) > _LONGEST_COMMAND:
        raise Refusal(f"A macro's command has {_LONGEST_COMMAND:,} characters at most.", "limit")
    try:
        name = read_line(line, turn.world.catalog)[0].name
    except Refusal as refusal:
        if refusal.code != "unknown_command" or line[0] in "+@/":
            raise
        name, line = "+roll", f"+roll {line}"
    if PERMISSIONS[name].scope in _BARRED_SCOPES:
        raise Refusal(f"A macro cannot hold {name}.", "forbidden")
    if name not in _FOR_PLAYERS and not turn.me.is_monitor:
        raise Refusal(f"A player's macro is a roll. It may hold: {', '.join(_FOR_PLAYERS)}.", "forbidden")
    return line


def _facts(turn: Turn, macro: Macro) -> Facts:
    shared: Facts = {"shared_in": turn.world.rooms[macro.shared_in].name} if macro.shared_in else {}
    return {"name": macro.name, "owner": turn.world.name_of(macro.owner), "commands": macro.commands, **shared}


def _reply(turn: Turn, macro: Macro, text: str, **fields: object) -> None:
    turn.reply("macro", text, **_facts(turn, macro), **fields)


@command("+macro/set <name>=<roll>", "+macro/set stab=+roll Swords vs $1 at $2 # lunging", "+macro/set stats=6x 4d6kh3")
def set_macro(turn: Turn) -> None:
    """Saves a roll under a name, to be run with +do. $1 to $9 stand for its arguments, $* for all of them and $$ for a
    dollar sign. A monitor may save other commands too."""
    name, line = turn.split()
    if not _NAME.fullmatch(name):
        raise Refusal("A macro's name is one word that starts with a letter.", "syntax")
    own, commands = _own(turn), (_checked_command(turn, line),)
    if known := Vocabulary("macro", own).exact(name):
        macro = turn.world.macros.update(own[known], commands=commands)
    else:
        check_room_for(turn, own, "macros_per_player", "macros")
        macro = turn.world.macros.put(Macro(turn.world.new_id(), turn.me.id, name, commands))
    _reply(turn, macro, f"Saved. Type +do {macro.name} for: {commands[0]}")


@command("+macro/add <name>=<command>", "+macro/add volley=@emit Arrows fall on $1.")
def add_to_macro(turn: Turn) -> None:
    """Adds a further command to a macro of yours. They run in order, and stop at the first refusal."""
    name, line = turn.split()
    macro, most = _find(_own(turn), name), turn.game.limits.macro_commands
    if len(macro.commands) >= most:
        raise past_limit("That macro has too many commands", "macro_commands", most)
    macro = turn.world.macros.update(macro, commands=(*macro.commands, _checked_command(turn, line)))
    _reply(turn, macro, f"{macro.name} now has {counted(len(macro.commands), 'command')}.")


@command("+macro/share <name>", "+macro/share volley")
def share(turn: Turn) -> None:
    """Lets everyone in this room read and run a macro of yours, in place of any room that had it before. It runs with
    the rights of whoever types it."""
    macro = _find(_own(turn), turn.required())
    for other in _shared_here(turn):
        if fold(other.name) == fold(macro.name) and other.id != macro.id:
            raise Refusal(f"{turn.world.name_of(other.owner)} shares a macro {other.name} here already.")
    macro = turn.world.macros.update(macro, shared_in=turn.me.room)
    _reply(turn, macro, f"Anyone in {turn.room.name} can now type: +do {macro.name}")


@command("+macro/unshare <name>", "+macro/unshare volley")
def unshare(turn: Turn) -> None:
    """Makes a macro yours alone again."""
    macro = turn.world.macros.update(_find(_own(turn), turn.required()), shared_in=0)
    _reply(turn, macro, f"{macro.name} is yours alone.")


@command("+macro/remove <name>", "+macro/remove volley")
def remove(turn: Turn) -> None:
    """Forgets a macro of yours."""
    macro = _find(_own(turn), turn.required())
    turn.world.macros.remove(macro)
    _reply(turn, macro, f"{macro.name} is removed.", removed=True)


def _lines(macro: Facts) -> str:
    name = f"{macro['name']} (shared)" if "shared_in" in macro else macro["name"]
    if len(macro["commands"]) == 1:
        return f"Macro {name}: {macro['commands'][0]}"
    return "\n".join(f"Macro {name}, step {step}: {line}" for step, line in enumerate(macro["commands"], 1))


@command("+macros [page <n>]", "+macros", aliases=("+macro/list",))
def list_macros(turn: Turn) -> None:
    """Lists your macros and those shared in this room."""
    entries = (_facts(turn, macro) for macro in _usable(turn).values())
    otherwise = "You have no macros. Save one with: +macro/set <name>=<roll>"
    text, fields = listing(turn, "macros", entries, _lines, "Macros:", otherwise)
    turn.reply("macros", text, "heading", **fields)


def _expanded(turn: Turn, line: str, arguments: list[str]) -> str:
    slots = {"$": "$", "*": " ".join(arguments)}
    slots |= {str(number): _unquoted(each) for number, each in enumerate(arguments[:9], 1)}
    most = turn.game.limits.line_bytes
    if len(line) + sum(len(slots[slot]) for slot in _SLOT.findall(line)) > most:
        raise past_limit("That macro expands to too long a line", "line_bytes", most)
    return fill(line, _SLOT, lambda slot: slots[slot[1]]).strip()


def _unquoted(argument: str) -> str:
    return argument[1:-1] if _QUOTED.fullmatch(argument) else argument


@command("+do <macro> [<arguments>]", "+do volley Nim")
def run(turn: Turn) -> None:
    """Runs a macro. Put an argument with spaces in double quotes."""
    name, _, rest = turn.required().partition(" ")
    macro, arguments = _find(_usable(turn), name), _ARGUMENT.findall(rest)
    slots = [slot for line in macro.commands for slot in _SLOT.findall(line)]
    wanted = max((int(slot) for slot in slots if slot.isdigit()), default=0)
    if len(arguments) < wanted or (len(arguments) > wanted and "*" not in slots):
        raise Refusal(f"{macro.name} takes {counted(wanted, 'argument')}, not {len(arguments)}. See +macros.", "syntax")
    turn.exchange.follow_with(macro.name, [_expanded(turn, line, arguments) for line in macro.commands])
