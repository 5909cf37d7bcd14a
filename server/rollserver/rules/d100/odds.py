"""The exact chances of a d100 roll."""

from collections.abc import Mapping
from fractions import Fraction

from rollserver.errors import Refusal
from rollserver.rules.d100.resolution import HIGHEST_CHANCE, LOWEST_CHANCE, D100Terms, contest_score, held, judge
from rollserver.rules.model import Facts
from rollserver.rules.odds import Weights, fair_die, hold_contest, pass_or_fail, sum_of
from rollserver.rules.system import Ladder, Odds

_FACES = sum_of(fair_die(100), 1)
_RESULTS: dict[str, Facts] = {
    "success": {"success": True},
    "critical success": {"success": True, "critical": True},
    "critical failure": {"success": False, "critical": True},
}
_ANSWERS: dict[str, Facts] = {answer: {"outcome": answer} for answer in ("yes", "yes, but", "no, but", "no")}


def odds_of(terms: D100Terms) -> Odds:
    faces = _FACES.make()
    judged = {face: judge(face, terms.targets[0], terms) for face in faces.ways}
    chances = faces.chances(judged.__getitem__, _RESULTS if terms.difficulty is None else _RESULTS | _ANSWERS)
    wins: tuple[Fraction, ...] = ()
    if len(terms.targets) > 1:
        contest = hold_contest(
            terms.targets, lambda _: _FACES, lambda target, face: contest_score(judge(face, target, terms))
        )
        chances, wins = contest.chances(chances), contest.wins
    totals = faces.mapped(lambda face: judged[face]["total"])
    return Odds(chances, totals.fractions(), wins=wins, progress=pass_or_fail(chances["success"]))


def ladder_of(terms: D100Terms, modifiers: Mapping[str, int]) -> Ladder:
    if len(terms.targets) > 1:
        raise Refusal("A contest has no ladder. Ask for one entrant's roll.")
    (target,) = terms.targets
    if target in (LOWEST_CHANCE, HIGHEST_CHANCE):
        # The terms do not say how far past the bound the chance was, and every step depends on that.
        raise Refusal(f"That chance is held at {target}%. A ladder starts from one of 2% to 98%: move it with at.")
    faces = _FACES.make()
    return [(f"{name} ({step:+})", _success(faces, held(target + step), terms)) for name, step in modifiers.items()]


def _success(faces: Weights, target: int, terms: D100Terms) -> Fraction:
    return faces.chance(lambda face: judge(face, target, terms)["success"])
