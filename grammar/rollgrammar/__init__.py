"""Text to frozen syntax values. This package is the only importer of pyparsing, and it looks nothing up."""

from rollgrammar.errors import SentenceError
from rollgrammar.lexicon import KEYWORDS, plain, split_reason
from rollgrammar.phrases import parse_names
from rollgrammar.prove import parse_prove
from rollgrammar.quoting import needs_quotes, quote_names, quote_with, reads_as_dice
from rollgrammar.sentence import parse_roll

__all__ = [
    "KEYWORDS",
    "SentenceError",
    "needs_quotes",
    "parse_names",
    "parse_prove",
    "parse_roll",
    "plain",
    "quote_names",
    "quote_with",
    "reads_as_dice",
    "split_reason",
]
