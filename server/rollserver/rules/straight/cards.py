"""The rows of a card for straight dice. The record holds only their faces, so the throw is read again from those."""

import re
from collections.abc import Iterator

from rollgrammar.syntax import Dice
from rollserver.rules.cards import Die, Fate, Row
from rollserver.rules.drawing import ThrownDice
from rollserver.rules.facts import Repeat, Side
from rollserver.rules.straight.resolution import RolledDie, StraightTerms, Throw, matches

_DICE_IN_A_WORKING = re.compile(r"\[.*?\]")
_FATE_SYMBOLS = {-1: "-", 0: " ", 1: "+"}


def rows_of(terms: StraightTerms, side: Side, drawn: list[int]) -> list[Row]:
    throw = Throw(ThrownDice(drawn), terms, keeps_pools=True)
    rows = []
    results: list[Repeat] | list[Side] = side.repeats or [side]
    for result in results:
        _, working = throw.add(terms.expression)
        first, *after = _DICE_IN_A_WORKING.split(working)
        items: list[Die | str] = [first.strip()]
        for (dice, pool), text in zip(throw.pools, after, strict=True):
            items += [each for die in pool for each in _throws_of(die, dice)]
            items.append(text.strip())
        throw.pools.clear()
        rows.append(Row([item for item in items if item], result.total, result.success))
    return rows


def _throws_of(die: RolledDie, dice: Dice) -> Iterator[Die]:
    def shown(face: int, *fates: Fate) -> Die:
        return Die(face, dice.sides, fates, symbol=_FATE_SYMBOLS[face] if dice.fate else "")

    for face in die.replaced:
        yield shown(face, "rerolled")
    fates: list[Fate] = ["exploded"] if die.exploded else []
    if dice.keep:
        fates.append("dropped" if die.dropped else "kept")
    if dice.counting and not die.dropped and matches(dice.counting, die.value):
        fates.append("success")
    yield shown(die.value, *fates)
