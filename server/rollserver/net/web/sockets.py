"""A WebSocket as a session's link: a text message is one typed line, and each event is one JSON message."""

from typing import Any

from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure
from twisted.web.websocket import WebSocketTransport
from wsproto.frame_protocol import FrameProtocol

from rollserver.net.web.frames import Frames, MessageTooLong
from rollserver.net.web.port import Visit
from rollserver.sessions.session import Session
from rollserver.views.events.base import untyped
from rollserver.views.messages import Message

_FRAMES_AT_A_TIME = 64
_WIRE_FORM = "websocket"
_FRAMER = FrameProtocol(client=False, extensions=[])
#: A message of up to this many times limits.line_bytes is refused like a long line. A longer one is never read.
LINES_IN_A_MESSAGE = 4
_NORMAL, _NOT_TEXT, _TOO_LONG = 1000, 1003, 1009


class SocketLink:
    session: Session
    _socket: WebSocketTransport
    _next_ping: IDelayedCall

    def __init__(self, visit: Visit, channel: Any, address: str) -> None:
        self._visit = visit
        self._channel = channel  # once upgraded, it reads frames and calls the methods below
        self._address = address
        self._server = visit.port.server
        self._frames = Frames(self._server.game.limits.line_bytes * LINES_IN_A_MESSAGE)
        self._is_paused = False

    def negotiationStarted(self, transport: WebSocketTransport) -> None:
        self._socket = transport

    def negotiationFinished(self) -> None:
        self.session = self._server.open(self, self._address)
        self.session.speak_json(True)
        self._visit.link = self
        self._plan_ping()
        self._server.greet(self.session)

    def connectionLost(self, reason: Failure) -> None:
        self._next_ping.cancel()
        # A locked phone closes its socket properly, but only after it has stopped reading.
        self._server.end(self.session, was_cut=True)

    def receive(self, data: bytes) -> None:
        self._frames.receive(data)
        self.resume_input()

    def resume_input(self) -> None:
        """Takes a bounded helping of frames, and reads the socket only while nothing is left over."""
        for _ in range(_FRAMES_AT_A_TIME):
            if self._visit.disconnecting:
                return
            if self._server.is_full(self.session):
                self._set_paused(True)
                return
            try:
                frame = self._frames.next_frame()
            except MessageTooLong:
                most = self._server.game.limits.line_bytes
                self._hang_up(_TOO_LONG, f"That message is far over {most:,} bytes (limits.line_bytes). Goodbye.")
                return
            if frame is None:
                self._set_paused(False)
                return
            self._channel.dataReceived(frame)
        self._set_paused(True)
        self._server.game.clock.callLater(0, self.resume_input)

    def _set_paused(self, is_paused: bool) -> None:
        if is_paused != self._is_paused:
            self._is_paused = is_paused
            (self._visit.transport.pauseProducing if is_paused else self._visit.transport.resumeProducing)()

    def textMessageReceived(self, message: str) -> None:
        if len(message.encode()) > self._server.game.limits.line_bytes:
            self._server.refuse_long_line(self.session)
        else:
            self._server.submit(self.session, message)

    def bytesMessageReceived(self, data: bytes | bytearray) -> None:
        self._hang_up(_NOT_TEXT, "This socket takes text messages only. Goodbye.")

    def pongReceived(self, payload: bytes) -> None:
        """A ping is there to keep routers and proxies from dropping an idle link, so its answer tells nothing."""

    def send(self, message: Message) -> None:
        if not self.session.format.json:  # after +output text, which a socket has no way to obey
            self.session.speak_json(True)
        if not self._visit.disconnecting:
            # A server's frames are not masked, so one serves every listener.
            if _WIRE_FORM not in message.wire:
                message.wire[_WIRE_FORM] = bytes(_FRAMER.send_data(message.json().decode()))
            self._visit.write(message.wire[_WIRE_FORM])

    @property
    def is_behind(self) -> bool:
        return self._visit.is_behind

    def hide_input(self, hidden: bool) -> None:
        """A socket echoes nothing."""

    def close(self) -> None:
        self._close(_NORMAL)

    def _hang_up(self, code: int, why: str) -> None:
        self.send(Message.of(untyped("closing", why, "notice")))
        self._close(code)
        self._server.end(self.session)

    def _close(self, code: int) -> None:
        if not self._visit.disconnecting:
            self._socket.loseConnection(code)

    def _plan_ping(self) -> None:
        game = self._server.game
        self._next_ping = game.clock.callLater(game.settings.server.keep_alive_seconds, self._ping)

    def _ping(self) -> None:
        self._plan_ping()
        if not self._visit.disconnecting:
            self._socket.ping()
