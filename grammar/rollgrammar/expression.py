"""Arithmetic over dice, numbers and phrases: the part that every clause of the sentence shares."""

from typing import Literal

import pyparsing as pp

from rollgrammar.dice import Edged, read_dice
from rollgrammar.elements import token
from rollgrammar.lexicon import DICE, EDGE, END
from rollgrammar.phrases import phrase
from rollgrammar.syntax import Factor, Measure, Node, Number, Phrase, Product, Sum, Term, Terms

_Operand = tuple[str, Node]  # a value, after the operator and signs that lead it


def _read_terms(tokens: pp.ParseResults) -> list[Terms]:
    """Gathers the operands that `*` and `/` join into one term each."""
    runs: list[list[_Operand]] = []
    parts = list(tokens)
    for lead, value in zip(parts[::2], parts[1::2], strict=True):
        if lead.startswith(("*", "/")):
            runs[-1].append((lead, value))
        else:
            runs.append([(lead, value)])
    return [tuple([_term(run, is_first=run is runs[0]) for run in runs])]


def _term(run: list[_Operand], is_first: bool) -> Term:
    lead, value = run[0]
    if len(run) == 1:
        return Term(value, _sign(lead), bool(lead))
    # A unary minus binds tighter than division, which matters once it rounds down; a subtraction binds looser.
    joint, unary = ("", lead) if is_first else (lead[0], lead[1:])
    rest = tuple(Factor("*" if lead[0] == "*" else "/", _factor(lead, value)) for lead, value in run[1:])
    return Term(Product(_factor(unary, value), rest), _sign(joint), bool(lead))


def _factor(lead: str, value: Node) -> Node:
    return Sum((Term(value, -1, signed=True),)) if _sign(lead) < 0 else value


def _sign(lead: str) -> Literal[1, -1]:
    return -1 if lead.count("-") % 2 else 1


#: Yields one result: a tuple of terms.
expression = pp.Forward()

dice = token(DICE).set_parse_action(lambda tokens: read_dice(tokens[0]))
measure = token(rf"[0-9]+ ?(?:%|b{END})").set_parse_action(
    lambda tokens: Measure(int(tokens[0][:-1]), tokens[0][-1].upper())
)
number = token(rf"[0-9]+{END}").set_parse_action(lambda tokens: Number(int(tokens[0])))
# `adv` alone is a d20, but `Advantage Points` is a trait.
lone_edge = token(rf"{EDGE}(?! (?!to{END}|at{END})\w)").set_parse_action(lambda tokens: Edged(1, 20, edge=tokens[0]))
trait = phrase.copy().add_parse_action(lambda tokens: Phrase(tokens[0]))
brackets = ("(" + expression + ")").set_parse_action(lambda tokens: Sum(tokens[1]))
operand = dice | measure | number | lone_edge | trait | brackets

signs = token(r"[-+ ]*")
operator = token(r"[-+*/][-+ ]*")  # with the signs of the operand after it
expression <<= (signs + operand + pp.ZeroOrMore(operator + operand)).set_parse_action(_read_terms)
