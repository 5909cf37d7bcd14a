"""Where each token ends (a keyword, a throw of dice, a run of words), and the tidying that comes before a parse."""

import unicodedata

_CLAUSE_WORDS = ("vs", "versus", "against", "at", "to", "and", "diff", "difficulty", "need", "is", "that", "my")
#: No player's name holds one of these, so a name can always be typed without quotes.
KEYWORDS = frozenset(_CLAUSE_WORDS) | {"a", "an", "skill", "stat", "helped", "hindered", "me", "all", "monitors"}

LETTER = r"[^\W\d_]"
# Anything but space and ASCII punctuation other than ' and _. As one class that heeds case, it compiles quickly.
_INNER = r"(?-i:[^\s\x00-&(-/:-@\[-^`{-\x7f])"
END = rf"(?!{_INNER})"
VERSUS = rf"(?:vs\.|(?:vs|versus|against){END})"
COMPARE = r"(?:<=|>=|=<|=>|==|<|>|=)"

_DICE_OPTIONS = (
    r"!(?![!=]|[<>][0-9])",  # elsewhere !! compounds, !>4 explodes on other faces, and != is a comparison
    r"(?:keep|drop)(?:\s*(?:highest|lowest|high|low))?(?:\s*[0-9]+)?",
    r"(?:kh|kl|dh|dl|k)[0-9]*",
    rf"(?:ro|r|cs)\s*{COMPARE}?\s*[0-9]+",
    r"(?:dis)?advantage|adv|dis",
)
_COUNTED_DICE = r"[0-9]+\s*d(?:\s*(?:[0-9]+|%|f))?"
_ONE_DIE = r"d(?:\s*(?:[0-9]+|%)|f)"
#: Tells dice from words (`d6k` from `d6kx`). The grammar in dice.py says what they mean.
DICE = rf"(?:{_COUNTED_DICE}|{_ONE_DIE})(?:\s*(?:{'|'.join(_DICE_OPTIONS)}))*{END}"
EDGE = rf"(?:(?:dis)?advantage|adv|dis){END}"

_KEYWORD = rf"(?:(?:{'|'.join(_CLAUSE_WORDS)}|(?:helped|hindered)\s+by|need(?:s|ing)\s+[0-9]+){END})"
# A hyphen joins `Obi-wan` and the range `Bandit1-3`, but `str-2` is a trait and a modifier.
_BARE = rf"{LETTER}(?:{_INNER}|-(?={LETTER})|(?<=[0-9])-(?=[0-9]))*+"
QUOTED = r'"\s*+[^"]+"(?:\'s?)?'
_WORD = rf"(?:{QUOTED}|(?!{_KEYWORD}|{DICE}){_BARE})"
# The 2 of `Guard 2` is part of the name, but that of `Guard's 2` is what he rolls.
_INNER_NUMBER = rf"(?<!'s)\s+(?!{DICE})[0-9]+(?:'s)?(?!%){END}"
#: One token, since only a look-up can tell where a character's name stops and a trait's starts.
PHRASE = rf"{_WORD}(?:(?:\s*/\s*|\s+){_WORD}|{_INNER_NUMBER})*+"

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′`´", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–—―−﹣－", "-")
    | {"×": "*", "÷": "/", "≥": ">=", "≤": "<=", "＋": "+", "\u00a0": " "}
    | {"ſ": "s", "ı": "i", "İ": "I"}  # a case-blind pattern takes these for ASCII letters, but lower() does not
)


def plain(text: str) -> str:
    """Curly quotes, long dashes and their kin as the plain ones, and accents composed."""
    if text.isascii():
        return text.replace("`", "'")
    return unicodedata.normalize("NFC", text).translate(_PLAIN)


def split_reason(text: str) -> tuple[str, str]:
    """The sentence, tidied and without a final full stop, and the reason after its `#`."""
    sentence, _, reason = text.partition("#")
    sentence = plain(sentence).strip()
    return sentence.removesuffix(".").rstrip(), reason.strip()
