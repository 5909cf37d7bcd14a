"""Rolls a dice expression, and writes down how it was read.

Terms are rolled from left to right. Within one term all its dice are drawn first; then the rerolls, in rounds; then the
explosions, in rounds, each a new die that may itself be rerolled. Keeping and counting come last.
"""

import operator
from collections.abc import Callable

from msgspec import UNSET, Struct

from rollgrammar.syntax import Dice, Faces, Keep, Node, Number, Operator, Product, Sum, Terms
from rollserver.rules.drawing import DiceSource, ThrownDice
from rollserver.rules.facts import Repeat, SideFacts
from rollserver.rules.model import Outcome
from rollserver.rules.terms import leaves, ranked

COMPARISONS: dict[Operator, Callable[[int, int], bool]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class StraightTerms(Struct, frozen=True, omit_defaults=True):
    expression: Terms
    most_dice: int
    test: Faces | None = None  # of the total
    repeat: int = 1
    entrants: int = 1


def matches(faces: Faces, value: int) -> bool:
    return COMPARISONS[faces.operator](value, faces.value)


def kept_count(keep: Keep, rolled: int) -> int:
    return min(keep.count, rolled) if keep.how in ("kh", "kl") else max(rolled - keep.count, 0)


def keeps_highest(keep: Keep) -> bool:
    return keep.how in ("kh", "dl")


def base_dice(expression: Terms) -> int:
    return sum(leaf.count for leaf in leaves(expression) if isinstance(leaf, Dice))


def spare_dice(terms: StraightTerms) -> int:
    return terms.most_dice - terms.repeat * base_dice(terms.expression)


class RolledDie:
    __slots__ = ("dropped", "exploded", "replaced", "value")

    def __init__(self, value: int) -> None:
        self.value = value
        self.replaced: list[int] = []
        self.exploded = self.dropped = False

    def format(self, counting: Faces | None) -> str:
        text = "".join(f"{value}r" for value in self.replaced) + str(self.value)
        if self.exploded:
            text += "!"
        if self.dropped:
            return f"({text})"
        return f"{text}*" if counting and matches(counting, self.value) else text


class Throw:
    """One side's dice."""

    __slots__ = ("_keeps_pools", "_source", "_spare", "_terms", "drawn", "kept", "pools", "stopped")

    def __init__(self, source: DiceSource, terms: StraightTerms, keeps_pools: bool = False) -> None:
        self._source = source
        self._keeps_pools = keeps_pools
        self.pools: list[tuple[Dice, list[RolledDie]]] = []  # for a card
        self._terms = terms
        self._spare: int | None = None  # what the limit leaves for rerolls and explosions, once any are wanted
        self.drawn: list[int] = []
        self.kept: list[int] = []
        self.stopped = False

    def add(self, terms: Terms) -> tuple[int, str]:
        total, working = 0, ""
        for term in terms:
            value, text = self._evaluate(term.value)
            total += term.sign * value
            if working:
                working += f" - {text}" if term.sign < 0 else f" + {text}"
            else:
                working = f"-{text}" if term.sign < 0 else text
        return total, working

    def _evaluate(self, node: Node) -> tuple[int, str]:
        if isinstance(node, Dice):
            return self._roll(node)
        if isinstance(node, Number):
            return node.value, str(node.value)
        if isinstance(node, Sum):
            value, text = self.add(node.terms)
            return value, f"({text})"
        assert isinstance(node, Product)
        value, text = self._evaluate(node.first)
        for factor in node.rest:
            operand, operand_text = self._evaluate(factor.value)
            value = value * operand if factor.operator == "*" else value // operand
            text += f" {factor.operator} {operand_text}"
        return value, text

    def _roll(self, dice: Dice) -> tuple[int, str]:
        if dice.is_plain and not self._keeps_pools:
            values = self._draw(dice, dice.count)
            self.kept += values
            return sum(values), str(values)
        pool = latest = self._settled(dice, dice.count)
        while dice.explode and (bursting := self._afford([die for die in latest if die.value == dice.sides])):
            for die in bursting:
                die.exploded = True
            latest = self._settled(dice, len(bursting))
            pool = pool + latest
        if dice.keep:
            best_first = sorted(pool, key=lambda die: die.value, reverse=keeps_highest(dice.keep))
            for die in best_first[kept_count(dice.keep, len(pool)) :]:
                die.dropped = True
        if self._keeps_pools:
            self.pools.append((dice, pool))
        values = [die.value for die in pool if not die.dropped]
        self.kept += values
        total = sum(matches(dice.counting, value) for value in values) if dice.counting else sum(values)
        return total, f"[{', '.join(die.format(dice.counting) for die in pool)}]"

    def _settled(self, dice: Dice, count: int) -> list[RolledDie]:
        """That many dice, after their rerolls."""
        pool = unsettled = [RolledDie(value) for value in self._draw(dice, count)]
        while dice.reroll and (unsettled := self._afford([d for d in unsettled if matches(dice.reroll, d.value)])):
            for die, value in zip(unsettled, self._draw(dice, len(unsettled)), strict=True):
                die.replaced.append(die.value)
                die.value = value
            if dice.reroll_once:
                break
        return pool

    def _afford(self, wanted: list[RolledDie]) -> list[RolledDie]:
        if self._spare is None:
            self._spare = spare_dice(self._terms)
        afforded = wanted[: self._spare]
        self._spare -= len(afforded)
        self.stopped |= len(afforded) < len(wanted)
        return afforded

    def _draw(self, dice: Dice, count: int) -> list[int]:
        values = self._source.draw(count, dice.sides)
        if dice.fate:
            values = [value - 2 for value in values]
        self.drawn += values
        return values


def constant(terms: Terms) -> int:
    """The value of terms that hold no dice."""
    return Throw(ThrownDice(()), StraightTerms(terms, 0)).add(terms)[0]


def _roll_side(terms: StraightTerms, source: DiceSource) -> SideFacts:
    throw = Throw(source, terms)
    results = []
    for _ in range(terms.repeat):
        total, working = throw.add(terms.expression)
        results.append(Repeat(total, working, matches(terms.test, total) if terms.test else UNSET))
    kept = throw.kept if len(throw.kept) < len(throw.drawn) else UNSET
    stopped = throw.stopped or UNSET
    if terms.repeat > 1:
        total = sum(each.total for each in results)
        return SideFacts(dice=throw.drawn, kept=kept, stopped=stopped, total=total, repeats=results)
    (only,) = results
    return SideFacts(
        dice=throw.drawn, kept=kept, stopped=stopped, total=only.total, working=only.working, success=only.success
    )


def resolve(terms: StraightTerms, source: DiceSource) -> Outcome:
    if terms.entrants == 1:
        return Outcome([_roll_side(terms, source)])
    sides = [_roll_side(terms, source) for _ in range(terms.entrants)]
    return ranked(sides, [side.total or 0 for side in sides])
