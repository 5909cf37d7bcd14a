"""One change to the game. It can be taken back, and what it sends is held until it is stored."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from rollserver.commands.engine.exchange import send
from rollserver.commands.engine.game import Game
from rollserver.rules.refusal import Refusal
from rollserver.sessions.session import Session
from rollserver.views.events import Event
from rollserver.world.tables import Change

T = TypeVar("T")
NOT_STORED = "The game cannot write to its disk, so that did not happen. Tell the host, and try again later."


class Work:
    __slots__ = (
        "_start",
        "afterwards",
        "changes",
        "game",
        "if_lost",
        "must_keep",
        "now",
        "outputs",
        "refusal",
        "undo",
        "world",
    )

    def __init__(self, game: Game) -> None:
        self.game = game
        self.world = game.world
        self.now = game.now()
        self.outputs: list[tuple[Iterable[Session], Event]] = []
        self.undo: list[Callable[[], object]] = []  # for state outside the world and the store
        self.afterwards: list[Callable[[], object]] = []  # once it is stored and delivered
        self.if_lost: list[Callable[[], object]] = []  # where the disk fails, even if it is delivered regardless
        self.changes: list[Change] = []
        self.must_keep = True  # false where it is worth delivering even if the disk is failing
        self.refusal: Refusal | None = None
        self._start = game.store.position()

    def settle(self) -> None:
        """Stores all earlier turns, so that the archive has them. Call it before changing anything."""
        self.game.batch.flush()
        self._start = self.game.store.position()
        self.now = self.game.now()

    def send(self, sessions: Iterable[Session], event: Event) -> None:
        self.outputs.append((sessions, event))

    @property
    def has_written(self) -> bool:
        return bool(self.world.journal) or self.game.store.has_written_since(self._start)

    def finish(self) -> None:
        if self.world.journal:
            self.changes = self.world.take_changes()
            self.game.store.save(self.changes)
        self.game.batch.add(self)

    def refuse(self, refusal: Refusal) -> None:
        self.changes = self.world.take_changes()
        self.game.store.rewind(self._start)
        self._take_back(refusal)

    def start_again(self) -> None:
        """Takes back all that it has done so far."""
        self.refuse(Refusal(""))
        self.refusal = None

    def _take_back(self, refusal: Refusal) -> None:
        self.world.undo(self.changes)
        for step in reversed(self.undo):
            step()
        self.changes, self.undo, self.outputs, self.afterwards = [], [], [], []
        self.refusal = refusal

    def lose(self) -> None:
        if self.must_keep:
            self._take_back(self.refusal or Refusal(NOT_STORED, "storage"))
        for step in self.if_lost:
            step()
        for _, event in self.outputs:
            if "replay" not in event.data:
                event.data.pop("cursor", None)  # its place in history will be given to something else

    def deliver(self) -> None:
        self._send_outputs()
        for step in self.afterwards:
            step()

    def _send_outputs(self) -> None:
        for sessions, event in self.outputs:
            for session in sessions:
                send(session, event)


def carry_out(game: Game, change: Callable[[Work], T]) -> T:
    """Makes and stores a change that no player typed, or raises `Refusal` having changed nothing."""
    game.batch.flush()
    work = Work(game)
    try:
        result = change(work)
    except BaseException:
        work.refuse(Refusal(""))
        raise
    work.finish()
    game.batch.flush()
    if work.refusal:
        raise work.refusal
    return result
