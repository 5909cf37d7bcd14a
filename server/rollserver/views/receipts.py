"""What `+verify` says of a disclosed record, and the same as an entry of a player's view of the ledger."""

from collections.abc import Iterator

import msgspec

from rollserver.ledger.checks import BadRecord, check_call, check_roll
from rollserver.rules.model import Facts
from rollserver.text.times import format_moment, format_span
from rollserver.text.wording import MOST_DICE_SHOWN, listed
from rollserver.views.events.base import Event, untyped
from rollserver.views.rolls import quoted
from rollserver.views.secrecy.disclosure import Disclosure


def view_entry(disclosure: Disclosure) -> Facts:
    entry: Facts = msgspec.to_builtins({"kind": disclosure.kind} | disclosure.facts() | disclosure.evidence())
    return entry


def receipt_event(disclosure: Disclosure, now: int) -> Event:
    entry = view_entry(disclosure)
    lines = [*_provenance(entry, now), *_sheets(entry), *_sides(disclosure), *_marks(entry)]
    if disclosure.kind == "roll":
        lines += _dice_proof(entry)
    elif "seal" in entry:
        lines += _seal(entry)
    lines.append(f"Digest in the ledger: {entry['digest']}")
    return untyped("receipt", "\n".join(lines), "", id=entry["id"], kind=disclosure.kind, **disclosure.evidence())


def _provenance(entry: Facts, now: int) -> Iterator[str]:
    via = f" through the token {entry['via']}" if "via" in entry else ""
    yield f"Receipt {entry['id']} is genuine: made by {entry['by']}{via} in {entry['room']}, under {entry['system']}."
    yield f"When: {format_moment(entry['time'])}, {format_span(now - entry['time'])} ago"
    if "command" in entry:
        yield f"Command: {entry['command']}"
    if "reason" in entry:
        yield f"Reason: {quoted(entry['reason'])}"
    if "call" in entry:
        yield f"Answers: call {entry['call']}"
    audience = ["the room" if entry["secrecy"] == "public" else entry["by"], *entry.get("to", ())]
    audience += ["the monitors"] * ("monitors" in entry)
    yield f"Shown to: {listed(dict.fromkeys(audience))}"


def _sheets(entry: Facts) -> Iterator[str]:
    for sheet in entry.get("sheets", ()):
        values = "".join(f", {trait} {value}" for trait, value in sheet.get("values", {}).items())
        yield f"Sheet of {sheet['who']}: {'approved' if sheet['approved'] else 'not approved'}{values}"


def _sides(disclosure: Disclosure) -> Iterator[str]:
    for side in disclosure.roll().sides if disclosure.kind == "roll" else ():
        if detail := disclosure.rules.detail(side):
            yield f"Result for {side.who}: {detail}"
        if len(side.dice or ()) > MOST_DICE_SHOWN:
            yield f"Dice of {side.who}: {side.working or side.dice}"
            yield from (f"Dice of {side.who}: {each.working}" for each in side.repeats or ())


def _marks(entry: Facts) -> Iterator[str]:
    if revealed := entry.get("revealed"):
        yield f"Revealed: by {revealed['by']}, {format_moment(revealed['time'])}"
    if void := entry.get("void"):
        yield f"Void: by {void['by']}, {format_moment(void['time'])}, {quoted(void['why'])}"


def _dice_proof(entry: Facts) -> Iterator[str]:
    yield f"Commitment: {entry['commitment']}"
    if "seed" not in entry:
        yield "Seed: withheld, since it would show more than you may see. A monitor can check it."
        return
    yield f"Seed: {entry['seed']}" + (f", mixed with the phrase {entry['phrase']}" if entry["phrase"] else "")
    try:
        check_roll(entry)
    except BadRecord as fault:
        yield f"Check: FAILED. This roll {fault}."
    else:
        yield "Check: the seed matches its commitment and gives these dice."


def _seal(entry: Facts) -> Iterator[str]:
    yield f"Seal: {entry['seal']}"
    if "salt" not in entry:
        yield "Terms: sealed until a +reveal."
        return
    try:
        check_call(entry)
    except BadRecord as fault:
        yield f"Check: FAILED. This call {fault}."
    else:
        yield opened_seal(entry)


def opened_seal(call: Facts) -> str:
    return f"The seal is the SHA-256 of the rest of this line: {call['salt']} {call['terms']}"
