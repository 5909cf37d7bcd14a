"""Reads a sentence against the sheets, under a system file. Every refusal of a roll is made here."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rollgrammar.syntax import Number, Phrase, Term, Terms, format_words
from rollserver.errors import Refusal, past_limit
from rollserver.rules.dice import endless
from rollserver.rules.facts import Notes
from rollserver.rules.files.clauses import Modifier, plain_term, read_difficulty, read_options
from rollserver.rules.files.formulas import bounded
from rollserver.rules.files.model import MOST_SIDES
from rollserver.rules.files.program import DIFF, MODIFIER, NUMBERS, RATING, FileTerms, Hand, Program
from rollserver.rules.files.rules import facts_named
from rollserver.rules.files.sheets import LINKED, Sheet, Traits
from rollserver.rules.files.spellings import as_number, off_the_ladder, with_loose_options
from rollserver.rules.model import Lookup, Part, Party, Plan, Request, Who
from rollserver.rules.terms import check_dice, format_terms, part_for, passive_part, standing_terms, total_of
from rollserver.text.wording import counted

# Any of these would give away a number that another sheet added to the roll.
_TOLD_BY_A_MODIFIER = tuple(sorted(facts_named(["dice", "target", "remarks"])))


class _Subject(NamedTuple):
    traits: Sequence[tuple[int, str]]  # each with its sign
    number: int  # that stands in for a trait
    rest: Terms  # which are modifiers

    @property
    def label(self) -> str:
        text = "".join(f"{'+' if sign > 0 else '-'}{trait}" for sign, trait in self.traits)
        if self.traits and not self.number:
            return text.removeprefix("+")
        return f"{self.number}{text}"


class Binding:
    """One request on its way to a plan."""

    def __init__(self, system_id: str, traits: Traits, program: Program, request: Request, lookup: Lookup) -> None:
        self._id = system_id
        self._file = traits.file
        self._traits = traits
        self._program = program
        self._request = with_loose_options(traits, request)
        self._lookup = lookup
        self._passive: list[Part] = []
        self._withheld: tuple[str, ...] = ()

    def plan(self) -> Plan[FileTerms]:
        request, notes = self._request, Notes()
        options, typed_options = read_options(self._id, self._file, request.options)
        if typed_options:
            notes["with"] = typed_options
        diff = read_difficulty(self._id, self._file, request, DIFF in self._program.reads)
        opponent = request.opponent and self._with_subject(request.opponent)
        if opponent and self._is_static(opponent):
            diff, opponent = self._static(opponent), None
            notes["against"] = self._passive[0].trait
        if diff is None and self._program.needs_diff:
            raise Refusal(f"A {self._id} roll needs a difficulty. Add one, as in: diff 2.", "syntax")
        sides = [self._side(party, diff, options) for party in request.entrants or [request.actor]]
        if opponent:
            sides.append(self._side(opponent, diff, {}))
        hands, parts = zip(*sides, strict=True)
        return Plan(FileTerms(hands, self._lookup.most_dice, bool(request.entrants)), (*parts, *self._passive), notes)

    def _with_subject(self, opponent: Party) -> Party:
        """An opponent rolls the roller's traits, unless others are named."""
        subject = opponent.subject or tuple(filter(self._is_own_trait, self._request.actor.subject))
        if not subject:
            example = next(iter(self._traits.names), "Strength")
            raise Refusal(f"Name the trait to roll against, as in: vs {opponent.who.name}'s {example}.", "syntax")
        return replace(opponent, subject=subject)

    def _subject(self, party: Party) -> _Subject:
        first, *others = map(plain_term, party.subject)
        first = off_the_ladder(self._traits, first if self._program.takes_extra_dice else as_number(first))
        traits = [
            (term.sign, self._traits.find(format_words(term.value.words), party.who))
            for term in (first, *filter(self._is_own_trait, others))
            if isinstance(term.value, Phrase)
        ]
        most = self._file.roll.most_traits
        if len(traits) > most:
            raise Refusal(f"A {self._id} roll takes {counted(most, 'trait')} at most.", "syntax")
        if not isinstance(first.value, Phrase | Number):
            raise Refusal(
                f"A {self._id} roll starts with a trait or a number, not '{format_terms((first,))}'.", "syntax"
            )
        number = total_of((first,)) if isinstance(first.value, Number) else 0
        return _Subject(traits, number, tuple(term for term in others if not self._is_own_trait(term)))

    def _is_own_trait(self, term: Term) -> bool:
        """In `Strength+Brawl - Nim's Defense` the last is not, so it is a modifier."""
        if not isinstance(term.value, Phrase):
            return False
        words = term.value.words
        return not any(word.possessive for word in words) or bool(self._traits.names.matches(format_words(words)))

    def _is_static(self, opponent: Party) -> bool:
        traits = self._subject(opponent).traits
        return len(traits) == 1 and self._traits.group(traits[0][1]).static

    def _static(self, opponent: Party) -> int:
        """The difficulty that an opponent's trait sets, such as their armour."""
        subject, sheet = self._subject(opponent), Sheet(self._traits, opponent.who)
        if self._request.difficulty or self._request.against:
            raise Refusal(f"{subject.label} is the difficulty. Leave out the other one.", "syntax")
        opponent = replace(opponent, modifiers=subject.rest + opponent.modifiers)
        diff = sheet.rating(subject.traits[0][1]) + total_of(opponent.modifiers)
        self._passive.append(passive_part(opponent, subject.label, sheet.reads))
        told = ["difficulty", "remarks", *self._program.reading_diff(NUMBERS)]
        if self._program.pools_read_diff():
            told.append("dice")
        self._withheld = tuple(sorted(facts_named(told)))
        return diff

    def _side(self, party: Party, diff: int | None, options: dict[str, int]) -> tuple[Hand, Part]:
        subject, sheet = self._subject(party), Sheet(self._traits, party.who)
        for _, trait in subject.traits:
            if self._traits.group(trait).static:
                raise Refusal(f"{trait} is not rolled. Others roll against it, as in: vs {party.who.name}'s {trait}.")
        rating = bounded(subject.number + sum(sign * sheet.rating(trait) for sign, trait in subject.traits))
        passive_before = len(self._passive)
        modifier = Modifier(self._id, self._program.takes_extra_dice)
        typed = [self._add(modifier, term, party.who, sheet) for term in subject.rest + party.modifiers]
        for term in standing_terms(party, subject.label):
            modifier.add(term)
        numbers = {RATING: rating, MODIFIER: bounded(modifier.number)}
        if LINKED in self._program.inputs:
            numbers[LINKED] = bounded(sum(sign * sheet.linked(trait) for sign, trait in subject.traits))
        numbers |= self._options(options, sheet, numbers)
        inputs = [(name, numbers[name] if name in numbers else sheet[name]) for name in self._program.inputs]
        hand = Hand(rating, numbers[MODIFIER], diff, tuple(each for each in inputs if each[1]), tuple(modifier.dice))

        reads_another = len(self._passive) > passive_before
        # No refusal may depend on a sheet that the asker cannot read, so such a side is cut down to the limits.
        is_own = party.who.readable or not sheet.reads
        if is_own and not reads_another and "dice" not in self._withheld:
            self._check(hand, sheet, numbers)
        part = part_for(party, subject.label, sheet.reads, " ".join(typed), self._bare_label(subject))
        withheld = {*self._withheld, *(_TOLD_BY_A_MODIFIER if reads_another else ())}
        return hand, replace(part, withheld=tuple(sorted(withheld))) if withheld else part

    @staticmethod
    def _bare_label(subject: _Subject) -> str:
        """What a hidden call shows in place of a label that holds a number."""
        return "a number" if subject.number or not subject.traits else ""

    def _add(self, modifier: Modifier, term: Term, who: Who, sheet: Sheet) -> str:
        """Adds a typed term to the modifier, and returns it as the line shows it."""
        if not isinstance(term.value, Phrase):
            return modifier.add(term)
        words, sign = term.value.words, "+" if term.sign > 0 else "-"
        if not term.signed:
            advice = f"as in: at +1, at -Nim's {next(iter(self._traits.names), 'Defense')}"
            raise Refusal(f"A modifier is a number or a trait with its sign, {advice}.", "syntax")
        owner = who
        if any(word.possessive for word in words) and not self._traits.names.exact(format_words(words)):
            owner, words = self._lookup.character(words)
        trait = self._traits.find(format_words(words), owner)
        if owner.id == who.id:
            modifier.number += term.sign * sheet.rating(trait)
            return sign + trait
        theirs = Sheet(self._traits, owner)
        modifier.number += term.sign * theirs.rating(trait)
        self._passive.append(passive_part(Party(owner, ()), trait, theirs.reads))
        return f"{sign}{owner.name}'s {trait}"

    def _options(self, typed: dict[str, int], sheet: Sheet, numbers: dict[str, int]) -> dict[str, int]:
        values = {}
        for name, option in self._file.options.items():
            if name in typed or option.default is None:
                values[name] = typed.get(name, 0)
            else:
                least, most = option.range or (0, 1)
                values[name] = min(max(sheet.work_out(option.default, numbers), least), most)
        return values

    def _check(self, hand: Hand, sheet: Sheet, numbers: dict[str, int]) -> None:
        for message, condition in self._file.refusals.items():
            if sheet.work_out(condition, numbers):
                raise Refusal(message)
        prepared = self._program.prepare(hand, self._lookup.most_dice)
        check_dice(prepared.asked_dice, self._lookup)
        if prepared.asked_sides > MOST_SIDES:
            raise Refusal(f"A die of {self._id} may have {MOST_SIDES} sides at most.", "limit")
        if max([prepared.asked_sides, *(sides for _, sides in hand.extra)]) > self._lookup.most_sides:
            raise past_limit("That is too many sides", "sides", self._lookup.most_sides)
        if forever := next(filter(None, map(endless, prepared.pools)), ""):
            raise Refusal(f"Those dice would {forever} on every face, and never stop.")
