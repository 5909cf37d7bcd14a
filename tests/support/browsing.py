"""A player in a real browser, and a relay on loopback with which a test breaks their link."""

import socket
import threading
from contextlib import suppress

from playwright.sync_api import expect

from harness import PASSWORD
from live import PATIENCE

expect.set_options(timeout=PATIENCE * 1000 / 2)


class Tab:
    def __init__(self, page, address):
        self.page = page
        self.frames = []  # everything that reached its sockets
        self.faults = []
        self.feed = page.locator("#feed")
        self.line = page.get_by_label("Type a line")
        self.trouble = page.locator("#trouble")
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: self.frames.append(frame)))
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda message: "Content Security" in message.text and self.faults.append(message.text))
        page.goto(address)

    def submit_login(self, name, password=PASSWORD, is_new=False):
        self.page.get_by_label("I am new" if is_new else "I have a character").check()
        self.page.get_by_label("Name", exact=True).fill(name)
        self.page.get_by_label("Password").fill(password)
        self.page.keyboard.press("Enter")

    def enter(self, name, is_new=True):
        self.submit_login(name, is_new=is_new)
        expect(self.line).to_be_visible()
        return self

    def type(self, line):
        self.line.fill(line)
        self.line.press("Enter")

    def sees(self, text):
        expect(self.feed).to_contain_text(text)

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def card(self, receipt):
        return self.feed.locator(f'[data-receipt="{receipt}"]')

    def roll(self, action):
        """The card that a typed line, or a click on something, adds to the feed."""
        cards = self.feed.locator(".card")
        count = cards.count()
        self.type(action) if isinstance(action, str) else action.click()
        expect(cards.nth(count).or_(self.feed.locator(".refusal")).first).to_be_attached()
        assert not self.feed.locator(".refusal").all_text_contents()
        return cards.nth(count)


class Relay:
    def __init__(self, target):
        self._target = target
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self.port = self._listener.getsockname()[1]
        self.is_down = False  # new connections are refused
        self.is_deaf = False  # what the server sends is thrown away
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self.is_down:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._target))
                self._sockets += [near, far]
                for source, sink in ((near, far), (far, near)):
                    threading.Thread(target=self._pass, args=(source, sink, source is far), daemon=True).start()

    def _pass(self, source, sink, is_from_server):
        with suppress(OSError):
            while data := source.recv(65536):
                if not (is_from_server and self.is_deaf):
                    sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def cut(self):
        self.is_down = True
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_down = self.is_deaf = False

    def close(self):
        self.cut()
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        for each in (self._listener, *self._sockets):
            each.close()
