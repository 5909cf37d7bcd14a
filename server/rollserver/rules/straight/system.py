"""The binding and wording of straight dice."""

from msgspec import UNSET

from rollgrammar.syntax import Dice, Faces, Number
from rollserver.errors import Refusal
from rollserver.rules.cards import Die, Figure, Row, figures
from rollserver.rules.drawing import DiceSource
from rollserver.rules.facts import Repeat, ShownRoll, Side
from rollserver.rules.lines import roll_line, verdict_of
from rollserver.rules.model import Lookup, Outcome, Part, Plan, Request
from rollserver.rules.straight import resolution
from rollserver.rules.straight.cards import rows_of
from rollserver.rules.straight.checks import check
from rollserver.rules.straight.odds import ladder_of, odds_of
from rollserver.rules.straight.resolution import StraightTerms, base_dice, constant
from rollserver.rules.system import Ladder, Odds, Rules
from rollserver.rules.terms import check_dice, format_terms, leaves
from rollserver.text.wording import MOST_DICE_SHOWN, faces

MOST_REPEATS = 50
_FACTS = frozenset({"dice", "kept", "total", "success", "working", "repeats", "stopped"})


class StraightDice(Rules[StraightTerms]):
    id = "dice"
    terms_type = StraightTerms
    takes = frozenset({"+1D"})
    shown_facts = _FACTS
    opposing_facts = _FACTS  # no sheet is read, so there is nothing to keep

    def bind(self, request: Request, lookup: Lookup) -> Plan[StraightTerms]:
        if request.against or request.difficulty:
            typed = format_terms(request.against or request.difficulty)
            advice = f"Say which way the total is tested: >= {typed}, or <= {typed}. To count dice: cs>={typed}."
            raise Refusal(f"Straight dice have no difficulty. {advice}", "syntax")
        if request.opponent:
            raise Refusal("Straight dice have no opponent. For the highest total, type: +contest <names>=<dice>")
        if request.entrants and (request.comparison or request.repeat is not None):
            raise Refusal("A contest of straight dice goes to the highest total, with no comparison or repeat.")
        expression = request.actor.subject + request.actor.modifiers
        repeat = 1 if request.repeat is None else request.repeat
        if not 1 <= repeat <= MOST_REPEATS:
            raise Refusal(f"A roll repeats from 1 to {MOST_REPEATS} times.", "limit")
        count = base_dice(expression)
        check_dice(repeat * count, lookup)
        check(expression, lookup)
        if not count:
            raise Refusal(f"'{format_terms(expression)}' holds no dice. Dice look like 3d6+2.", "syntax")
        test = self._test(request, lookup)
        label = format_terms(expression).removeprefix("+")
        if repeat > 1:
            label = f"{repeat}x {label}"
        label += f", total {test.operator} {test.value}" if test else ""
        parties = request.entrants or (request.actor,)
        parts = tuple(Part(party.who.name, label, character=party.who.id, bare_trait="dice") for party in parties)
        return Plan(StraightTerms(expression, lookup.most_dice, test, repeat, len(parties)), parts)

    @staticmethod
    def _test(request: Request, lookup: Lookup) -> Faces | None:
        if request.comparison is None:
            return None
        terms = request.comparison.terms
        if not all(isinstance(leaf, Number) for leaf in leaves(terms)):
            dice = any(isinstance(leaf, Dice) for leaf in leaves(terms))
            advice = "For dice against dice, type: +contest <names>=<dice>" if dice else "Type one, as in: 2d6 >= 7."
            raise Refusal(f"A total is compared with a number. {advice}", "syntax")
        check(terms, lookup)
        return Faces(request.comparison.operator, constant(terms))

    def resolve(self, terms: StraightTerms, dice: DiceSource) -> Outcome:
        return resolution.resolve(terms, dice)

    def odds(self, terms: StraightTerms) -> Odds:
        return odds_of(terms)

    def ladder(self, terms: StraightTerms) -> Ladder:
        return ladder_of(terms)

    def has_verdict(self, terms: StraightTerms) -> bool:
        return terms.test is not None and terms.repeat == 1

    def line(self, roll: ShownRoll) -> str:
        return roll_line(roll, self.detail)

    def detail(self, side: Side) -> str:
        if side.dice is UNSET:
            return ""
        too_many = len(side.dice) > MOST_DICE_SHOWN
        if side.repeats:
            text = "; ".join([*(_result(result, too_many) for result in side.repeats), f"in all {side.total}"])
        else:
            text = _result(side, too_many)
        if too_many:
            text = f"{faces(side.dice)} = {text}"
        return f"{text} (stopped at the dice limit)" if side.stopped else text

    def rows(self, terms: StraightTerms, index: int, side: Side, dice: list[Die]) -> list[Row]:
        return rows_of(terms, side, [die.face for die in dice])

    def figures(self, roll: ShownRoll, side: Side) -> list[Figure]:
        return figures(stopped="at the dice limit") if side.stopped else []


def _result(result: Side | Repeat, total_alone: bool) -> str:
    text = str(result.total)
    if not total_alone and result.working != f"[{text}]":
        text = f"{result.working} = {text}"
    return text if result.success is UNSET else f"{text}, {verdict_of(result.success)}"
