"""Advantage and disadvantage: which die is rolled twice, and which of the two is kept."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from rollgrammar.dice import Edged
from rollgrammar.errors import SentenceError
from rollgrammar.syntax import Dice, Keep, Node, Number, Product, RollSentence, Sum, Terms

#: Takes a dice term, and 1 if a higher result of it helps or -1 if a lower does.
_Change = Callable[[Dice, int], Dice]


def with_edges(sentence: RollSentence, closing: str) -> RollSentence:
    """The sentence with each `adv` and `dis` turned into a keep. `closing` is one that stood as a clause."""
    comparison = sentence.comparison
    direction = -1 if comparison and comparison.operator in ("<", "<=") else 1
    own = sentence.subject + sentence.modifiers
    has_dice = any(_dice_in(own))
    loose = [closing] if closing else []

    def target(terms: Terms) -> Terms:
        """In `d20 >= 10+d4 adv` the edge is the roller's, and in `60 >= d100 adv` the target is the roller's die."""
        if not has_dice:
            return _settled(terms, -direction if comparison else 1, [])
        loose.extend(each.edge for each in _dice_in(terms) if isinstance(each, Edged) and _strays(each))
        return _settled(_changed(terms, 1, lambda dice, _: _bare(dice) if _strays(dice) else dice), 1, [])

    if comparison:
        sentence = replace(sentence, comparison=replace(comparison, terms=target(comparison.terms)))
    difficulty = target(sentence.difficulty)
    opposition = []
    for each in sentence.opposition:
        theirs, cut = _settled(each.terms + each.modifiers, 1, []), len(each.terms)
        opposition.append(replace(each, terms=theirs[:cut], modifiers=theirs[cut:]))
    own, cut = _settled(own, direction, loose), len(sentence.subject)
    return replace(sentence, subject=own[:cut], modifiers=own[cut:], difficulty=difficulty, opposition=(*opposition,))


def _is_main(dice: Dice) -> bool:
    return dice.sides in (20, 100)


def _strays(dice: Dice) -> bool:
    return isinstance(dice, Edged) and dice.is_loose and not _is_main(dice)


def _bare(dice: Dice) -> Dice:
    return dice.without_edge() if isinstance(dice, Edged) else dice


def _settled(terms: Terms, direction: int, loose: list[str]) -> Terms:
    """One side's terms. An edge that is not tied to a die goes to the side's only die, or its only d20 or d100."""
    found = list(_dice_in(terms))
    main = [place for place, dice in enumerate(found) if _is_main(dice)]
    edged = {place: dice for place, dice in enumerate(found) if isinstance(dice, Edged)}
    edges, loose = {}, list(loose)
    for place, dice in edged.items():
        closes = place == len(found) - 1 and len(edged) == 1
        if dice.is_loose and (closes or (main and not _is_main(dice))):
            loose.append(dice.edge)
        else:
            edges[place] = dice.edge
    for edge in loose:
        if not found:
            raise SentenceError(f"'{edge}' needs a die to apply to, as in 1d20+5 {edge}.")
        if len(found) > 1 and len(main) != 1:
            raise SentenceError(f"Which die has '{edge}'? Join it to that die, as in 1d8{edge[:3].lower()}+1d6.")
        place = main[0] if main else 0
        if place in edges:
            raise SentenceError(f"'{edge}' applies to a single die, and that die has '{edges[place]}' already.")
        edges[place] = edge
    in_order = (edges.get(place) for place in range(len(found)))
    return _changed(terms, direction, lambda dice, helps: _rolled_twice(_bare(dice), next(in_order), helps))


def _rolled_twice(dice: Dice, edge: str | None, direction: int) -> Dice:
    if edge is None:
        return dice
    if dice.counting and dice.counting.operator in ("<", "<="):
        direction = -direction
    keep = Keep("kh" if edge.lower().startswith("adv") == (direction > 0) else "kl", 1)
    if dice.count != 1 or dice.keep:
        advice = f"For more, keep some: 3d20{keep.how}1."
        raise SentenceError(f"'{edge}' applies to a single die, as in 1d20 {edge}. {advice}")
    return replace(dice, count=2, keep=keep)


def _dice_in(terms: Terms) -> Iterator[Dice]:
    for term in terms:
        yield from _dice_of(term.value)


def _dice_of(node: Node) -> Iterator[Dice]:
    if isinstance(node, Dice):
        yield node
    elif isinstance(node, Sum):
        yield from _dice_in(node.terms)
    elif isinstance(node, Product):
        for each in (node.first, *(factor.value for factor in node.rest)):
            yield from _dice_of(each)


def _changed(terms: Terms, direction: int, change: _Change) -> Terms:
    return tuple([replace(term, value=_changed_node(term.value, direction * term.sign, change)) for term in terms])


def _changed_node(node: Node, direction: int, change: _Change) -> Node:
    if isinstance(node, Dice):
        return change(node, direction)
    if isinstance(node, Sum):
        return Sum(_changed(node.terms, direction, change))
    if not isinstance(node, Product):
        return node
    if sum(map(_is_negative, (node.first, *(factor.value for factor in node.rest)))) % 2:
        direction = -direction

    def factor(value: Node, divides: bool) -> Node:
        # A factor's own sign is counted as its terms are visited.
        return _changed_node(value, -direction if divides != _is_negative(value) else direction, change)

    first = factor(node.first, False)
    return Product(first, tuple([replace(each, value=factor(each.value, each.operator == "/")) for each in node.rest]))


def _is_negative(node: Node) -> bool:
    if not isinstance(node, Sum):
        return False
    numbers = [term.sign * term.value.value for term in node.terms if isinstance(term.value, Number)]
    return sum(numbers) < 0 if len(numbers) == len(node.terms) else all(term.sign < 0 for term in node.terms)
