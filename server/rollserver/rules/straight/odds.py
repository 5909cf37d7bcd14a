"""The exact chances of a dice expression."""

from bisect import bisect_left
from fractions import Fraction
from functools import partial
from itertools import accumulate
from operator import add, floordiv, mul, sub

from msgspec.structs import replace

from rollgrammar.syntax import Dice, Node, Number, Product, Sum, Term, Terms
from rollserver.errors import Refusal
from rollserver.rules.odds import (
    Die,
    Recipe,
    Run,
    add_dice,
    best_of,
    combined,
    constant,
    hold_contest,
    pass_or_fail,
    sum_of,
    worked_out,
)
from rollserver.rules.odds.recipes import MOST_OUTCOMES
from rollserver.rules.straight.explosions import can_explode, exploding
from rollserver.rules.straight.faces import chance_of_stopping, settled, worth
from rollserver.rules.straight.resolution import StraightTerms, keeps_highest, kept_count, matches, spare_dice
from rollserver.rules.system import Ladder, Odds
from rollserver.rules.terms import leaves

REMAINDER = 1e-9
#: The odds are those of dice that the limit never stops, so they are refused where it has more than this chance to.
NEGLIGIBLE = 1e-12
_RUNGS = 12


class _Reader:
    """Turns an expression into a recipe."""

    def __init__(self, terms: StraightTerms) -> None:
        pools = [leaf for leaf in leaves(terms.expression) if isinstance(leaf, Dice)]
        self._spare = spare_dice(terms)
        if terms.entrants * chance_of_stopping(pools, terms.repeat, self._spare) > NEGLIGIBLE:
            raise Refusal(
                f"Rerolls or explosions could stop at the limit of {terms.most_dice:,} dice (limits.dice), "
                "which would change the odds. Try fewer dice, or reroll fewer faces.",
                "limit",
            )
        # Half is held back for the rounding of the estimate.
        self._remainder = REMAINDER / 2 / terms.entrants / max(sum(dice.explode for dice in pools), 1)

    def add(self, terms: Terms) -> Recipe:
        total = None
        for term in terms:
            node = term.value
            if total is None and term.sign > 0:
                total = self._read(node)
            elif isinstance(node, Dice) and not node.keep and not node.explode:
                total = add_dice(total or constant(0), _signed(node, term.sign), node.count)
            else:
                total = combined(total or constant(0), add if term.sign > 0 else sub, self._read(node))
        return total or constant(0)

    def _read(self, node: Node) -> Recipe:
        if isinstance(node, Dice):
            return self._pool(node)
        if isinstance(node, Number):
            return constant(node.value)
        if isinstance(node, Sum):
            return self.add(node.terms)
        assert isinstance(node, Product)
        value = self._read(node.first)
        for factor in node.rest:
            value = combined(value, mul if factor.operator == "*" else floordiv, self._read(factor.value))
        return value

    def _pool(self, dice: Dice) -> Recipe:
        if can_explode(dice):
            return exploding(dice, self._spare, self._remainder)
        die = worth(settled(dice), dice.counting)
        if dice.keep is None:
            return sum_of(die, dice.count)
        return best_of(die, dice.count, kept_count(dice.keep, dice.count), keeps_highest(dice.keep))


def _signed(dice: Dice, sign: int) -> Die:
    die = worth(settled(dice), dice.counting)
    return die if sign > 0 else tuple(Run(-high, -low, weight) for low, high, weight in die)


def odds_of(terms: StraightTerms) -> Odds:
    reader = _Reader(terms)
    if terms.entrants > 1:
        return _contest(reader.add(terms.expression), terms.entrants)
    if terms.test and (die := _one_vast_die(terms.expression)):
        passes = worked_out(reader.add((Term(replace(die, counting=terms.test)),)))
        return _tested(terms, passes.chance(bool), {}, Fraction(1))
    totals = worked_out(reader.add(terms.expression))
    if terms.test is None:
        return Odds(distribution=totals.fractions(), remainder=1 - totals.covered)
    return _tested(terms, totals.chance(partial(matches, terms.test)), totals.fractions(), totals.covered)


def _one_vast_die(expression: Terms) -> Dice | None:
    """A lone die with too many faces to list, which can still be tested."""
    match expression:
        case [Term(value=Dice(count=1, explode=False, counting=None) as die, sign=1)] if die.sides > MOST_OUTCOMES:
            return die
    return None


def _tested(terms: StraightTerms, success: Fraction, distribution: dict[int, Fraction], covered: Fraction) -> Odds:
    progress = pass_or_fail(success, covered) if terms.repeat == 1 else {}
    return Odds({"success": success}, distribution, remainder=1 - covered, progress=progress)


def _contest(recipe: Recipe, entrants: int) -> Odds:
    contest = hold_contest([0] * entrants, lambda _: recipe, lambda _, total: total)
    # One remainder serves both lists, so the totals too leave out the throws where a rival's chain was cut off.
    totals = contest.first.thinned(contest.covered / contest.first.covered)
    return Odds(contest.chances({}), totals.fractions(), wins=contest.wins, remainder=1 - contest.covered)


def ladder_of(terms: StraightTerms) -> Ladder:
    if terms.entrants > 1:
        raise Refusal("A contest has no ladder. Ask for one entrant's roll.")
    weights = worked_out(_Reader(terms).add(terms.expression))
    rungs = totals = sorted(weights.ways)
    below = [0, *accumulate(weights.ways[total] for total in totals)]
    if len(totals) > _RUNGS + 1:
        # Evenly spaced over all but the outer hundredths, where no fair difficulty lies.
        low, high = (totals[bisect_left(below, -(-below[-1] * share // 100)) - 1] for share in (1, 99))
        step = max(-((low - high) // _RUNGS), 1)
        rungs = sorted({totals[bisect_left(totals, value)] for value in range(low, high + 1, step)})
    # Counted from below, since what an explosion leaves out nearly always lies above.
    return [(f"{rung} or more", 1 - Fraction(below[bisect_left(totals, rung)], weights.out_of)) for rung in rungs]
