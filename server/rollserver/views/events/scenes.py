"""Scenes, their logs and their initiative orders."""

from typing import Literal

from msgspec import UNSET, UnsetType

from rollserver.views.events.base import Event, Shape
from rollserver.views.events.tracks import Condition, Track

SceneChange = Literal["started", "ended", "removed"]


class Scene(Shape, frozen=True, kw_only=True):
    """A scene. `id` is the name by which `+log` knows it."""

    id: str
    title: str
    room: str
    runner: str
    started: int
    logged: bool
    running: bool


class Place(Shape, frozen=True, kw_only=True):
    """A character's place in an initiative order, with their shown tracks and conditions."""

    who: str
    score: int
    tracks: tuple[Track, ...] = ()
    conditions: tuple[Condition, ...] = ()


class SceneChanged(Event, frozen=True, kw_only=True, tag="scene"):
    """A scene starts or ends, or `+log/remove` removes its log."""

    style = "notice"
    how: SceneChange
    by: str
    id: str
    title: str
    room: str
    runner: str
    started: int
    logged: bool
    running: bool


class SceneList(Event, frozen=True, kw_only=True, tag="scenes"):
    """The answer to `+scene` and `+scenes`."""

    style = "heading"
    scenes: list[Scene]
    page: int | UnsetType = UNSET
    more: bool | UnsetType = UNSET


class SceneLog(Event, frozen=True, kw_only=True, tag="log"):
    """The answer to `+log`. `file` is a name under which to save the `content`."""

    id: str
    format: str
    file: str
    page: int
    content: str
    more: bool


class InitiativeOrder(Event, frozen=True, kw_only=True, tag="initiative"):
    """The answer to `+init`, and each change to the order."""

    style = "notice"
    order: list[Place]
    round: int
    acting: str | UnsetType = UNSET
