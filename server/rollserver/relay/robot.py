"""The robot's connection to the MUSH. It sends one command at a time, and waits for the object to confirm it.

A MUSH rations each connection's commands, so all that gathers during a wait goes into the next one.
"""

import math
import re
import secrets
import socket
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from rollserver.relay import softcode
from rollserver.relay.softcode import Request

_TELNET_COMMAND = re.compile(rb"\xff(?:[\xfb-\xfe].|.)", re.DOTALL)
_WRONG_LOGIN = "has a different password"
_SECONDS_TO_LOG_IN = 10
_SECONDS_TO_CONFIRM = 30
_SECONDS_BETWEEN_PROBES = 60  # which also keeps the MUSH from dropping the robot as idle
_LONGEST_LINE = 2**16
_MOST_WAITING = 5000


class MushLost(Exception):
    """The message says why, in one line."""


class MushRefused(MushLost):
    """The MUSH is there, but does not let the robot in or lacks the softcode."""


class Login(NamedTuple):
    host: str
    port: int
    name: str
    password: str


class _Output(NamedTuple):
    entries: list[str]
    answered: list[str]

    @property
    def size(self) -> int:
        return len(softcode.show(*self).encode())


class Robot:
    def __init__(self, login: Login) -> None:
        self._secret = secrets.token_hex(16)
        self._unread = b""
        self._requests: list[Request] = []
        self._outbox: deque[_Output] = deque()
        self._awaited = ""
        self._sent_at = 0.0
        try:
            self._socket = socket.create_connection((login.host, login.port), _SECONDS_TO_LOG_IN)
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        except (OSError, UnicodeError) as error:
            raise MushLost(f"Cannot connect to the MUSH at {login.host}, port {login.port}: {_why(error)}.") from None
        try:
            self._log_in(login)
        except BaseException:
            self.close()
            raise

    def _log_in(self, login: Login) -> None:
        self._send(f"connect {login.name} {login.password}")
        if not self._ask(f"think {self._secret} in", "in"):
            raise MushRefused(f"The MUSH did not let {login.name} in. Check the robot's name and password.")
        if not self._ask(softcode.hello(self._secret), "ok"):
            raise MushRefused(f"The MUSH lacks the softcode for {login.name}. rollserver relay --softcode prints it.")
        self._requests.sort(key=softcode.order_typed)

    def _ask(self, command: str, answer: str) -> bool:
        self._send(command, answer)
        with suppress(TimeoutError):
            while self._awaited and time.monotonic() < self._sent_at + _SECONDS_TO_LOG_IN:
                self._receive()
        return not self._awaited

    def fileno(self) -> int:
        return self._socket.fileno()

    def read(self) -> None:
        """Call it when the socket is readable."""
        with suppress(TimeoutError):
            self._receive()

    def take_requests(self) -> list[Request]:
        requests, self._requests = self._requests, []
        return requests

    def show(self, entries: Iterable[str], answered: Iterable[str] = ()) -> None:
        """Where they fit in one command, the entries are shown and the requests forgotten together, or neither."""
        whole = _Output(list(entries), list(answered))
        if whole.size <= softcode.COMMAND_BYTES:
            self._outbox.append(whole)
        else:
            self._outbox.extend(_Output([entry], []) for entry in whole.entries)
            self._outbox.extend(_Output([], [request]) for request in whole.answered)
        if len(self._outbox) > _MOST_WAITING:
            raise MushLost("The MUSH does not take lines as fast as they come.")

    def flush(self) -> None:
        """Sends what it may now. Call it every few seconds at least."""
        waited = time.monotonic() - self._sent_at
        if self._awaited:
            if waited > _SECONDS_TO_CONFIRM:
                raise MushLost(f"The MUSH has not answered in {_SECONDS_TO_CONFIRM} seconds.")
        elif self._outbox or waited > _SECONDS_BETWEEN_PROBES:
            entries: list[str] = []
            answered: list[str] = []
            size = 0
            while self._outbox and (not size or size + self._outbox[0].size <= softcode.COMMAND_BYTES):
                output = self._outbox.popleft()
                entries += output.entries
                answered += output.answered
                size += output.size
            self._send(softcode.show(entries, answered), "ok")

    def close(self) -> None:
        self._socket.close()

    def _send(self, command: str, answer: str = "") -> None:
        self._awaited, self._sent_at = answer, time.monotonic()
        try:
            self._socket.sendall(f"{command}\r\n".encode(errors="replace"))
        except OSError as error:
            raise MushLost(f"Lost the MUSH: {_why(error)}.") from None

    def _receive(self) -> None:
        try:
            data = self._socket.recv(65536)
            if hasattr(socket, "TCP_QUICKACK"):  # a MUSH holds its next line back until this one is acknowledged
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, True)
        except TimeoutError:
            raise
        except OSError as error:
            raise MushLost(f"Lost the MUSH: {_why(error)}.") from None
        if not data:
            raise MushLost("The MUSH closed the connection.")
        *lines, rest = (self._unread + data).split(b"\n")
        self._unread = rest[:_LONGEST_LINE]
        for line in lines:
            self._read_line(_TELNET_COMMAND.sub(b"", line).decode(errors="replace").rstrip("\r"))

    def _read_line(self, line: str) -> None:
        """Players can page the robot, but they cannot start a line with the secret."""
        secret, _, text = line.partition(" ")
        if secret != self._secret:
            if self._awaited == "in" and _WRONG_LOGIN in line:
                self._sent_at = -math.inf  # there is no need to wait any longer
            return
        if text == self._awaited:
            self._awaited = ""
        elif request := softcode.read_request(text):
            self._requests.append(request)


def _why(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error)
