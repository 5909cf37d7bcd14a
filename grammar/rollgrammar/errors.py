"""What to say when a sentence stops making sense: the part not understood, and the nearest thing that would work."""

import re
from difflib import get_close_matches

from rollgrammar.lexicon import COMPARE, END, VERSUS


class SentenceError(ValueError):
    """The message is one plain line for the person who typed the sentence."""


_DIE = r"(?<![0-9a-z])(?:[0-9]++ ?)?d(?:[0-9]++|%|f)"
# Habits from other dice tools, tried against the whole sentence.
_OTHER_NOTATION = (
    (rf"({_DIE})d([0-9]+)", r"To drop the lowest dice, type \1dl\2."),
    (r"!=", "There is no test for 'not equal'. Test the total with =, <, <=, > or >=."),
    (rf"({_DIE})!([<>])([0-9]+)", r"Dice explode on the top face only. To test the total, add spaces: \1! \2 \3"),
    (rf"({_DIE})(?:!!|!p|!o|![0-9]+|xo?[0-9]*{END}|e[0-9]*{END})", r"Dice explode one way here, on the top face: \1!"),
    (rf"({_DIE})rr({COMPARE}?[0-9]+)", r"To reroll until it is gone, type \1r\2; to reroll once, \1ro\2."),
    (rf"({_DIE})[bh]([0-9]+)", r"To keep the highest dice, type \1kh\2."),
    (rf"({_DIE})[wl]([0-9]+)", r"To keep the lowest dice, type \1kl\2."),
    (rf"({_DIE})p([hl][0-9]+)", r"To drop dice, type \1d\2."),
    (rf"({_DIE})(?:min|mi)([0-9]+)", r"Dice have no minimum here; the nearest is a reroll, \1r<\2."),
    (rf"({_DIE})(?:max|ma)([0-9]+)", r"Dice have no maximum here; the nearest is a reroll, \1r>\2."),
    (rf"({_DIE})\s*t([0-9]+)", r"To count the dice that succeed, type \1cs>=\2."),
    (rf"({_DIE})\S*?c?f{COMPARE}?[0-9]", r"Failures are not subtracted here; count dice with \1cs>=8 or \1cs<=1."),
    (rf"({_DIE})s[ad]?{END}", r"Dice are shown in the order drawn; type \1."),
    (r"^([0-9]+)b([0-9]+)", r"To count the dice that succeed, type \1d\2cs>=4."),
    (r"^([0-9]+)\s+([0-9]+d\S*)", r"To repeat a roll, type \1x \2."),
    (rf"^({_DIE}\S*)\s+x\s*([0-9]+)$", r"To repeat a roll, type \2x \1; to multiply it, (\1)*\2."),
    (rf"({_DIE}\S*)\s+(?:dc|ac|tn)\s*([0-9]+)", r"To test the total, type \1 >= \2."),
    (rf"^((?:dis)?advantage|adv|dis)\s+({_DIE}\S*)", r"The dice come first: \2 \1."),
    (r"(?:\)\s*d[0-9]|(?<![a-z])d\s*\()", "The count and the sides of dice are plain numbers, as in 2d6."),
    (r"(?:floor|ceil|round|abs)\s*\(", "There are no functions here. Division rounds down by itself."),
    (r"[0-9]\.[0-9]", "Numbers are whole here. For one and a half times, type *3/2."),
    (r"[0-9],[0-9]{3}", "Type a number without commas, as in 1d1000."),
    (r"\[\[(.{1,40}?)\]\]", r"Type it without the square brackets: \1"),
    (r"\{", "Groups in braces are not used here; keep dice of one kind, as in 2d20kh1."),
    (r"\[", "A label goes after #, as in 1d6+2 # fire."),
)
# Clauses that were begun and not finished, tried against the part not understood.
_UNFINISHED = (
    (VERSUS, "After vs comes a character or a difficulty, as in: vs Nim's Dexterity."),
    (rf"at{END}", "After at comes a modifier with its sign, as in: at -2."),
    (rf"to{END}", "After to come the names of players, as in: to Nim, Mick."),
    (rf"diff(?:iculty)?{END}", "After diff comes the difficulty, as in: diff 8."),
    (rf"need{END}", "After need comes a number of successes, as in: need 2."),
    (rf"(?:helped|hindered){END}", "Name the earlier roll by its receipt, as in: helped by K7QF2M."),
    (rf"(?:and{END}|[,;])?\s*(?:{_DIE}|[0-9]+[db]{END})", "Join dice with + or -, or make each roll on its own line."),
    (rf"(?:and{END}|,)$", "A name must follow each comma or 'and'."),
    (r"[-+*/]", "A number must follow each sign, as in: 3d6+2."),
    (COMPARE, "A comparison comes straight after the dice and ends in a number, as in: 2d6 >= 7."),
    (r"\(\s*(?:at\s*)?[-+][^()]*\)", "Your own modifier takes no brackets, as in: at -2."),
    (r"\([^\W\d][^()]*\)|:", "A specialty goes after a slash, as in Fighting/Axes, and a reason after #."),
    (r"[()]", "Brackets come in pairs, with a sign before them, or after an opponent: vs Nim (at +1)."),
)
_QUOTES = 'Double quotes come in pairs, around one name: to "Ann Lee".'
_A_ROLL = "A roll reads: <trait or dice> [vs <name>] [at +N] [to <names>] [# reason]."


def not_understood(rest: str, advice: str) -> SentenceError:
    rest = rest.strip()
    shown = rest if len(rest) <= 40 else rest[:37] + "..."
    advice = _QUOTES if rest.count('"') % 2 else advice
    return SentenceError(f"I did not understand '{shown}'. {advice}")


def not_a_roll(sentence: str, rest: str) -> SentenceError:
    return not_understood(rest, _advice(" ".join(sentence.split()), rest.strip()) or _A_ROLL)


def _advice(sentence: str, rest: str) -> str | None:
    for pattern, advice in _OTHER_NOTATION:
        found = re.search(pattern, sentence, re.IGNORECASE)
        if found:
            return found.expand(advice)
    for pattern, advice in _UNFINISHED:
        if re.match(pattern, rest, re.IGNORECASE):
            return advice
    first_word = rest.lower().partition(" ")[0]
    near = get_close_matches(first_word, ("versus", "against", "difficulty", "need", "helped", "hindered"), 1, 0.75)
    return f"Did you mean '{near[0]}'?" if near else None
