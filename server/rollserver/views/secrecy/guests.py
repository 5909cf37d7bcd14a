"""What guests may do and hear beyond the rules for any player, and what an outside place is shown."""

from collections.abc import Sequence

from rollserver.errors import Refusal
from rollserver.ledger.records import Announced, Mark
from rollserver.views.secrecy.disclosure import BYSTANDER, Disclosure, disclose

#: A guest is where the relay says, and has no account or connection of their own.
_CLOSED_SCOPES = ("account", "rooms", "relay", "any")
_OPEN_ANYWAY = ("help", "+do", "+system <id>")
#: Like `WHO` and `+rooms`, these would tell where the other guests are, which their own game may keep secret.
_CLOSED_ANYWAY = ("+finger", "+view")


def check_open_to_guests(command: str, scope: str) -> None:
    if command in _CLOSED_ANYWAY or (scope in _CLOSED_SCOPES and command not in _OPEN_ANYWAY):
        raise Refusal(f"{command} does not work through a relay.", "forbidden")


def disclose_to_place(record: Announced, marks: Sequence[Mark]) -> Disclosure | None:
    """Anyone may be standing in an outside place, so it is shown what a bystander is."""
    return disclose(record, BYSTANDER, marks) if record.audience.secrecy == "public" else None
