"""The table of commands, and the reading of a line's first word against it."""

import inspect
import re
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar

from rollserver.commands.engine import hints
from rollserver.commands.engine.turn import Turn
from rollserver.rules.catalog import Catalog
from rollserver.rules.refusal import Refusal

Handler = Callable[[Turn], Coroutine[Any, Any, None] | None]
H = TypeVar("H", bound=Handler)

#: Stand for several switches in a command's list: each system's id, and those plus `dice` and the systems' own.
SYSTEM, RULES = "<system>", "<rules>"


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    handler: Handler
    usage: str
    help: str
    examples: tuple[str, ...]
    family: str
    aliases: tuple[str, ...]
    switches: frozenset[str]
    batched: bool  # it reads no history, so it may share a commit with its neighbours
    holds_secrets: bool  # a password or code is in its text or its answer, so neither is ever stored

    def switch_names(self, catalog: Catalog) -> frozenset[str]:
        groups = catalog.switches if RULES in self.switches else catalog.systems if SYSTEM in self.switches else ()
        return self.switches.difference((SYSTEM, RULES)).union(groups)


#: A command, its switches, and the text after them.
Typed = tuple[Command, frozenset[str], str]
_NO_SWITCHES: frozenset[str] = frozenset()
COMMANDS: dict[str, Command] = {}
_SPELLINGS: dict[str, Command] = {}
_SHORTHAND = {'"': '"', "“": '"', "”": '"', "„": '"', "'": '"', ":": ":", ";": ";"}
_FIRST_WORD = re.compile(r"([+@/!]?[a-z]+)((?:/[a-z][a-z0-9_-]*)*)(?![^\s0-9=#])\s*", re.IGNORECASE | re.ASCII)
_LOOSE_SWITCH = re.compile(r"/([a-z][a-z0-9_-]*)(?:\s+|(?=/)|$)", re.IGNORECASE | re.ASCII)


def command(
    usage: str,
    *examples: str,
    aliases: tuple[str, ...] = (),
    switches: tuple[str, ...] = (),
    batched: bool = False,
    holds_secrets: bool = False,
) -> Callable[[H], H]:
    """Registers a handler under the first word of its usage. Its docstring is its help, and a test runs the examples.

    Who may use it is in `commands.permissions`.
    """

    def register(handler: H) -> H:
        name = re.split(r"[\s\[]", usage, maxsplit=1)[0]
        paragraphs = (" ".join(part.split()) for part in (inspect.getdoc(handler) or "").split("\n\n"))
        family = handler.__module__.rpartition(".")[2]
        COMMANDS[name] = Command(
            name, handler, usage, "\n".join(paragraphs), examples, family, aliases, frozenset(switches), batched,
            holds_secrets,
        )  # fmt: skip
        _SPELLINGS.update(dict.fromkeys((spelling.lower() for spelling in (name, *aliases)), COMMANDS[name]))
        return handler

    return register


def spelt(word: str) -> Command | None:
    """Players forget which commands take a `+` or an `@`, and bring a `/` or `!` from chat programs, so any will do."""
    bare = word.lstrip(hints.MARKS)
    return _SPELLINGS.get(word) or _SPELLINGS.get(f"+{bare}") or _SPELLINGS.get(bare) or _SPELLINGS.get(f"@{bare}")


def near_commands(word: str) -> list[str]:
    by_bare = {spelling.lstrip("+@"): each.name for spelling, each in _SPELLINGS.items()}
    bare = word.lower().lstrip(hints.MARKS)[:40]
    family = [name for spelling, name in by_bare.items() if spelling.startswith(f"{bare}/")]
    harmless = [spelling for spelling, name in by_bare.items() if not hints.is_destructive(name)]
    return list(dict.fromkeys(family or [by_bare[near] for near in get_close_matches(bare, harmless, 2, 0.7)]))


def read_line(line: str, catalog: Catalog) -> Typed:
    word, _, rest = line.partition(" ")
    if word in COMMANDS and rest[:1].isalnum():  # nearly every line
        return COMMANDS[word], _NO_SWITCHES, rest
    if line[0] in _SHORTHAND:
        return _SPELLINGS[_SHORTHAND[line[0]]], _NO_SWITCHES, line[1:].strip()
    if line.startswith("@@"):
        return _SPELLINGS["@@"], _NO_SWITCHES, ""
    first = _FIRST_WORD.match(line)
    if first is None:
        word = line.split()[0]
        raise _unknown(word, word.rstrip("/"))
    verb, text = first[1].lower(), line[first.end() :]
    switches = first[2].lower().split("/")[1:]
    found = _subcommand(verb, switches) or spelt(verb)
    if found is None:
        raise _unknown("/".join([verb, *switches[:1]]), verb, *switches[:1])
    while found.switches and (loose := _LOOSE_SWITCH.match(text)):
        # Base64 may start with a slash and letters, so there a switch must be a known one, with a space after it.
        if "<base64>" in found.usage and not (loose[1].lower() in found.switches and loose[0][-1].isspace()):
            break
        switches.append(loose[1].lower())
        text = text[loose.end() :]
    return found, _checked(found, switches, catalog) if switches else _NO_SWITCHES, text


def _subcommand(verb: str, switches: list[str]) -> Command | None:
    for switch in switches:
        if found := spelt(f"{verb}/{switch}"):
            switches.remove(switch)
            return found
    return None


def _checked(found: Command, switches: list[str], catalog: Catalog) -> frozenset[str]:
    known = found.switch_names(catalog)
    for switch in switches:
        if switch not in known:
            raise hints.no_switch(found.name, switch, {*known, *_subcommands(found.name)})
    return frozenset(switches)


def _subcommands(name: str) -> list[str]:
    return [each.partition("/")[2] for each in COMMANDS if each.startswith(f"{name}/")]


def _unknown(word: str, verb: str, switch: str = "") -> Refusal:
    family = f"+{verb.lstrip(hints.MARKS)}"
    if members := _subcommands(family):
        return hints.no_switch(family, switch, members, "unknown_command")
    return hints.no_command(word, near_commands(verb) or near_commands(word))
