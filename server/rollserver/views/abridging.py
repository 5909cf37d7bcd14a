"""Rolls of so many dice that a listing cannot carry them. `+verify` still gives every die."""

from rollserver.rules.model import Facts
from rollserver.views.events import ROLL_MARKER, Event

_FACTS_OF_DICE = ("dice", "kept", "working", "repeats")
_LONGEST_LINE = 2000


def abridged(text: str, longest: int) -> str:
    """Its start and its end, where the result and the receipt are."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]} ... {text[-half:]}"


def without_dice(roll: Facts) -> Facts:
    sides = [{key: value for key, value in side.items() if key not in _FACTS_OF_DICE} for side in roll["sides"]]
    return roll | {"sides": sides}


def within(event: Event, most_bytes: int) -> Event:
    """A roll's event, abridged if it weighs more."""
    if "sides" not in event.data or len(event.json()) <= most_bytes:
        return event
    line = abridged(event.text.removeprefix(ROLL_MARKER), _LONGEST_LINE)
    return Event.of_roll(without_dice(event.data), line, event.style, is_live=False)
