"""The one function that decides who sees what. Every surface shows only what `disclose` returns.

Facts are let through by name, so one that a system adds stays secret until it is listed as shown.
"""

from collections.abc import Collection, Sequence
from enum import IntEnum
from typing import Any

import msgspec

from rollserver.ledger.chain import canonical, digest
from rollserver.ledger.records import Announced, CallRecord, Mark, Proof, Roll, kind_of
from rollserver.rules.catalog import rules_named
from rollserver.rules.model import Facts, Part
from rollserver.views.secrecy.audiences import told_directly


class Viewer(msgspec.Struct, frozen=True):
    id: int
    is_monitor: bool = False
    rooms: frozenset[int] | None = None  # where a token is confined to some rooms

    def may_hear(self, room: int) -> bool:
        return self.rooms is None or room in self.rooms


#: Someone in the room who is owed nothing more.
BYSTANDER = Viewer(-1)
#: Whoever rolls from a shell, outside any game.
AT_THE_SHELL = Viewer(-2, is_monitor=True)


class Sight(IntEnum):
    THAT_IT_HAPPENED = 1  # the roller of a blind roll
    WITHOUT_TERMS = 2  # the players, under a hidden call
    AS_SHOWN = 3  # what the system shows
    EVERYTHING = 4


class ViewKey(msgspec.Struct, frozen=True):
    """All that a disclosure depends on, so that viewers who share one can share its rendering."""

    sight: Sight
    line_sight: Sight  # a monitor's line reads like the room's unless more is owed
    you: int  # the viewer, if named among the recipients


class Disclosure:
    """What one viewer may know of one record."""

    __slots__ = ("_marks", "_record", "_viewer", "view_key")

    def __init__(self, record: Announced, marks: Sequence[Mark], viewer: Viewer, view_key: ViewKey) -> None:
        self._record = record
        self._marks = marks
        self._viewer = viewer
        self.view_key = view_key

    @property
    def kind(self) -> str:
        return kind_of(self._record)

    def facts(self) -> Facts:
        """The fields of the record's event."""
        return self._facts(self.view_key.sight)

    def line_facts(self) -> Facts:
        return self._facts(self.view_key.line_sight)

    def you(self) -> str:
        """The name under which the viewer stands among the recipients."""
        return dict(self._record.audience.named)[self.view_key.you] if self.view_key.you else ""

    def _facts(self, sight: Sight) -> Facts:
        record = self._record
        facts = _common_facts(record, self._marks)
        if record.reason and sight != Sight.WITHOUT_TERMS:
            facts["reason"] = record.reason
        if isinstance(record, Roll):
            _add_roll_facts(facts, record, sight)
        elif isinstance(record, Proof):
            _add_proof_facts(facts, record)
        elif isinstance(record, CallRecord):
            _add_call_facts(facts, record, sight, self._marks)
        return facts

    def evidence(self) -> Facts:
        """What `+verify` adds to the facts: the command, the sheet values, and what it takes to check the dice."""
        record, sight = self._record, self.view_key.sight
        evidence: Facts = {"digest": digest(canonical(record))}
        if not isinstance(record, CallRecord) or sight >= Sight.AS_SHOWN:
            evidence["command"] = record.command
        if isinstance(record, Roll | Proof) and sight >= Sight.WITHOUT_TERMS:
            parts = record.parts if sight >= Sight.AS_SHOWN else record.parts[:1]
            evidence["sheets"] = [sheet for part in parts if (sheet := self._sheet_evidence(part))]
        if isinstance(record, Roll):
            evidence |= self._dice_evidence(record)
        return evidence

    def before_any_reveal(self) -> "Disclosure | None":
        """For statistics, which rolls picked after the fact would skew."""
        return disclose(self._record, self._viewer)

    def known_terms(self) -> Any:
        """The terms of a roll, where they hold nothing but the viewer's own sheet and what its line showed."""
        roll, sight = self._record, self.view_key.sight
        if not isinstance(roll, Roll) or sight < Sight.AS_SHOWN:
            return None
        is_own = all(part.character in (self._viewer.id, 0) for part in roll.parts)
        return roll.terms if is_own or sight == Sight.EVERYTHING or "terms" in self._dice_evidence(roll) else None

    def dice_drawn(self, index: int) -> list[tuple[int, int]]:
        """The sides and face of each die of one side of a roll, where the viewer sees those dice."""
        roll = self._record
        if not isinstance(roll, Roll) or "dice" not in _allowed_facts(roll, index, self.view_key.sight):
            return []
        counts = [len(side.get("dice", ())) for side in roll.outcome.sides]
        return [(sides, face) for sides, faces in roll.draws for face in faces][sum(counts[:index]) :][: counts[index]]

    def _sheet_evidence(self, part: Part) -> Facts:
        readable = self.view_key.sight == Sight.EVERYTHING or part.character == self._viewer.id
        if not part.reads or not (readable or part.role == "acts"):
            return {}
        return {"who": part.who, "approved": part.approved} | ({"values": part.reads} if readable else {})

    def _dice_evidence(self, roll: Roll) -> Facts:
        sight = self.view_key.sight
        evidence: Facts = {"commitment": roll.commitment}
        # To one who does not know of all the roller's rolls, a break in the commitments would show where one was.
        if (sight == Sight.EVERYTHING or roll.by_id == self._viewer.id) and self._viewer.rooms is None:
            evidence["next_commitment"] = roll.next_commitment
        # A seed that was shown only for an unopposed answer would tell which hidden calls have an opponent.
        if sight < Sight.AS_SHOWN:
            return evidence
        allowed = [_allowed_facts(roll, index, sight) for index in range(len(roll.outcome.sides))]
        if all("dice" in keys for keys in allowed) or sight == Sight.EVERYTHING:
            evidence |= {"seed": roll.seed, "phrase": roll.phrase, "derivation": roll.derivation, "draws": roll.draws}
            whole = all(key in keys for side, keys in zip(roll.outcome.sides, allowed, strict=True) for key in side)
            reads_others = any(part.role != "acts" and part.reads for part in roll.parts)
            if sight == Sight.EVERYTHING or (whole and not reads_others):
                evidence |= msgspec.to_builtins({"version": roll.version, "terms": roll.terms, "outcome": roll.outcome})
        return evidence


def disclose(record: Announced, viewer: Viewer, marks: Sequence[Mark] = ()) -> Disclosure | None:
    """What the viewer may know of the record, or None, in which case it must seem not to exist."""
    audience = record.audience
    revealed = [mark.room_id for mark in marks if mark.mark == "reveal"] if marks else ()
    if viewer.rooms is not None and viewer.rooms.isdisjoint((record.room_id, *revealed)):
        return None
    if not (audience.secrecy == "public" or revealed or viewer.is_monitor or viewer.id in told_directly(record)):
        return None
    caller = hidden_by(record)
    if revealed:
        sight = Sight.AS_SHOWN
    elif audience.secrecy == "blind" and viewer.id == record.by_id:
        sight = Sight.THAT_IT_HAPPENED
    else:
        sight = Sight.WITHOUT_TERMS if caller and caller != viewer.id else Sight.AS_SHOWN
    you = viewer.id if audience.named and any(player == viewer.id for player, _ in audience.named) else 0
    if not viewer.is_monitor:
        return Disclosure(record, marks, viewer, ViewKey(sight, sight, you))
    own_secret = audience.secrecy == "secret" and viewer.id == record.by_id
    owed_more = own_secret or audience.secrecy == "blind" or caller == viewer.id or viewer == AT_THE_SHELL
    return Disclosure(record, marks, viewer, ViewKey(Sight.EVERYTHING, Sight.EVERYTHING if owed_more else sight, you))


def hidden_by(record: Announced) -> int:
    """The caller, for a hidden call and its answers."""
    if isinstance(record, Roll):
        return record.hidden_by
    return record.by_id if isinstance(record, CallRecord) and record.hidden else 0


def _common_facts(record: Announced, marks: Sequence[Mark]) -> Facts:
    audience = record.audience
    facts: Facts = {
        "id": record.id,
        "system": record.system,
        "by": record.by,
        "room": record.room,
        "time": record.time,
        "secrecy": audience.secrecy,
    }
    if record.via:
        facts["via"] = record.via
    if audience.named:
        facts["to"] = [name for _, name in audience.named]
    if audience.monitors:
        facts["monitors"] = audience.monitors
    for mark in marks:
        if mark.mark != "unseal":
            said: Facts = {"by": mark.by, "time": mark.time} | ({"why": mark.why} if mark.why else {})
            facts["void" if mark.mark == "void" else "revealed"] = said
    return facts


def _allowed_facts(roll: Roll, index: int, sight: Sight) -> Collection[str]:
    if sight == Sight.EVERYTHING:
        return roll.outcome.sides[index].keys()
    rules, part = rules_named(roll.system), roll.parts[index]
    if sight == Sight.AS_SHOWN:
        allowed = rules.shown(roll.outcome, index) if part.role == "acts" else rules.opposing_facts
    else:
        allowed = rules.hidden_call_facts if sight == Sight.WITHOUT_TERMS and index == 0 else frozenset()
    # Under a hidden call there is no total for the dice to be set against, so they give nothing away.
    return allowed.difference(part.withheld) if part.withheld and sight == Sight.AS_SHOWN else allowed


def _add_roll_facts(facts: Facts, roll: Roll, sight: Sight) -> None:
    first, outcome = roll.parts[0], roll.outcome
    if roll.call:
        facts["call"] = roll.call
    if roll.hidden_by:
        facts["hidden"] = True
    if sight == Sight.THAT_IT_HAPPENED:
        facts["sides"] = [{"who": roll.by}]
        return
    if sight == Sight.WITHOUT_TERMS:
        side: Facts = {"who": first.who, "trait": first.bare_trait or first.trait}
        facts["sides"] = [_let_through(outcome.sides[0], _allowed_facts(roll, 0, sight), side)]
        return
    facts["sides"] = sides = []
    for index, side in enumerate(outcome.sides):
        sides.append(_let_through(side, _allowed_facts(roll, index, sight), _part_facts(roll.parts[index], sight)))
    if len(roll.parts) > 1:
        _add_opposition_facts(facts, roll, sight)
    if roll.switches:
        facts["switches"] = list(roll.switches)
    if roll.notes:
        facts["notes"] = roll.notes
    if roll.task:
        facts["task"] = roll.task


def _add_opposition_facts(facts: Facts, roll: Roll, sight: Sight) -> None:
    outcome, names = roll.outcome, [part.who for part in roll.parts]
    if passive := roll.parts[len(outcome.sides) :]:
        facts["against"] = [_part_facts(part, sight) for part in passive]
    if len(outcome.sides) > 1:
        facts["winner"] = None if outcome.winner is None else names[outcome.winner]
    if outcome.ranking:
        facts["ranking"] = [[names[index] for index in place] for place in outcome.ranking]
    if outcome.all_fail:
        facts["all_fail"] = True


def _let_through(side: Facts, keys: Collection[str], shown: Facts) -> Facts:
    for key in side:
        if key in keys:
            shown[key] = side[key]
    return shown


def _part_facts(part: Part, sight: Sight) -> Facts:
    facts: Facts = {"who": part.who, "trait": part.trait}
    if part.modifiers:
        facts["modifiers"] = part.modifiers
    if part.changed:
        facts["changed"] = list(part.changed)
    if part.standing:
        in_full = part.role == "acts" or sight == Sight.EVERYTHING
        facts["standing"] = [f"{each.name} {each.modifier}" if in_full else each.name for each in part.standing]
    return facts


def _add_proof_facts(facts: Facts, proof: Proof) -> None:
    own, *rivals = (_part_facts(part, Sight.AS_SHOWN) for part in proof.parts)
    facts |= own | {"relation": proof.claim.relation}
    if proof.claim.value:
        facts["value"] = proof.claim.value
    if rivals:
        facts["against"] = rivals


def _add_call_facts(facts: dict[str, Any], call: CallRecord, sight: Sight, marks: Sequence[Mark]) -> None:
    facts |= {"asked": list(call.asked), "trait": call.trait}
    if call.hidden:
        facts |= {"hidden": True, "seal": call.seal}
    if sight >= Sight.AS_SHOWN or any(mark.mark == "unseal" for mark in marks):
        facts |= {"terms": call.terms} | ({"salt": call.salt} if call.hidden else {})
