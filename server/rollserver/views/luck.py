"""Results against their exact expectation, from disclosed rolls alone."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import erfc, sqrt
from typing import Any

from rollserver.errors import Refusal
from rollserver.ledger.chain import canonical
from rollserver.rules.catalog import rules_named
from rollserver.rules.model import Facts
from rollserver.rules.odds.recipes import lower_cost_limit
from rollserver.text.wording import counted
from rollserver.views.events.base import Event, untyped
from rollserver.views.odds import decimal
from rollserver.views.secrecy.disclosure import Disclosure

MOST_ROLLS = 2000
# The odds of a test are worked out only where that is quick, and the bounds do not depend on its result.
_MOST_TERMS = 300
_MOST_NANOSECONDS = 1e7  # for the odds of each
_MOST_DICE = 40
_LARGEST_DIE = 100
_MOST_SIZES = 8
# Below these the normal curve is too poor a guide to say how rare a result is.
_FEWEST_DICE = 10
_LEAST_VARIANCE = 2


class _Tally:
    def __init__(self) -> None:
        self.rolls = self.tests = self.successes = 0
        self.expected = self.variance = 0.0
        self.dice: Counter[int] = Counter()
        self.pips: Counter[int] = Counter()
        self._chances: dict[bytes, list[float]] = {}

    def add(self, disclosure: Disclosure, name: str) -> None:
        """The side of the one named, or else that of whoever they rolled for."""
        self.rolls += 1
        roll = disclosure.facts()
        index = next((index for index, side in enumerate(roll["sides"]) if side["who"] == name), 0)
        side, terms = roll["sides"][index], disclosure.known_terms()
        drawn = disclosure.dice_drawn(index)
        for sides, face in drawn:
            self.dice[sides] += 1
            self.pips[sides] += face
        has_won = roll["winner"] == side["who"] if "winner" in roll else side.get("success")
        is_small = len(drawn) <= _MOST_DICE and all(sides <= _LARGEST_DIE for sides, _ in drawn)
        if has_won is None or terms is None or not is_small:
            return
        if chances := self._chances_of(roll, terms):
            self.tests += 1
            self.successes += has_won
            self.expected += chances[index]
            self.variance += chances[index] * (1 - chances[index])

    def _chances_of(self, roll: Facts, terms: Any) -> list[float]:
        """Of each side's winning, or of the one side's success."""
        key, rules = canonical([roll["system"], terms]), rules_named(roll["system"])
        if key not in self._chances and len(self._chances) < _MOST_TERMS:
            try:
                with lower_cost_limit(_MOST_NANOSECONDS):
                    odds = rules.odds(rules.read_terms(terms))
                self._chances[key] = list(map(float, odds.wins if "winner" in roll else [odds.chances["success"]]))
            except (Refusal, KeyError):
                self._chances[key] = []
        return self._chances.get(key, [])


def _rarity(gap: float, variance: float) -> float:
    """How often fair dice stray at least this far either way, by the normal curve with a continuity correction."""
    return erfc(max(abs(gap) - 0.5, 0) / sqrt(2 * variance))


def _verdict(rarity: float | None, direction: str) -> str:
    if rarity is None:
        return "That is too few to say anything."
    if rarity >= 0.05:
        return "That is ordinary luck."
    one_in = f"about 1 time in {round(1 / rarity):,}" if rarity > 1e-6 else "less than 1 time in a million"
    return f"That is {direction}: fair dice stray this far {one_in}."


def _dice_facts(tally: _Tally, sides: int) -> Facts:
    count, mean, expected = tally.dice[sides], Fraction(tally.pips[sides], tally.dice[sides]), Fraction(sides + 1, 2)
    facts: Facts = {"sides": sides, "count": count, "mean": float(mean), "expected": float(expected)}
    if count >= _FEWEST_DICE:
        facts["rarity"] = _rarity(float((mean - expected) * count), count * (sides**2 - 1) / 12)
    verdict = _verdict(facts.get("rarity"), "high" if mean > expected else "low")
    averaged = f"{counted(count, 'die', 'dice')} averaged {decimal(mean)}"
    return facts | {"text": f"On d{sides}, {averaged}, where fair dice average {decimal(expected)}. {verdict}"}


def _test_facts(tally: _Tally) -> Facts:
    facts: Facts = {"count": tally.tests, "successes": tally.successes, "expected": tally.expected}
    if tally.variance >= _LEAST_VARIANCE:
        facts["rarity"] = _rarity(tally.successes - tally.expected, tally.variance)
    verdict = _verdict(facts.get("rarity"), "lucky" if tally.successes > tally.expected else "unlucky")
    expected = decimal(Fraction(tally.expected))
    text = (
        f"Of {counted(tally.tests, 'test')}, {tally.successes} succeeded, where the odds expect {expected}. {verdict}"
    )
    return facts | {"text": text}


def luck_event(name: str, disclosures: Iterable[Disclosure]) -> Event:
    tally = _Tally()
    for disclosure in disclosures:
        if unpicked := disclosure.before_any_reveal():
            tally.add(unpicked, name)
    sizes = sorted(sides for sides, _ in tally.dice.most_common(_MOST_SIZES) if sides > 1)
    dice = [_dice_facts(tally, sides) for sides in sizes]
    fields: Facts = {"rolls": tally.rolls, "dice": dice} | ({"who": name} if name else {})
    lines = [f"Luck of {name or 'everyone'}, from {counted(tally.rolls, 'roll')} that you may see:"]
    lines += [each["text"] for each in dice]
    if tally.tests:
        fields["tests"] = _test_facts(tally)
        lines.append(fields["tests"]["text"])
    if len(lines) == 1:
        lines.append(
            "None of them shows you its dice or its odds." if tally.rolls else "There is nothing to go on yet."
        )
    return untyped("luck", "\n".join(lines), "heading", **fields)
