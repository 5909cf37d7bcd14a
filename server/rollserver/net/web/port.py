"""The page's port. A connection makes one request with no body, and is then closed or becomes a WebSocket.

`twisted.web` is loaded by the first request, so a game that is played over telnet alone never pays for it.
"""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING, Any

from twisted.internet.interfaces import IAddress, IDelayedCall
from twisted.internet.protocol import Protocol, ServerFactory, connectionDone
from twisted.python.failure import Failure

from rollserver.engine.bugs import log_bug
from rollserver.engine.server import GameServer
from rollserver.net.tcp import set_options
from rollserver.net.web.origins import Origins
from rollserver.net.write_buffer import WriteBuffer
from rollserver.sessions.guards import address_group

if TYPE_CHECKING:
    from rollserver.net.web.site import Site
    from rollserver.net.web.sockets import SocketLink

HEAD_BYTES = 16384
REQUEST_SECONDS = 20
#: Beyond limits.connections_per_address, since a browser fetches the page's files several at a time.
SPARE_REQUESTS = 16
_END_OF_HEAD = b"\r\n\r\n"


class Visit(Protocol):
    """One connection. It is the transport that `twisted.web` sees, so all that is written there is capped."""

    transport: Any
    _buffer: WriteBuffer
    _deadline: IDelayedCall

    def __init__(self, port: "WebPort") -> None:
        self.port = port
        self.link: SocketLink | None = None
        self.disconnecting = False
        self._received = b""
        self._address = ""

    def connectionMade(self) -> None:
        game, waiting = self.port.server.game, self.port.requests_from
        set_options(self.transport, game.settings.server.keep_alive_seconds)
        self.port.count += 1
        self._buffer = WriteBuffer(self.transport, game.clock, game.limits.output_bytes)
        self._deadline = game.clock.callLater(REQUEST_SECONDS, self._abort)
        self._address = address_group(self.transport.getPeer().host)
        waiting[self._address] += 1
        if game.limits.throttle and waiting[self._address] > game.limits.connections_per_address + SPARE_REQUESTS:
            self._abort()

    def dataReceived(self, data: bytes) -> None:
        if self.disconnecting:
            return
        if self.link:
            self.link.receive(data)
            return
        had_head = _END_OF_HEAD in self._received
        self._received += data
        if _END_OF_HEAD not in self._received[:HEAD_BYTES]:
            if len(self._received) >= HEAD_BYTES:
                self.refuse("431 Request Header Fields Too Large")
        elif not had_head:
            self.transport.pauseProducing()
            self.port.when_loaded(self)

    def answer(self, site: "Site") -> None:
        if self.disconnecting:
            return
        head, _, rest = self._received.partition(_END_OF_HEAD)
        self._received = b""
        self.transport.resumeProducing()
        site.answer(self, head + _END_OF_HEAD)
        if self.link:
            self._end_request()
            self.link.receive(rest)
        else:
            self.refuse("413 Content Too Large")  # unless it was answered, it waits for a body

    def refuse(self, status: str) -> None:
        self.write(_response(status))
        self.loseConnection()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.disconnecting = True
        self.port.count -= 1
        self._buffer.lost()
        self._end_request()
        if self.link:
            self.link.connectionLost(reason)

    def _end_request(self) -> None:
        if self._deadline.active():
            self._deadline.cancel()
        if self._address:
            self.port.requests_from[self._address] -= 1
            if not self.port.requests_from[self._address]:
                del self.port.requests_from[self._address]
            self._address = ""

    def _abort(self) -> None:
        self.disconnecting = True
        self.transport.abortConnection()

    def write(self, data: bytes) -> None:
        if not self.disconnecting:
            self._buffer.write(data)

    @property
    def is_behind(self) -> bool:
        return self._buffer.is_behind

    def writeSequence(self, data: list[bytes]) -> None:
        self.write(b"".join(data))

    def loseConnection(self) -> None:
        if not self.disconnecting:
            self.disconnecting = True
            self._buffer.close()

    def getPeer(self) -> Any:
        return self.transport.getPeer()

    def getHost(self) -> Any:
        return self.transport.getHost()


class WebPort(ServerFactory):
    noisy = False

    def __init__(self, server: GameServer) -> None:
        self.server = server
        self.origins = Origins(server.game.settings.server)
        self.requests_from: Counter[str] = Counter()
        self.count = 0
        self._site: Site | None = None
        self._early: list[Visit] = []

    def buildProtocol(self, addr: IAddress | None) -> Visit:
        return Visit(self)

    def refusal(self, message: str) -> bytes:
        return _response("503 Service Unavailable", f"{message}\n".encode())

    def when_loaded(self, visit: Visit) -> None:
        if self._site:
            visit.answer(self._site)
            return
        self._early.append(visit)
        if len(self._early) == 1:
            self.server.game.workers("read", partial(_load_site, self.server)).addBoth(self._answer_early)

    def _answer_early(self, site: "Site | Failure") -> None:
        early, self._early = self._early, []
        if isinstance(site, Failure):
            log_bug("loading the page", site.value or Exception())
            for visit in early:
                visit.refuse("500 Internal Server Error")
        else:
            self._site = site
            for visit in early:
                visit.answer(site)


def _response(status: str, body: bytes = b"") -> bytes:
    headers = f"Content-Type: text/plain; charset=utf-8\r\nContent-Length: {len(body)}\r\nConnection: close"
    return f"HTTP/1.1 {status}\r\n{headers}\r\n\r\n".encode() + body


def _load_site(server: GameServer) -> "Site":
    from rollserver.net.web.site import Site

    return Site(server.game.settings)
