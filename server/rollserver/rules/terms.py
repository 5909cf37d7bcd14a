"""Reading and formatting the terms of a sentence: the chores that every system's `bind` shares."""

from collections.abc import Iterator, Mapping, Sequence

from rollgrammar import parse_roll
from rollgrammar.syntax import Dice, Faces, Measure, Node, Number, Phrase, Product, Sum, Term, Terms, format_words
from rollserver.errors import Refusal, past_limit
from rollserver.rules.facts import SideFacts
from rollserver.rules.model import Lookup, Outcome, Part, Party
from rollserver.text.vocabulary import Vocabulary

LARGEST_MODIFIER = 1_000_000


def format_terms(terms: Terms, joint: str = "") -> str:
    """The terms as they would be typed. `joint` goes between them."""
    text = ""
    for term in terms:
        if text:
            text += joint if term.signed else " "
        text += ("-" if term.sign < 0 else "+" if term.signed else "") + format_node(term.value)
    return text


def format_node(node: Node) -> str:
    match node:
        case Number(value=value):
            return str(value)
        case Dice():
            return format_dice(node)
        case Phrase(words=words):
            return format_words(words)
        case Measure(value=value, unit=unit):
            return f"{value}{unit}"
        case Sum(terms=terms):
            return f"({format_terms(terms)})"
        case Product(first=first, rest=rest):
            return format_node(first) + "".join(factor.operator + format_node(factor.value) for factor in rest)


def format_dice(dice: Dice) -> str:
    text = f"{dice.count}d{'F' if dice.fate else dice.sides}"
    if dice.reroll:
        text += ("ro" if dice.reroll_once else "r") + _format_faces(dice.reroll).removeprefix("=")
    if dice.explode:
        text += "!"
    if dice.keep:
        text += f"{dice.keep.how}{dice.keep.count}"
    if dice.counting:
        text += "cs" + _format_faces(dice.counting)
    return text


def _format_faces(faces: Faces) -> str:
    return f"{faces.operator}{faces.value}"


def leaves(terms: Terms) -> Iterator[Node]:
    for term in terms:
        yield from _leaves(term.value)


def _leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, Sum):
        yield from leaves(node.terms)
    elif isinstance(node, Product):
        yield from _leaves(node.first)
        for factor in node.rest:
            yield from _leaves(factor.value)
    else:
        yield node


def words_of(term: Term) -> str | None:
    """The term's text, if it is a phrase."""
    return format_words(term.value.words) if isinstance(term.value, Phrase) else None


def number_of(term: Term) -> int:
    """The signed value of a term that must be a plain number."""
    if not isinstance(term.value, Number):
        raise Refusal(f"I expected a number such as +2 or -1, not '{format_terms((term,))}'.", "syntax")
    if term.value.value > LARGEST_MODIFIER:
        raise Refusal(f"A number in a test may be {LARGEST_MODIFIER:,} at most.", "limit")
    return term.sign * term.value.value


def total_of(terms: Terms, ladder: Mapping[str, int] | None = None, what: str = "") -> int:
    """The sum of numbers and of named steps such as `hard`."""
    total = 0
    for term in terms:
        name = words_of(term)
        if ladder and name is not None:
            if term.signed:
                raise Refusal(f"'{name}' carries its own sign. Type it without one.", "syntax")
            total += ladder[Vocabulary(what, ladder, see=f"Use a number or: {', '.join(ladder)}.").find(name)]
        else:
            total += number_of(term)
    return total


def standing_terms(party: Party) -> Terms:
    return tuple(term for each in party.who.standing for term in parse_roll(f"1 at {each.modifier}").modifiers)


def part_for(party: Party, trait: str, reads: dict[str, int], modifiers: str, bare_trait: str = "") -> Part:
    """The part of a side that rolls."""
    who = party.who
    return Part(
        who.name, trait, "opposes" if party.opposes else "acts", who.id, modifiers, who.standing, reads, (), bare_trait
    )


def passive_part(party: Party, trait: str, reads: dict[str, int]) -> Part:
    return Part(party.who.name, trait, "passive", party.who.id, format_terms(party.modifiers, " "), reads=reads)


def check_dice(count: int, lookup: Lookup) -> None:
    if count > lookup.most_dice:
        raise past_limit("That is too many dice", "dice", lookup.most_dice)


def ranked(sides: list[SideFacts], scores: Sequence[int | None], is_contest: bool = True) -> Outcome:
    """The outcome where the highest score wins, equal scores tie, and None has failed."""
    steps = sorted({score for score in scores if score is not None}, reverse=True)
    places = [[index for index, score in enumerate(scores) if score == step] for step in [*steps, None]]
    winner = places[0][0] if steps and len(places[0]) == 1 else None
    return Outcome(sides, winner, [place for place in places if place] if is_contest else [], not steps)
