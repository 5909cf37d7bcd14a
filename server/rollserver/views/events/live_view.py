"""The events of a connection's view."""

from msgspec import UNSET, UnsetType

from rollserver.views.events.base import Event


class ViewPart(Event, frozen=True, kw_only=True, tag="view"):
    """After `+view`, a part of the view at first and whenever it changes. `answer` is the event that the part's
    `command` would be answered with now, or else `error` is its refusal."""

    part: str
    command: str
    answer: object | UnsetType = UNSET
    error: str | UnsetType = UNSET


class Viewing(Event, frozen=True, kw_only=True, tag="viewing"):
    """`+view`, with the parts that are being kept up to date."""

    parts: list[str]


class Me(Event, frozen=True, kw_only=True, tag="me"):
    """`+me`. `may` lists what you may do in this room as: `keeper`, `runner`, `monitor` and `owner`. `claimable` says
    that the game has no owner yet."""

    name: str
    may: list[str]
    claimable: bool
