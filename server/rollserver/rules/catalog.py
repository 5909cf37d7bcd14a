"""The list of rule systems, and the choice among them for one roll."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from rollconfig import SettingsError, load_settings, validate
from rollconfig.validation import near_match
from rollgrammar.edges import with_edges
from rollgrammar.syntax import Dice, Phrase, RollSentence, Term, Terms
from rollserver.errors import Refusal
from rollserver.rules.argo import Argo
from rollserver.rules.chronicle import Chronicle
from rollserver.rules.clauses import clauses_of
from rollserver.rules.d100 import D100
from rollserver.rules.model import Who
from rollserver.rules.pool import Pool
from rollserver.rules.steps import with_signed_steps
from rollserver.rules.straight import StraightDice
from rollserver.rules.system import Rules, System
from rollserver.rules.terms import leaves, words_of
from rollserver.text.vocabulary import Vocabulary, shortened
from rollserver.text.wording import listed

SYSTEMS: list[type[System[Any]]] = [Argo, Pool, Chronicle, D100]

STRAIGHT = StraightDice()
_PERCENTILES = Term(Dice(1, 100))


@cache
def _default_settings() -> Mapping[str, Any]:
    return load_settings().systems


@cache
def _built_in(system_id: str) -> Rules[Any]:
    if system_id == STRAIGHT.id:
        return STRAIGHT
    for system in SYSTEMS:
        if system.id == system_id:
            return system(validate(_default_settings().get(system_id, {}), system.config_type))
    raise Refusal(f"This release has no system '{system_id}'.", "not_found")


def rules_named(system_id: str, definition: str = "") -> Rules[Any]:
    """The rules of a stored roll, which no setting or file changes. `definition` is the record's `rules`."""
    return _built_in(system_id)


class Catalog:
    """The systems of one game, with its house rules and trait lists."""

    def __init__(self, systems: Mapping[str, System[Any]]) -> None:
        self.systems = dict(systems)
        self.switches = frozenset({STRAIGHT.id, *systems}).union(*(each.switches for each in systems.values()))

    @classmethod
    def from_settings(cls, tables: Mapping[str, Mapping[str, Any]]) -> "Catalog":
        ids = [system.id for system in SYSTEMS]
        for name in tables:
            if name not in ids:
                raise SettingsError(f"There is no setting systems.{name}.{near_match(name, ids)}")
        keys = [f"systems.{name}.{key}" for name, table in tables.items() for key in table]
        return cls(
            {
                system.id: system(
                    validate(
                        tables.get(system.id, {}),
                        system.config_type,
                        f"systems.{system.id}",
                        [key for key in keys if not key.startswith(f"systems.{system.id}.")],
                    )
                )
                for system in SYSTEMS
            }
        )

    def find(self, typed: str) -> System[Any]:
        return self.systems[Vocabulary("system", self.systems, see=f"Choose {listed(self.systems, 'or')}.").find(typed)]

    def named(self, switches: Iterable[str], otherwise: str) -> System[Any]:
        """The system that a switch names, or else the room's."""
        chosen = sorted(self.systems.keys() & switches)
        if len(chosen) > 1:
            raise Refusal(f"Choose one system, not {listed(chosen)}.", "syntax")
        return self.systems[chosen[0] if chosen else otherwise]

    def choose(
        self, system: System[Any], sentence: RollSentence, switches: frozenset[str]
    ) -> tuple[Rules[Any], RollSentence]:
        """Straight dice or the system, whichever the subject belongs to, and the sentence with percentiles as dice."""
        forced = STRAIGHT.id in switches
        if _is_percentiles(sentence, system, forced):
            sentence = replace(sentence, subject=(_PERCENTILES, *sentence.subject[1:]))
        is_dice = _holds_dice(sentence.subject)
        dice_only = sentence.comparison or sentence.repeat is not None
        if forced or (is_dice and (dice_only or not system.claims(sentence.subject))):
            sentence = with_signed_steps(sentence, STRAIGHT.plus_is_harder)
            if sentence.options:
                sentence = with_edges(sentence)  # the only die may be a modifier
            self._check_dice_clauses(system, sentence, switches)
            self._refuse_options("straight dice", sentence)
            return STRAIGHT, sentence
        sentence = with_signed_steps(sentence, system.plus_is_harder)
        if not system.options:
            self._refuse_options(system.id, sentence)
        if dice_only:
            advice = "A trait is rolled vs an opponent or difficulty, and to players."
            raise Refusal(f"Only straight dice repeat or take a comparison, as in: 3x 2d6 >= 7. {advice}", "syntax")
        for clause, typed in clauses_of(sentence, switches):
            self.check_clause(system, clause, typed)
        return system, sentence

    def check_clause(self, rules: Rules[Any], clause: str, typed: str) -> None:
        """Refuses a clause of another system, pointing to the switch that would take it."""
        if clause in rules.takes:
            return
        if takers := [f"+roll/{each.id}" for each in self.systems.values() if clause in each.takes]:
            here = "straight dice" if rules is STRAIGHT else rules.id
            step = clause.partition(" ")[2]
            own = [other for other in (f"at {step}", f"vs {step}") if other in rules.takes]
            if isinstance(rules, System) and "+" in typed and rules.knows(slashed := _slashed(typed), Who("")):
                own.append(slashed)
            advice = f" Here, type: {own[0]}" if own else ""
            raise Refusal(
                f"'{typed}' is not used in {here}. That form is for {listed(takers, 'or')}.{advice}", "syntax"
            )

    def _refuse_options(self, here: str, sentence: RollSentence) -> None:
        if not sentence.options:
            return
        name = sentence.options[0].name
        systems = self.systems.values()
        takers = [f"+roll/{each.id}" for each in systems if any(option.startswith(name) for option in each.options)]
        advice = f"That form is for {listed(takers, 'or')}." if takers else "A reason goes after #."
        raise Refusal(f"'with {shortened(name)}' is not used in {here}. {advice}", "syntax")

    def _check_dice_clauses(self, system: System[Any], sentence: RollSentence, switches: frozenset[str]) -> None:
        for clause, typed in clauses_of(sentence, switches):
            if clause in system.takes and clause not in STRAIGHT.takes:
                advice = f"A {system.id} test reads like: {system.examples[-1]}"
                raise Refusal(f"That reads as straight dice, which take no '{typed}'. {advice}", "syntax")
            self.check_clause(STRAIGHT, clause, typed)


def _holds_dice(subject: Terms) -> bool:
    """After a trait, `+1D` is a modifier, while `+1d6` is a die."""
    after_trait = isinstance(subject[0].value, Phrase)
    return any(isinstance(leaf, Dice) and (leaf.sides_typed or not after_trait) for leaf in leaves(subject))


def _slashed(typed: str) -> str:
    return "/".join(part.strip() for part in typed.split("+"))


def _is_percentiles(sentence: RollSentence, system: System[Any], forced: bool) -> bool:
    first, *rest = sentence.subject
    typed = (words_of(first) or "").lower()
    if not typed or first.signed or not "percentiles".startswith(typed):
        return False
    if any(isinstance(term.value, Phrase) for term in rest):
        return False
    return forced or system.percentiles_beat_traits or len(typed) < 3 or not system.traits.matches(typed)
