"""Looking up a typed receipt, and the rules for building a new roll on an earlier one."""

from typing import NamedTuple

from rollserver.engine.context import CommandContext
from rollserver.errors import Refusal
from rollserver.ledger.receipts import read_receipt
from rollserver.ledger.records import Announced, Mark, Roll, Secrecy
from rollserver.rules.facts import Side
from rollserver.views.replays import disclosed
from rollserver.views.secrecy.disclosure import BYSTANDER, Disclosure, Sight, Viewer, disclose
from rollserver.world.finding import Names


class Found(NamedTuple):
    seq: int
    record: Announced
    marks: list[Mark]
    disclosure: Disclosure

    def has_mark(self, mark: str) -> bool:
        return any(each.mark == mark for each in self.marks)

    def is_shown_to(self, viewer: Viewer) -> bool:
        disclosure = disclose(self.record, viewer, self.marks)
        return disclosure is not None and disclosure.view_key.sight >= Sight.AS_SHOWN

    def countable_roll(self) -> Roll:
        if not isinstance(self.record, Roll):
            raise Refusal(f"{self.record.id} is not a roll.")
        if self.has_mark("void"):
            raise Refusal(f"{self.record.id} was voided, so it does not count.")
        if self.disclosure.view_key.sight < Sight.AS_SHOWN:
            raise Refusal(f"You have not seen the result of {self.record.id}, so you cannot use it.", "forbidden")
        return self.record


def find_receipt(context: CommandContext, typed: str, viewer: Viewer | None = None) -> Found:
    """To someone outside its audience, a receipt is refused exactly as one that was never issued."""
    receipt, archive = read_receipt(typed), context.game.store.archive
    if row := archive.by_receipt(receipt):
        record = row.record()
        marks = archive.marks(record)
        if disclosure := disclose(record, viewer or context.viewer, marks):
            return Found(row.seq, record, marks, disclosure)
    either = "Either it was not shown to you, or it is not from this game's dice. A monitor can tell which."
    raise Refusal(f"There is no receipt {receipt} that you may see. {either}", "not_found")


class Citations:
    """The earlier rolls that one sentence names."""

    __slots__ = ("_cited", "_context", "_viewer", "used_up")

    def __init__(self, context: CommandContext, viewer: Viewer) -> None:
        self._context = context
        self._viewer = viewer
        self._cited: list[Found] = []
        self.used_up: list[str] = []

    @property
    def has_any(self) -> bool:
        return bool(self._cited)

    def earlier(self, receipt: str, once: bool) -> tuple[str, Side]:
        if not self._context.transaction.has_written:
            self._context.transaction.flush_earlier()
        found = find_receipt(self._context, receipt, self._viewer)
        roll = found.countable_roll()
        if once:
            if self._is_used(roll.id):
                raise Refusal(f"{roll.id} has already helped or hindered a roll, and it counts once.")
            self.used_up.append(roll.id)
        self._cited.append(found)
        return roll.system, found.disclosure.roll().sides[0]

    def _is_used(self, receipt: str) -> bool:
        """Only by a roll that the asker may know of, or the refusal would betray a secret one. A token counts what its
        owner knows, or one confined to another room would get a second use."""
        archive = self._context.game.store.archive
        uses = disclosed(archive.linked(receipt, "cite"), archive, Viewer(self._viewer.id, self._viewer.is_monitor))
        return any(not use.shown().void and use.view_key.sight != Sight.WITHOUT_TERMS for _, use in uses)

    def check_use(self, rolls: int, secrecy: Secrecy, to: Names) -> None:
        if len(set(self.used_up)) < len(self.used_up) or (self.used_up and rolls > 1):
            raise Refusal(f"{self.used_up[-1]} counts once, so name it once, in one roll against one opponent.")
        if not self._cited or self._viewer.is_monitor:
            return
        audience = [BYSTANDER] if secrecy == "public" else [Viewer(each.id, each.is_monitor) for each in to.characters]
        for found in self._cited:
            if not all(map(found.is_shown_to, audience)):
                receipt = found.record.id
                raise Refusal(f"Not all who would see this roll have seen {receipt}. First type: +reveal {receipt}")
