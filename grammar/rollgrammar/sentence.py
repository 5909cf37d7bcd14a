"""The `+roll` sentence: a subject, then clauses in any order."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import Any

import pyparsing as pp

from rollgrammar.dice import read_operator
from rollgrammar.edges import with_edges
from rollgrammar.elements import Branches, Chain, Links, bracketed, rest_of_line, token
from rollgrammar.errors import SentenceError, not_a_roll, not_understood
from rollgrammar.expression import expression
from rollgrammar.lexicon import COMPARE, EDGE, END, PHRASE, VERSUS, read_words
from rollgrammar.syntax import Citation, Comparison, Opposition, RollSentence, Terms, Words


def _joined(links: Links) -> Terms:
    return tuple([term for _, terms in links for term in terms])


def _ask_for_sign(number: re.Match[str]) -> None:
    typed = number[0][:20]
    raise SentenceError(f"A modifier needs its sign. Type: at +{typed}, or: at -{typed}.")


def _read_names(links: Links) -> tuple[Words, ...]:
    return tuple([read_words(name[0]) for _, name in links])


def _read_citation(found: re.Match[str]) -> tuple[Citation]:
    return (Citation("helped" if found[1].lower() == "helped" else "hindered", found[2].upper()),)


def _read_opposition(links: Links) -> tuple[Opposition, ...]:
    opposition: list[Opposition] = []
    for opening, terms in links:
        if opening.lastgroup == "modifiers":
            last = opposition.pop()
            opposition.append(Opposition(last.terms, last.modifiers + terms))
        else:
            opposition.append(Opposition(terms))
    return tuple(opposition)


_AND = rf"(?:,\s*and{END}|,|and{END}|&)"
phrase = token(PHRASE)
names = Chain("names", {"name": ("", phrase)}, {"name": (_AND, phrase)}, _read_names)
_modifiers = Chain(
    "modifiers",
    {"unsigned": (r"(?=[0-9])(?!0+(?![\w%]))", token("[0-9a-z%]+", _ask_for_sign)), "terms": ("", expression)},
    {"terms": (rf"{_AND}(?=\s*[-+])", expression)},
    _joined,
)
_opposition = Chain(
    "opposition",
    {"opponent": ("", expression)},
    {"opponent": (_AND, expression), "modifiers": (rf"\(\s*(?:at{END})?", bracketed(_modifiers))},
    _read_opposition,
)
_need = token(rf"([0-9]+)(?:\s+success(?:es)?)?{END}", lambda found: int(found[1]))
_citation = token(rf"(\w+)\s+by\s+\[?([a-z0-9]+){END}\]?", _read_citation)
_comparison = (token(COMPARE) + expression).add_parse_action(
    lambda tokens: [Comparison(read_operator(tokens[0][0]), tokens[1])]
)
# Each is named for the field of the sentence that it fills.
_CLAUSES: Branches = {
    "difficulty": (rf"(?:(?:{VERSUS}|at|with)\s+(?:an?\s+)?)?diff(?:iculty)?{END}\s*(?:[:=]|of\s)?", expression),
    "opposition": (VERSUS, _opposition),
    "modifiers": (rf"at{END}", _modifiers),
    "recipients": (rf"to{END}", names),
    "need": (r"need(?:s|ing)?\s", _need),
    "citations": (r"(?=(?:helped|hindered)\s)", _citation),
    "comparison": ("(?=[<=>])", _comparison),
    "edge": (r"(?:with\s+)?(?=adv|dis)", token(EDGE, lambda found: found[0])),
}
_OPENING = (
    rf"(?:(?:against|my|an?|that)\s+(?!$))*+"
    rf"(?:(?=[^']*')(?P<owner>{PHRASE}(?:(?<='s)|(?<=s')))\s+(?=[0-9(]|d\s*[0-9%]|df{END}))?"
    rf"(?:(?P<repeat>[0-9]+)\s*x\s*(?=[0-9(d]))?"
)
_after_any_comma = {field: (rf"(?:,\s*)?{opening}", element) for field, (opening, element) in _CLAUSES.items()}
_sentence = Chain("roll", {"subject": (_OPENING, expression)}, _after_any_comma, tuple) + rest_of_line
_name_list = names + rest_of_line

_GATHERED = ("opposition", "modifiers", "recipients", "citations")
_MAY_HAVE_EDGE = re.compile("adv|dis", re.IGNORECASE)
_BRACKETED_RECEIPT = re.compile(r"(diff(?:iculty)?\s+)\[([a-z][a-z0-9]{5})\]", re.IGNORECASE)


@lru_cache(maxsize=4096)
def parse_roll(text: str, max_depth: int = 20) -> RollSentence:
    """Parses a sentence that `split_reason` has tidied. The caller bounds its length."""
    if not text:
        raise SentenceError("Roll what? Name a trait or some dice, as in: +roll 3d6.")
    if "(" in text and max(accumulate((char == "(") - (char == ")") for char in text)) > max_depth:
        raise SentenceError(f"Brackets may nest {max_depth} deep at most (limits.bracket_depth).")
    try:
        links, rest = _sentence.parse_string(_BRACKETED_RECEIPT.sub(r"\1\2", text) if "[" in text else text)
    except pp.ParseException:
        raise not_a_roll(text, text) from None
    if rest[0]:
        raise not_a_roll(text, rest[0])
    fields = gather(links)
    edge = fields.pop("edge", "")
    owner, repeat = links[0][0].group("owner", "repeat")
    sentence = RollSentence(owner=read_words(owner) if owner else (), repeat=int(repeat) if repeat else None, **fields)
    return with_edges(sentence, edge) if _MAY_HAVE_EDGE.search(text) else sentence


def gather(clauses: Iterable[tuple[re.Match[str], Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for opening, value in clauses:
        field = opening.lastgroup or ""
        if field not in fields:
            fields[field] = value
        elif field in _GATHERED:
            fields[field] += value
        else:
            raise SentenceError(f"The {field} is given twice. Give it once.")
    return fields


def parse_names(text: str) -> tuple[Words, ...]:
    """A list of names on its own, as before the `=` of a page."""
    advice = "List names with commas, as in: Nim, Mick."
    try:
        found, rest = _name_list.parse_string(text)
    except pp.ParseException:
        raise not_understood(text, advice) from None
    if rest[0]:
        raise not_understood(rest[0], advice)
    return tuple(found)
