"""Arithmetic over dice, numbers and phrases: the part that every clause of the sentence shares."""

import re
from typing import Literal

import pyparsing as pp

from rollgrammar.dice import Edged, read_dice
from rollgrammar.elements import Chain, Links, bracketed, token
from rollgrammar.lexicon import DICE, EDGE, END, PHRASE, read_words
from rollgrammar.syntax import Factor, Measure, Node, Number, Phrase, Product, Sum, Term, Terms

_Operand = tuple[str, Node]  # a value, after the operator and signs that lead it
_SIGNS = r"[-+\s]*+"
_ATOM = (
    rf"({DICE})|([0-9]+)\s*(%|b{END})|([0-9]+){END}"
    rf"|({EDGE})(?!\s+(?!to{END}|at{END})\w)|({PHRASE})"
)


def _read_atom(atom: re.Match[str]) -> Node:
    dice, amount, unit, number, edge, phrase = atom.groups()
    if dice:
        return read_dice(dice)
    if number:
        return Number(int(number))
    if phrase:
        return Phrase(read_words(phrase))
    if edge:
        return Edged(1, 20, edge=edge)
    return Measure(int(amount), unit.upper())


def _sign(lead: str) -> Literal[1, -1]:
    return -1 if lead.count("-") % 2 else 1


def _factor(lead: str, value: Node) -> Node:
    return Sum((Term(value, -1, signed=True),)) if _sign(lead) < 0 else value


def _read_terms(links: Links) -> Terms:
    runs: list[list[_Operand]] = []
    for opening, found in links:
        lead = opening[0].lstrip().removesuffix("(")
        operand = lead, _read_atom(found) if opening.lastgroup == "atom" else Sum(found)
        if lead.startswith(("*", "/")):
            runs[-1].append(operand)
        else:
            runs.append([operand])
    return tuple([_term(run, is_first=run is runs[0]) for run in runs])


def _term(run: list[_Operand], is_first: bool) -> Term:
    lead, value = run[0]
    if len(run) == 1:
        return Term(value, _sign(lead), bool(lead))
    # A unary minus binds tighter than division, which matters once it rounds down; a subtraction binds looser.
    joint, unary = ("", lead) if is_first else (lead[0], lead[1:])
    rest = tuple(Factor("*" if lead[0] == "*" else "/", _factor(lead, value)) for lead, value in run[1:])
    return Term(Product(_factor(unary, value), rest), _sign(joint), bool(lead))


_atom, _inner = token(_ATOM), pp.Forward()
_group = bracketed(_inner)
#: Yields one result: a tuple of terms.
expression = Chain(
    "expression",
    {"group": (rf"{_SIGNS}\(", _group), "atom": (_SIGNS, _atom)},
    {"group": (rf"[-+*/]{_SIGNS}\(", _group), "atom": (rf"[-+*/]{_SIGNS}", _atom)},
    _read_terms,
)
_inner <<= expression
