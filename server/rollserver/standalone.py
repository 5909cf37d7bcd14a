"""Rolls and odds with no server and no sheets. This module is public: its functions and their results keep working."""

import os
import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rollconfig import Settings, SettingsError, load_settings
from rollgrammar import SentenceError
from rollgrammar.syntax import Dice
from rollserver.errors import Refusal
from rollserver.ledger.receipts import random_receipt
from rollserver.ledger.records import Audience, Roll
from rollserver.ledger.seeds import DerivedDice, RecordedDice
from rollserver.rules.catalog import STRAIGHT, Catalog
from rollserver.rules.drawing import ThrownDice
from rollserver.rules.straight.terms import StraightTerms
from rollserver.rules.terms import leaves
from rollserver.text.safety import clean
from rollserver.text.wording import listed
from rollserver.views.chances import odds_event
from rollserver.views.events.base import as_data
from rollserver.views.rolls import record_event
from rollserver.views.secrecy.disclosure import AT_THE_SHELL, disclose
from rollserver.world.binding import Bound, RollBinder
from rollserver.world.entities import Character
from rollserver.world.world import World

__all__ = ["Refusal", "SettingsError", "odds", "roll"]

_ROLLER = Character(1, "Player", "monitor", 0)
_OPENING = re.compile(r"\s*(?:[+/]?(?:roll|odds|r)(?![^\s/]))?\s*((?:/[a-z][a-z0-9-]*\s*)*)", re.IGNORECASE)


def roll(
    text: str, system: str | None = None, dice: Sequence[int] | None = None, config: Path | Settings | None = None
) -> dict[str, Any]:
    """Makes one roll, and returns its JSON event with every fact.

    `text` is what follows `+roll`, and may start with switches. `dice` are faces thrown on a table, in the order that
    the rules draw them. `config` is a game's TOML, for its house rules. Raises `Refusal` or `SettingsError`.
    """
    (rules, plan), reason, switches = _bind(text, system, config)
    thrown = None if dice is None else ThrownDice(_as_drawn(dice, plan.terms))
    source = RecordedDice(thrown or DerivedDice(os.urandom(32), text, ""))
    outcome = rules.resolve(plan.terms, source)
    if thrown:
        thrown.check_all_used()
    record = Roll(
        id=random_receipt(),
        time=int(time.time() * 1000),
        by=_ROLLER.name,
        by_id=_ROLLER.id,
        room="",
        room_id=0,
        system=rules.id,
        command=text,
        reason=reason,
        audience=Audience(),
        version=rules.version,
        rules=rules.definition,
        switches=tuple(sorted(switches)),
        terms=plan.terms,
        parts=plan.parts,
        notes=plan.notes,
        outcome=outcome,
        derivation=0,
        draws=source.draws,
        seed="",
        commitment="",
        next_commitment="",
    )
    disclosure = disclose(record, AT_THE_SHELL)
    assert disclosure
    return {key: value for key, value in as_data(record_event(disclosure).whole_event()).items() if key != "room"}


def odds(
    text: str, system: str | None = None, config: Path | Settings | None = None, width: int = 80
) -> dict[str, Any]:
    """Returns the JSON event of the roll's exact chances. Its `text` is a chart that fits `width`."""
    return as_data(odds_event(_bind(text, system, config)[0], width, False))


def _as_drawn(faces: Sequence[int], terms: object) -> Sequence[int]:
    """A Fate die is drawn as 1 to 3, but lies on the table as -1, 0 or 1."""
    expression = terms.expression if isinstance(terms, StraightTerms) else ()
    dice = [leaf for leaf in leaves(expression) if isinstance(leaf, Dice)]
    is_fate = dice and all(each.fate for each in dice) and set(faces) <= {-1, 0, 1}
    return [face + 2 for face in faces] if is_fate else faces


def _bind(text: str, system: str | None, config: Path | Settings | None) -> tuple[Bound, str, frozenset[str]]:
    settings = config if isinstance(config, Settings) else load_settings(config and Path(config))
    world = World(Catalog.from_settings(settings.systems))
    world.characters.put(_ROLLER)
    catalog, text = world.catalog, clean(text)
    opening = _OPENING.match(text)
    assert opening
    switches = frozenset(re.findall(r"[^\s/]+", opening[1].lower()))
    if wrong := sorted(switches - catalog.switches):
        known = listed((f"/{each}" for each in sorted(catalog.switches)), "or")
        raise Refusal(f"There is no switch /{wrong[0]} here. Use {known}.", "syntax")
    is_straight = (system or "").lower() == STRAIGHT.id
    default = catalog.find(settings.game.system if is_straight or not system else system)
    binder = RollBinder(world, _ROLLER, catalog.named(switches, default.id), settings.limits)
    try:
        sentence, reason = binder.parse(text[opening.end() :])
    except SentenceError as error:
        raise Refusal(str(error), "syntax") from None
    if sentence.recipients:
        raise Refusal("There is nobody to send it to outside a game. Leave out the to.", "syntax")
    try:
        (bound,) = binder.rolls(sentence, switches | {STRAIGHT.id} if is_straight else switches)
    except Refusal as refusal:
        if "+sheet/set" not in refusal.message:
            raise
        example = binder.system.examples[-1].removeprefix("+roll")
        raise Refusal(f"There are no sheets outside a game. Use numbers, as in: {example.strip()}") from None
    return bound, reason, switches
