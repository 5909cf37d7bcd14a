"""The grammar of one dice token, such as `4d6r1kh3`, in lower case and without its spaces."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

import pyparsing as pp
from msgspec.structs import astuple

from rollgrammar.elements import compare
from rollgrammar.errors import SentenceError
from rollgrammar.syntax import Dice, Faces, Keep, Operator

_LOOSE_EDGE = re.compile(r"\s(?:adv|dis)", re.IGNORECASE)
_SPELLINGS = {"==": "=", "=>": ">=", "=<": "<="}
_KEEPS: dict[str, Any] = {
    **dict.fromkeys(["kh", "k", "keep", "keephigh", "keephighest"], "kh"),
    **dict.fromkeys(["kl", "keeplow", "keeplowest"], "kl"),
    **dict.fromkeys(["dh", "drophigh", "drophighest"], "dh"),
    **dict.fromkeys(["dl", "drop", "droplow", "droplowest"], "dl"),
}
_NAMED_SIDES: dict[str, dict[str, Any]] = {
    "": {"sides": 6, "sides_typed": False},
    "f": {"sides": 3, "fate": True},
    "%": {"sides": 100},
    "00": {"sides": 100},
}


class Edged(Dice, frozen=True, tag="edged"):
    """Dice that were typed with `adv` or `dis`. What that means depends on the whole sentence, so none leaves it."""

    edge: str = ""
    is_loose: bool = False  # a space came before it, so it may be meant for another die

    def without_edge(self) -> Dice:
        return Dice(*astuple(self)[: len(Dice.__struct_fields__)])


def read_operator(text: str) -> Operator:
    return cast(Operator, _SPELLINGS.get(text, text))


def _faces(operator: str, number: str) -> Faces:
    return Faces(read_operator(operator or "="), int(number))


def _option(element: pp.ParserElement, read: Callable[..., dict[str, Any]]) -> pp.ParserElement:
    """Yields the option as it was typed, and the fields of `Dice` that `read` makes of its parts."""
    return element.set_parse_action(lambda parts: [("".join(parts), read(*parts))])


digits = pp.Word(pp.nums)
faces = pp.Opt(compare, "") + digits

keep = _option(pp.one_of(list(_KEEPS)) + pp.Opt(digits, ""), lambda how, n: {"keep": Keep(_KEEPS[how], int(n or 1))})
explode = _option(pp.Word("!"), lambda _: {"explode": True})
reroll = _option(pp.one_of("r ro") + faces, lambda how, *on: {"reroll": _faces(*on), "reroll_once": how == "ro"})
counting = _option("cs" + faces, lambda _, *on: {"counting": _faces(*on)})
edge = _option(pp.one_of("adv advantage dis disadvantage"), lambda word: {"edge": word})
options = [keep, explode, reroll, counting, edge]

count_and_sides = pp.Regex(r"(?P<count>[0-9]*)d(?P<sides>[0-9]+|%|f|)", as_group_list=True)
# Each option may stand once, so there is no need to read past one more than all of them.
dice = count_and_sides + (pp.StringEnd() | pp.MatchFirst(options)[1, len(options) + 1])


@lru_cache(maxsize=1024)
def read_dice(token: str) -> Dice:
    (count, sides), *chosen = dice.parse_string("".join(token.lower().split()))
    fields: dict[str, Any] = {"count": int(count or 1), **(_NAMED_SIDES.get(sides) or {"sides": int(sides)})}
    for typed, changes in chosen:
        if "edge" in changes and "edge" in fields:
            raise SentenceError(f"'{typed}' applies to a single die, and that die has '{fields['edge']}' already.")
        if changes.keys() & fields.keys():
            raise SentenceError(f"'{typed}' is one too many: dice take one reroll, one !, one keep or drop and one cs.")
        fields |= changes
    if "edge" in fields:
        return Edged(**fields, is_loose=bool(_LOOSE_EDGE.search(token)))
    return Dice(**fields)
