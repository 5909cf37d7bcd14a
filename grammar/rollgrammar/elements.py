"""The small elements that the sentences are built from. They read text whose spaces `parse` has evened out."""

import re
from collections.abc import Iterable
from typing import Any

import pyparsing as pp

from rollgrammar.errors import SentenceError
from rollgrammar.lexicon import COMPARE, END, VERSUS


def token(pattern: str) -> pp.ParserElement:
    return pp.Regex(pattern, re.IGNORECASE)


def keyword(*spellings: str) -> pp.ParserElement:
    """One of these as a whole word, in any case and beside any alphabet. It leaves no result."""
    return token(f"(?:{'|'.join(spellings)}){END}").suppress()


def lead_in(*spellings: str) -> pp.ParserElement:
    """A keyword that counts only before a space, so that the `a` of `a+2` is still a trait."""
    return token(f"(?:{'|'.join(spellings)}) ").suppress()


def clause(field: str, element: pp.ParserElement) -> pp.ParserElement:
    """The element, whose one result is for the named field of a sentence."""
    return element.copy().add_parse_action(lambda tokens: [(field, tokens[0])])


def gather(clauses: Iterable[tuple[str, Any]], repeatable: tuple[str, ...]) -> dict[str, Any]:
    """The fields that the clauses fill."""
    fields: dict[str, Any] = {}
    for field, value in clauses:
        if field not in fields:
            fields[field] = value
        elif field in repeatable:
            fields[field] += value
        else:
            raise SentenceError(f"The {field} is given twice. Give it once.")
    return fields


def as_tuple(tokens: pp.ParseResults) -> list[tuple[Any, ...]]:
    return [tuple(tokens)]


def parse(grammar: pp.ParserElement, text: str) -> tuple[list[Any], str]:
    """The results of a grammar that ends in `rest_of_line`, and the text that it did not understand."""
    try:
        *results, rest = grammar.parse_string(" ".join(text.split()))
    except pp.ParseException:
        return [], text
    return results, rest


comma = pp.Suppress(",")
and_ = token(rf"(?:, ?)?and{END}|,|&").suppress()
versus = token(VERSUS).suppress()
compare = token(COMPARE)
rest_of_line = token(".*")
#: Goes before a long list of choices, each of which would cost an exception at the end of the text.
more_text = token("(?=.)").suppress()
