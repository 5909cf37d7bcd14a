"""The `+roll` sentence: a subject, then clauses in any order."""

import re
from functools import lru_cache
from itertools import accumulate

import pyparsing as pp
from msgspec.structs import replace

from rollgrammar.dice import read_operator
from rollgrammar.edges import with_edges
from rollgrammar.elements import (
    and_,
    clause,
    comma,
    compare,
    gather,
    keyword,
    lead_in,
    parse,
    rest_of_line,
    token,
    versus,
)
from rollgrammar.errors import SentenceError, not_a_roll
from rollgrammar.expression import expression
from rollgrammar.lexicon import EDGE, END
from rollgrammar.phrases import names, phrase
from rollgrammar.shapes import once_per_shape
from rollgrammar.syntax import Citation, Comparison, Opposition, RollSentence, Terms


def _ask_for_sign(tokens: pp.ParseResults) -> None:
    typed = tokens[0][:20]
    raise SentenceError(f"A modifier needs its sign. Type: at +{typed}, or: at -{typed}.")


def _read_modifiers(expressions: pp.ParseResults) -> list[Terms]:
    return [tuple([term for terms in expressions for term in terms])]


def _read_opponents(tokens: pp.ParseResults) -> list[tuple[Opposition, ...]]:
    """Modifiers, which come in a group, belong to the opponent before them."""
    opponents: list[Opposition] = []
    for each in tokens:
        if isinstance(each, pp.ParseResults):
            opponents[-1] = replace(opponents[-1], modifiers=opponents[-1].modifiers + each[0])
        else:
            opponents.append(Opposition(each))
    return [tuple(opponents)]


at = keyword("at")
count = token("[0-9]+").set_parse_action(lambda tokens: int(tokens[0]))
word_end = token(END).leave_whitespace().suppress()

# Bandit's 3x 2d6
filler = lead_in("against", "my", "a", "an", "that")
after_possessive = token("(?<='s )|(?<=s' )").suppress()
owner = phrase + after_possessive + pp.FollowedBy(token(rf"[0-9(]|d ?[0-9%]|df{END}"))
repeat = count + token("x").suppress() + pp.FollowedBy(token("[0-9(d]"))
opening = filler[...] + pp.Opt(clause("owner", owner)) + pp.Opt(clause("repeat", repeat))

# at +1, -1d4
unsigned = token(r"(?!0+(?![\w%]))[0-9][0-9a-z%]*").set_parse_action(_ask_for_sign)
more_modifiers = and_ + pp.FollowedBy(pp.one_of("+ -")) + expression
modifiers = ((unsigned | expression) + more_modifiers[...]).set_parse_action(_read_modifiers)

# vs Nim's Dexterity (at +1) and Mick
their_modifiers = pp.Group(pp.Suppress("(") + pp.Opt(at) + modifiers + pp.Suppress(")"))
opponents = (expression + (and_ + expression | their_modifiers)[...]).set_parse_action(_read_opponents)

# against a difficulty of 8
against_a = (versus | lead_in("at", "with")) + pp.Opt(lead_in("a", "an"))
of = pp.one_of(": =").suppress() | lead_in("of")
difficulty = pp.Opt(against_a) + keyword("diff", "difficulty") + pp.Opt(of) + expression

# >= 10
comparison = (compare + expression).set_parse_action(lambda tokens: Comparison(read_operator(tokens[0]), tokens[1]))

# needing 2 successes
need = lead_in("need", "needs", "needing") + count + word_end + pp.Opt(keyword("success", "successes"))

# helped by [K7QF2M]
receipt = token(rf"\[?[a-z0-9]+{END}\]?").set_parse_action(lambda tokens: tokens[0].strip("[]").upper())
citation = (token("(?:helped|hindered)(?= )") + lead_in("by") + receipt).set_parse_action(
    lambda tokens: [(Citation(tokens[0].lower(), tokens[1]),)]
)

# with advantage
edge = pp.Opt(lead_in("with")) + token(EDGE)

any_clause = (
    clause("comparison", comparison)
    | clause("difficulty", difficulty)
    | clause("modifiers", at + modifiers)
    | clause("opposition", versus + opponents)
    | clause("recipients", keyword("to") + names)
    | clause("need", need)
    | clause("citations", citation)
    | clause("edge", edge)
)
roll = opening + clause("subject", expression) + (pp.Opt(comma) + any_clause)[...] + rest_of_line

_REPEATABLE = ("opposition", "modifiers", "recipients", "citations")
_MAY_HAVE_EDGE = re.compile("adv|dis", re.IGNORECASE)
_BRACKETED_RECEIPT = re.compile(r"(diff(?:iculty)?\s+)\[([a-z][a-z0-9]{5})\]", re.IGNORECASE)


@lru_cache(maxsize=4096)
def parse_roll(text: str, max_depth: int = 20) -> RollSentence:
    """Parses a sentence that `split_reason` has tidied. The caller bounds its length."""
    if not text:
        raise SentenceError("Roll what? Name a trait or some dice, as in: +roll 3d6.")
    if "(" in text and max(accumulate((char == "(") - (char == ")") for char in text)) > max_depth:
        raise SentenceError(f"Brackets may nest {max_depth} deep at most (limits.bracket_depth).")
    sentence, closing_edge = _read_roll(text)
    return with_edges(sentence, closing_edge) if _MAY_HAVE_EDGE.search(text) else sentence


@once_per_shape
def _read_roll(text: str) -> tuple[RollSentence, str]:
    """The sentence, and the `adv` or `dis` that stood as a clause of it."""
    clauses, rest = parse(roll, _BRACKETED_RECEIPT.sub(r"\1\2", text))
    if rest:
        raise not_a_roll(text, rest)
    fields = gather(clauses, _REPEATABLE)
    closing_edge = fields.pop("edge", "")
    return RollSentence(**fields), closing_edge
