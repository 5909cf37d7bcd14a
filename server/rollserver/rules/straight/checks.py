"""Refuses a dice expression that cannot be rolled, before any die is drawn."""

from rollgrammar.syntax import Dice, Node, Number, Product, Sum, Terms
from rollserver.errors import Refusal, past_limit
from rollserver.rules.model import Lookup
from rollserver.rules.straight.resolution import kept_count, matches
from rollserver.rules.terms import format_dice, format_node

Span = tuple[int, int]


def check(terms: Terms, lookup: Lookup) -> Span:
    """Returns bounds that the total cannot leave."""
    least = most = 0
    for term in terms:
        low, high = _span(term.value, lookup)
        least, most = (least + low, most + high) if term.sign > 0 else (least - high, most - low)
    return least, most


def _span(node: Node, lookup: Lookup) -> Span:
    match node:
        case Number(value=value):
            return value, value
        case Dice():
            _check_dice(node, lookup)
            return _dice_span(node, lookup.most_dice)
        case Sum(terms=terms):
            return check(terms, lookup)
        case Product():
            return _product_span(node, lookup)
    raise Refusal(f"Dice add up with numbers, not with '{format_node(node)}'. A label goes after #.", "syntax")


def _product_span(product: Product, lookup: Lookup) -> Span:
    span = _span(product.first, lookup)
    for factor in product.rest:
        other = _span(factor.value, lookup)
        if factor.operator == "/" and other[0] <= 0 <= other[1]:
            if other[0] == other[1]:
                raise Refusal("That is a division by zero.")
            raise Refusal(f"That could be a division by zero, since {format_node(factor.value)} could come to 0.")
        corners = [a * b if factor.operator == "*" else a // b for a in span for b in other]
        span = min(corners), max(corners)
    return span


def _faces(dice: Dice) -> Span:
    return (-1, 1) if dice.fate else (1, dice.sides)


def _dice_span(dice: Dice, most_dice: int) -> Span:
    counts = [dice.count, most_dice if dice.explode else dice.count]
    if dice.keep:
        counts = [kept_count(dice.keep, count) for count in counts]
    corners = [count * face for count in counts for face in ((0, 1) if dice.counting else _faces(dice))]
    return min(corners), max(corners)


def _check_dice(dice: Dice, lookup: Lookup) -> None:
    is_clamped = dice.least is not None or dice.most is not None
    if dice.explode_on or dice.explode_once or dice.compound or dice.failing or is_clamped:
        raise Refusal(f"{format_dice(dice)} cannot be rolled here.", "syntax")
    if dice.count < 1 or dice.sides < 1:
        raise Refusal(f"{format_dice(dice)} rolls nothing. Dice need a count and sides of 1 or more, as in 1d6.")
    if dice.sides > lookup.most_sides:
        raise past_limit("That is too many sides", "sides", lookup.most_sides)
    if dice.explode and dice.fate:
        raise Refusal("Fate dice do not explode. Type it without the !.")
    lowest, highest = _faces(dice)
    reroll = None if dice.reroll_once else dice.reroll
    # A comparison matches one run of faces, so its ends settle whether it matches them all.
    if reroll and matches(reroll, lowest) and matches(reroll, highest):
        raise Refusal(f"{format_dice(dice)} would reroll every face for ever. To reroll once, type ro.")
    if dice.explode and (highest == 1 or (reroll and matches(reroll, lowest) and matches(reroll, highest - 1))):
        raise Refusal(f"{format_dice(dice)} would explode for ever.")
    if dice.keep and not dice.explode and not kept_count(dice.keep, dice.count):
        raise Refusal(f"{format_dice(dice)} keeps no dice.")
