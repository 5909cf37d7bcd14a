"""Advantage and disadvantage: which die is rolled twice, and which of the two is kept."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from rollgrammar.dice import Edged
from rollgrammar.errors import SentenceError
from rollgrammar.syntax import (
    Best,
    ComputedDice,
    Dice,
    Keep,
    Labelled,
    Node,
    Number,
    Option,
    Product,
    RollSentence,
    Step,
    Sum,
    Terms,
    walk,
)

#: Takes a dice term, and 1 if a higher result of it helps or -1 if a lower does.
_Change = Callable[[Dice, int], Dice]


_EDGES = {"adv": "advantage", "advantage": "advantage", "dis": "disadvantage", "disadvantage": "disadvantage"}


def read_edges(sentence: RollSentence) -> RollSentence:
    """For straight dice an edge is a keep. For a trait it is an option, which the rule system reads."""
    if sentence.comparison or any(_dice_in(sentence.subject)):
        return with_edges(sentence)
    options, modifiers = sentence.options, sentence.modifiers
    last = modifiers[-1].value if modifiers else None
    if isinstance(last, Edged) and last.is_loose:  # in `str at +1d4 adv` it is not the d4's
        options += (Option(last.edge),)
        modifiers = (*modifiers[:-1], replace(modifiers[-1], value=last.without_edge()))
    options = tuple([replace(each, name=_EDGES.get(each.name, each.name)) for each in options])
    return replace(with_edges(replace(sentence, modifiers=modifiers, options=())), options=options)


def with_edges(sentence: RollSentence) -> RollSentence:
    """The sentence with each `adv` and `dis` turned into a keep."""
    comparison = sentence.comparison
    direction = -1 if comparison and comparison.operator in ("<", "<=") else 1
    own = sentence.subject + sentence.modifiers
    has_dice = any(_dice_in(own))
    closing = [each for each in sentence.options if each.name in _EDGES and each.value is None]
    sentence = replace(sentence, options=tuple([each for each in sentence.options if each not in closing]))
    loose = [each.name for each in closing]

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
    return (node for node in walk(terms) if isinstance(node, Dice))


def _changed(terms: Terms, direction: int, change: _Change) -> Terms:
    return tuple([replace(term, value=_changed_node(term.value, direction * term.sign, change)) for term in terms])


def _changed_node(node: Node, direction: int, change: _Change) -> Node:
    """It visits the dice in the order that `walk` does."""
    match node:
        case Dice():
            return change(node, direction)
        case Sum(terms=terms):
            return Sum(_changed(terms, direction, change))
        case Product():
            return _changed_product(node, direction, change)
        case Best(how=how, choices=choices):
            return Best(how, tuple([_changed(terms, direction, change) for terms in choices]))
        case Labelled(value=inner, label=label):
            return Labelled(_changed_node(inner, direction, change), label)
        case Step(amount=amount, how=how):
            return Step(_changed_node(amount, direction, change), how)
        case ComputedDice():
            count, sides = _changed(node.count, direction, change), _changed(node.sides, direction, change)
            dice = change(node.dice, direction)
            if count and dice.count != node.dice.count:
                raise SentenceError(
                    "Advantage applies to a single die, not to a computed count. Keep some: (2+1)d20kh1."
                )
            return ComputedDice(dice, count, sides)
    return node


def _changed_product(node: Product, direction: int, change: _Change) -> Product:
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
