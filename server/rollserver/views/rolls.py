"""A disclosed roll, proof or call as an event."""

from rollserver.rules.catalog import rules_named
from rollserver.rules.model import Facts
from rollserver.text.safety import defuse
from rollserver.text.wording import listed
from rollserver.views.events.base import Style, untyped
from rollserver.views.messages import ROLL_MARKER, Message
from rollserver.views.secrecy.disclosure import Disclosure

_REASON_SAFE = str.maketrans('"“”„‟″«»＂〝〞[]［］', "'''''''''''()()")


def record_event(disclosure: Disclosure, is_live: bool = False, **more: object) -> Message:
    facts, kind, view_key = disclosure.facts(), disclosure.kind, disclosure.view_key
    told = facts if view_key.sight == view_key.line_sight else disclosure.line_facts()
    if kind == "call":
        return Message.of(untyped("call", _call_line(told, is_live), "notice", **facts, **more))
    line = _roll_line(told, disclosure.you()) if kind == "roll" else _proof_line(told, disclosure.you())
    line = defuse(f"{line} [{facts['id']}]")
    # The event's text is the line as it was announced, while a replay reads without the marker.
    event = untyped(kind, ROLL_MARKER + line, **facts, **more)
    return Message(event, event.text if is_live else line, _style(told), is_live)


def quoted(reason: str) -> str:
    """A player's words, which can neither close their quotes nor show a receipt."""
    return f'"{reason.translate(_REASON_SAFE)}"'


def _roll_line(roll: Facts, you: str) -> str:
    sides = roll["sides"]
    if "trait" not in sides[0]:
        return f"{roll['by']} makes a roll{_closing(roll, you)}"
    notes = [" ".join(f"/{switch}" for switch in roll["switches"])] if "switches" in roll else []
    for side in sides:
        owner = f"{side['who']}: " * (len(sides) > 1)
        if "standing" in side:
            notes.append(owner + ", ".join(side["standing"]))
        if "changed" in side:
            notes.append(owner.replace(":", "") + _changed(side))
    if "task" in roll:
        notes.append(f"towards {quoted(roll['task'])}")
    if "call" in roll:
        notes.append("hidden call" if "hidden" in roll else "called")
    if roll["by"] not in ([side["who"] for side in sides] if "ranking" in roll else [sides[0]["who"]]):
        notes.append(f"rolled by {roll['by']}")
    return rules_named(roll["system"]).line(roll) + _bracketed(notes) + _closing(roll, you)


def _proof_line(proof: Facts, you: str) -> str:
    relation = "" if proof["relation"] == "is" else f"{proof['relation']} "
    line = f"{proof['who']}'s {proof['trait']} is {relation}{proof.get('value', '')}"
    for rival in proof.get("against", ()):
        line += f"{rival['who']}'s" + f" {rival['trait']}" * (rival["trait"] != proof["trait"])
    notes = [_changed(proof)] if "changed" in proof else []
    notes += [f"shown by {proof['by']}"] * (proof["by"] != proof["who"])
    return line + _closing(proof, you) + _bracketed(notes)


def _changed(side: Facts) -> str:
    return f"just changed {listed(side['changed'])}"


def _bracketed(notes: list[str]) -> str:
    return f" ({') ('.join(notes)})" if notes else ""


def _closing(facts: Facts, you: str) -> str:
    """The reason and the audience."""
    text = f" (via {facts['via']})" if "via" in facts else ""
    if "reason" in facts:
        text += f" {quoted(facts['reason'])}"
    if facts["secrecy"] in ("secret", "blind"):
        text += f" ({facts['secrecy']})"
    if facts.get("monitors") == "copied":
        text += " (copied to the monitors)"
    recipients = ["you" if name == you else name for name in facts["to"]] if "to" in facts else []
    if facts.get("monitors") == "named":
        recipients.append("the monitors")
    if recipients:
        text += f" (to {listed(recipients)})"
    if "void" in facts:
        text += f" (VOID, by {facts['void']['by']}: {quoted(facts['void']['why'])})"
    return text


def _call_line(call: Facts, is_live: bool) -> str:
    asked, prompt = f"{call['by']} calls on {listed(call['asked'])} for", " Type +answer." * is_live
    void = f" (VOID, by {call['void']['by']})" if "void" in call else ""
    if "hidden" not in call:
        return f"{asked} a roll: {quoted(call['terms'])}.{prompt}{void} (call {call['id']})"
    terms = f" Terms: {quoted(call['terms'])}." if "terms" in call else ""
    return f"{asked} a hidden roll of {call['trait']}.{terms}{prompt}{void} (call {call['id']}, seal {call['seal']})"


def _style(facts: Facts) -> Style:
    if facts["secrecy"] != "public":
        return "private"
    first = facts.get("sides", [{}])[0]
    won = facts["winner"] == first["who"] if facts.get("winner") and "ranking" not in facts else first.get("success")
    return "" if won is None or "ranking" in facts else "good" if won else "bad"
