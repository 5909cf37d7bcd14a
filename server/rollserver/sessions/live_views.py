"""Keeps each connection's view of the game up to date, so that a client draws what is true and guesses nothing.

A view is made of named parts. After a change to the game every part is read again, and sent if it differs from what
the connection last got. The reading is done in short slices, one person after another, so that it never delays play.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from twisted.internet.interfaces import IReactorTime

from rollserver.sessions.scheduler import Timer
from rollserver.sessions.session import Session
from rollserver.sessions.shares import Payer
from rollserver.views.events.base import Event
from rollserver.views.messages import Message

_SLICE_SECONDS = 0.005
_PAUSE_SECONDS = 0.02


@dataclass(slots=True)
class Part:
    read: Callable[[], Event]
    sent: Event | None = None
    version: int = -1  # of the game, when the part was last read


class LiveViews:
    def __init__(self, clock: IReactorTime, timer: Timer, flush: Callable[[], None]) -> None:
        self._clock = clock
        self._timer = timer
        self._flush = flush
        self._views: dict[Session, dict[str, Part]] = {}
        self._version = 0
        self._work: Iterator[None] | None = None

    def parts_of(self, session: Session) -> list[str]:
        return list(self._views.get(session, ()))

    def keep(self, session: Session, name: str, read: Callable[[], Event]) -> None:
        self._views.setdefault(session, {})[name] = Part(read)
        self._begin()

    def drop_part(self, session: Session, name: str) -> None:
        self._views.get(session, {}).pop(name, None)

    def drop(self, session: Session) -> None:
        self._views.pop(session, None)

    def note_change(self) -> None:
        if self._views:
            self._version += 1
            self._begin()

    def _begin(self) -> None:
        if self._work is None:
            self._work = self._refresh_all()
            self._clock.callLater(_PAUSE_SECONDS, self._run_slice, self._work)

    def _run_slice(self, work: Iterator[None]) -> None:
        self._flush()  # nothing is shown before it is stored
        deadline = self._timer() + _SLICE_SECONDS
        for _ in work:
            if self._timer() >= deadline:
                self._clock.callLater(_PAUSE_SECONDS, self._run_slice, work)
                return
        self._work = None
        if any(part.version != self._version for parts in self._views.values() for part in parts.values()):
            self._begin()

    def _refresh_all(self) -> Iterator[None]:
        """Yields after each part. A person's first connection comes before anyone's second."""
        by_person: dict[Payer, deque[Session]] = {}
        for session in list(self._views):
            if session.is_closed or not session.player:
                self.drop(session)
                continue
            by_person.setdefault(session.payer, deque()).append(session)
        turns = deque(by_person.values())
        while turns:
            sessions = turns.popleft()
            session = sessions.popleft()
            if sessions:
                turns.append(sessions)
            for name in self.parts_of(session):
                self._refresh(session, name)
                yield

    def _refresh(self, session: Session, name: str) -> None:
        part = self._views.get(session, {}).get(name)
        if part is None or part.version == self._version or not session.player or session.link.is_behind:
            return
        part.version = self._version
        event = part.read()
        if event != part.sent:
            part.sent = event
            session.link.send(Message.of(event))
