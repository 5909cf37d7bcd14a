"""Open calls, and the summary of a call's answers."""

import msgspec

from rollserver.rules.catalog import rules_named
from rollserver.rules.model import Facts
from rollserver.text.wording import listed
from rollserver.views.abridging import abridged, without_dice
from rollserver.views.events.base import Event, untyped
from rollserver.views.rolls import quoted
from rollserver.views.secrecy.disclosure import Disclosure
from rollserver.world.entities import Call

_HEAVIEST_SUMMARY = 64 * 1024
_LONGEST_DETAILS = 200


def open_call_facts(call: Disclosure, missing: list[str]) -> Facts:
    return call.facts() | {"missing": missing}


def open_call_line(call: Facts) -> str:
    what = quoted(call["terms"]) if "terms" in call else call["trait"]
    return (
        f"Call {call['id']} by {call['by']}: {what}{', hidden' * ('hidden' in call)}; missing {listed(call['missing'])}"
    )


def score_of(roll: Facts, side: Facts) -> int:
    return rules_named(roll["system"]).score(side)


def _has_won(roll: Facts) -> bool | None:
    side = roll["sides"][0]
    won: bool | None = roll["winner"] == side["who"] if "winner" in roll else side.get("success")
    return won


def _result(roll: Facts, is_brief: bool) -> str:
    side = roll["sides"][0]
    verdict = ("wins" if _has_won(roll) else "loses" if roll["winner"] else "nobody wins") if "winner" in roll else ""
    detail = rules_named(roll["system"]).detail(side)
    if is_brief:
        detail = abridged(detail, _LONGEST_DETAILS)
    details = "; ".join(filter(None, [detail, verdict]))
    return f"{side['who']}: {details} (receipt {roll['id']})"


def summary_event(call: Call | None, answers: list[Disclosure], missing: list[str]) -> Event:
    """Best first. Without a call, it sums up rolls that were made in secret."""
    title = f"Summary of the call for {call.trait} ({call.id}), best first:" if call else "Summary, best first:"
    return _summary(title, answers, missing, **({"id": call.id} if call else {}))


def summary_again(stored: Facts, answers: list[Disclosure]) -> Event:
    """With its answers disclosed afresh, since its reader may be a monitor no longer."""
    return _summary(stored["text"].partition("\n")[0], answers, stored["missing"], id=stored["id"], time=stored["time"])


def _summary(title: str, answers: list[Disclosure], missing: list[str], **fields: object) -> Event:
    rolls = sorted(
        (answer.facts() for answer in answers),
        key=lambda roll: (not _has_won(roll), -score_of(roll, roll["sides"][0])),
    )
    is_brief = len(msgspec.json.encode(rolls)) > _HEAVIEST_SUMMARY
    lines = [title, *(_result(roll, is_brief) for roll in rolls)]
    if missing:
        lines.append(f"No answer from: {listed(missing)}")
    if is_brief:
        rolls = list(map(without_dice, rolls))
        lines.append("For the dice of one of them, type: +verify <receipt>")
    return untyped("call_summary", "\n".join(lines), "heading", **fields, rolls=rolls, missing=missing)
