"""The values that the grammar yields. They say what was typed, never what it means in a rule system.

The ledger stores dice expressions in this shape, so the tags and field names of `Number`, `Dice`, `Sum` and `Product`
are a stored format.
"""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

Operator = Literal["=", "<", "<=", ">", ">="]


class Value(Struct, frozen=True, omit_defaults=True, tag_field="is"):
    """Immutable, so that one parse can serve every repeat of a line."""


class Word(Struct, frozen=True):
    text: str
    stem: str  # the text without a possessive ending
    quoted: bool = False
    possessive: bool = False


Words = tuple[Word, ...]


def format_words(words: Words) -> str:
    if len(words) == 1:
        return words[0].text
    return " ".join([word.text for word in words]).replace(" / ", "/")


class Phrase(Value, frozen=True, tag="phrase"):
    """A run of words: a trait, a character, or one after the other. Only a look-up can tell which."""

    words: Words


class Number(Value, frozen=True, tag="number"):
    value: int


class Measure(Value, frozen=True, tag="measure"):
    """A number with a unit: `3B` or `45%`."""

    value: int
    unit: str


class Faces(Struct, frozen=True):
    """The faces that a reroll or a count applies to."""

    operator: Operator
    value: int


class Keep(Struct, frozen=True):
    how: Literal["kh", "kl", "dh", "dl"]
    count: int


class Dice(Value, frozen=True, tag="dice"):
    count: int
    sides: int
    sides_typed: bool = True
    fate: bool = False
    reroll: Faces | None = None
    reroll_once: bool = False
    explode: bool = False
    keep: Keep | None = None
    counting: Faces | None = None

    @property
    def is_plain(self) -> bool:
        return not (self.fate or self.reroll or self.explode or self.keep or self.counting)


class Term(Struct, frozen=True, omit_defaults=True):
    value: Node
    sign: Literal[1, -1] = 1
    signed: bool = False  # whether a + or - was typed


Terms = tuple[Term, ...]


class Sum(Value, frozen=True, tag="sum"):
    """Terms in brackets."""

    terms: Terms


class Factor(Struct, frozen=True):
    operator: Literal["*", "/"]
    value: Node


class Product(Value, frozen=True, tag="product"):
    first: Node
    rest: tuple[Factor, ...]


Node = Phrase | Number | Measure | Dice | Sum | Product


class Comparison(Struct, frozen=True):
    operator: Operator
    terms: Terms


class Opposition(Struct, frozen=True):
    """What follows `vs`: a character, with or without traits, or a difficulty."""

    terms: Terms
    modifiers: Terms = ()


class Citation(Struct, frozen=True):
    how: Literal["helped", "hindered"]
    receipt: str


class RollSentence(Struct, frozen=True):
    subject: Terms
    owner: Words = ()  # only where dice or a number follow, as in `Bandit's 2d6`; otherwise part of the subject
    repeat: int | None = None
    comparison: Comparison | None = None
    opposition: tuple[Opposition, ...] = ()
    modifiers: Terms = ()
    difficulty: Terms = ()
    need: int | None = None
    citations: tuple[Citation, ...] = ()
    recipients: tuple[Words, ...] = ()  # one entry for each run of words between commas and `and`s


class ProveSentence(Struct, frozen=True):
    subject: Words  # empty where it ran on from the recipients, as in `to Nim str`
    floor: int | None = None
    rival: Words = ()
    recipients: tuple[Words, ...] = ()
