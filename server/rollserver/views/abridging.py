"""Rolls of so many dice that a listing cannot carry them. `+verify` still gives every die."""

from rollserver.rules.model import Facts
from rollserver.views.events.base import as_data, stored_event
from rollserver.views.messages import ROLL_MARKER, Message

_FACTS_OF_DICE = ("dice", "kept", "working", "repeats")
_LONGEST_LINE = 2000


def abridged(text: str, longest: int) -> str:
    """Its start and its end, where the result and the receipt are."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]} ... {text[-half:]}"


def without_dice(roll: Facts) -> Facts:
    sides = [{key: value for key, value in side.items() if key not in _FACTS_OF_DICE} for side in roll["sides"]]
    return roll | {"sides": sides}


def within(message: Message, most_bytes: int) -> Message:
    """A roll's message, abridged if it weighs more."""
    if message.event.event_name != "roll" or len(message.json()) <= most_bytes:
        return message
    line = abridged(message.text.removeprefix(ROLL_MARKER), _LONGEST_LINE)
    event = stored_event(without_dice(as_data(message.event)) | {"text": ROLL_MARKER + line})
    return Message(event, line, message.style)
