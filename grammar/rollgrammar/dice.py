"""One dice token, such as `4d6r1kh3`, as a `Dice` value."""

import re
from functools import lru_cache
from typing import Any, cast

from msgspec.structs import astuple, replace

from rollgrammar.errors import SentenceError
from rollgrammar.lexicon import COMPARE, DICE_OPTION
from rollgrammar.syntax import Dice, Faces, Keep, Operator

_HEAD = re.compile(r"([0-9]*)d([0-9]+|%|f)?")
_OPTION = re.compile(DICE_OPTION)
_PARTS = re.compile(rf"([a-z!]+)({COMPARE})?([0-9]*)")
_LOOSE_EDGE = re.compile(r"\s(?:adv|dis)", re.IGNORECASE)
_SPELLINGS = {"==": "=", "=>": ">=", "=<": "<="}
_KEEP_WORDS = {"k": "kh", "keep": "kh", "keephigh": "kh", "keeplow": "kl"}
_KEEP_WORDS |= {"drop": "dl", "drophigh": "dh", "droplow": "dl"}


class Edged(Dice, frozen=True, tag="edged"):
    """Dice that were typed with `adv` or `dis`. What that means depends on the whole sentence, so none leaves it."""

    edge: str = ""
    is_loose: bool = False  # a space came before it, so it may be meant for another die

    def without_edge(self) -> Dice:
        return Dice(*astuple(self)[: len(Dice.__struct_fields__)])


def read_operator(text: str) -> Operator:
    return cast(Operator, _SPELLINGS.get(text, text))


@lru_cache(maxsize=1024)
def read_dice(token: str) -> Dice:
    text = "".join(token.lower().split())
    head = _HEAD.match(text)
    assert head is not None
    count, sides = int(head[1] or 1), head[2]
    if sides is None:
        dice = Dice(count, 6, sides_typed=False)
    elif sides == "f":
        dice = Dice(count, 3, fate=True)
    else:
        dice = Dice(count, 100 if sides in ("%", "00") else int(sides))
    edge = ""
    for option in _OPTION.findall(text, head.end()):
        if not option.startswith(("adv", "dis")):
            dice = _with_option(dice, option)
        elif edge:
            raise SentenceError(f"'{option}' applies to a single die, and that die has '{edge}' already.")
        else:
            edge = option
    if not edge:
        return dice
    return replace(Edged(*astuple(dice)), edge=edge, is_loose=bool(_LOOSE_EDGE.search(token)))


def _with_option(dice: Dice, option: str) -> Dice:
    parts = _PARTS.fullmatch(option)
    assert parts is not None
    name, operator, number = parts.groups()
    changes: dict[str, Any]
    if name == "!":
        changes = {"explode": True}
    elif name == "cs":
        changes = {"counting": Faces(read_operator(operator or "="), int(number))}
    elif name in ("r", "ro"):
        changes = {"reroll": Faces(read_operator(operator or "="), int(number)), "reroll_once": name == "ro"}
    else:
        name = name.removesuffix("est")
        changes = {"keep": Keep(cast(Any, _KEEP_WORDS.get(name, name)), int(number or 1))}
    if getattr(dice, next(iter(changes))):
        raise SentenceError(f"'{option}' is one too many: dice take one reroll, one !, one keep or drop and one cs.")
    return replace(dice, **changes)
