"""Open calls, and the ends of calls. The event of a new call is a record's, in `rolls`."""

from typing import Any

from msgspec import UNSET, UnsetType

from rollserver.views.events.base import Event
from rollserver.views.events.rolls import Receipt


class CallList(Event, frozen=True, kw_only=True, tag="calls"):
    """The answer to `+calls`. Each of `calls` has the fields of a `call` event, and `missing`, a list of names."""

    style = "heading"
    calls: list[dict[str, Any]]
    page: int | UnsetType = UNSET
    more: bool | UnsetType = UNSET


class CallClosed(Event, frozen=True, kw_only=True, tag="call_closed"):
    """A call is ended by `+call/close`."""

    id: Receipt
    by: str


class CallSummary(Event, frozen=True, kw_only=True, tag="call_summary"):
    """A call's answers, best first, sent to its caller. Each of `rolls` has the fields of a `roll` event. The summary
    of `+call/secret` has no `id`."""

    style = "heading"
    id: Receipt | UnsetType = UNSET
    rolls: list[dict[str, Any]]
    missing: list[str]
