"""Rolling and proving."""

import re

from rollgrammar import SentenceError
from rollserver.engine.command import RULES, SYSTEM, command
from rollserver.engine.context import CommandContext
from rollserver.engine.rolling import Prepared, binder_for, prepare, roll_all, roll_context_for, show_proof
from rollserver.errors import Refusal
from rollserver.rules.terms import words_of
from rollserver.world.proving import prove

_NAMES_THEN_EQUALS = re.compile(r"[^=<>#(+]+=(?![<>=])")


@command(
    "+roll[/<switches>] <trait or dice> [vs <name>] [at +N] [to <names>] [# reason]",
    "+roll 3d6+2",
    "+roll str vs Sample Ogre",
    "+roll my Dexterity against Nim's Strength at -2 to Nim # picking a pocket",
    "+roll/secret percentiles",
    "+roll/pool 4+3 diff 9",
    scope="roll",
    aliases=("+r",),
    switches=(RULES, "secret", "blind"),
    batched=True,
)
def roll(context: CommandContext) -> None:
    """Rolls dice, or a trait under the room's rule system; roll, +r, /r and /roll work too. The line starts with two
    arrows and ends with a receipt, which +verify checks. See help sentence, help dice, and the help of
    your system: argo, pool, chronicle or d100.

    The room sees it, unless you add: to <names> (you and those named), /secret (you and the monitors; for a monitor,
    only those named), or /blind (the monitors, and not you). Monitors can look up every roll.

    vs hides the other side's numbers, but enough rolls let anyone guess them. So a roll against a player who does not
    see it is copied to the monitors. A monitor rolls for another with +roll Bandit2's Swords."""
    roll_all(context, prepare(context, context.text))


@command(
    "+prove[/<system>] <trait> [is <n> | vs <name>] [to <names>]",
    "+prove dex",
    "+prove to Nim that my Strength is at least eight",
    "+prove str vs Nim's dex",
    scope="roll",
    switches=(SYSTEM, "secret"),
    batched=True,
)
def prove_trait(context: CommandContext) -> None:
    """Shows a fact from your sheet, with no dice. With is, it shows only that the trait is at least that; with vs, only
    whether it is higher or lower, and the other player is always told."""
    binder, _ = binder_for(context)
    proving = prove(binder, context.text, binder.who(context.me))
    show_proof(context, binder.system.id, proving, roll_context_for(context, proving.recipients, proving.reason))


def is_contest(context: CommandContext) -> bool:
    """For a command that takes either a roll or `<names>=<roll>`."""
    if not _NAMES_THEN_EQUALS.match(context.required()):
        return False
    try:
        sentence, _ = binder_for(context)[0].parse(context.text)
    except (SentenceError, Refusal):
        return not context.text[0].isdigit()
    # The sign of `2d6=7`, `p=40` or `diff=8` belongs to a roll. `all=4+3` parses too, but compares no dice.
    first = words_of(sentence.subject[0])
    return sentence.comparison is not None and first is not None and not "percentiles".startswith(first.lower())


def prepare_contest(context: CommandContext) -> Prepared:
    names, text = context.split()
    binder, citations = binder_for(context)
    entrants = context.named_or_all(context.characters, names)
    sentence, reason = binder.parse(text)
    bound = binder.contest(sentence, context.switches, entrants)
    return Prepared([bound], roll_context_for(context, sentence.recipients, reason, citations))


@command(
    "+contest[/<switches>] <names>=<roll>",
    "+contest me, Nim, Sample Ogre=Strength",
    "+contest me, Nim=1d20",
    scope="roll",
    switches=(RULES, "secret", "blind"),
    batched=True,
)
def contest(context: CommandContext) -> None:
    """Everyone named makes the same roll, in that order, and the line ranks them; all means the players here. A player
    must be among the entrants, and sees no more of the others than vs would show."""
    roll_all(context, prepare_contest(context))
