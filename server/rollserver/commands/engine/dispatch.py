"""The one way in. Every line from every protocol is read, permitted, run, stored and answered here."""

from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from twisted.python.failure import Failure

from rollgrammar import SentenceError
from rollserver.commands import permissions
from rollserver.commands.engine import requests
from rollserver.commands.engine.exchange import Exchange, read_request
from rollserver.commands.engine.faults import log_bug
from rollserver.commands.engine.game import Game
from rollserver.commands.engine.table import COMMANDS, Command, read_line
from rollserver.commands.engine.throws import ManyDice
from rollserver.commands.engine.turn import Turn, Wait
from rollserver.rules.refusal import Refusal
from rollserver.sessions.scheduler import Scheduler
from rollserver.sessions.session import Session
from rollserver.views.events import clean, holds_editing_keys

Running = Coroutine[Any, Any, None]
_BUG = "That hit a bug in the server, and nothing was done. It is in the host's log."
_GARBLED = "Your client sent cursor or editing keys as text, so nothing was done. Type it again; Backspace works."
_LOG_IN_FIRST = "Log in first with connect <name> <password>, or make a character with create <name> <password>."


class Dispatcher:
    def __init__(self, game: Game) -> None:
        self._game = game
        self.scheduler = Scheduler(game.clock, game.timer, game.limits, game.shares, self._take_line, game.batch.flush)
        self.in_flight = 0

    def turn_down(self, session: Session, refusal: Refusal) -> None:
        """Answers, in its place among the session's lines, something that never became a line."""

        def answer() -> None:
            turn = Turn(self._game, Exchange(session))
            turn.refuse(refusal)
            self._finish(turn)

        self.scheduler.submit(session, answer)

    def _take_line(self, session: Session, typed: str) -> None:
        line, is_garbled = clean(typed).strip(), holds_editing_keys(typed)
        if session.prompted and line != "IDLE" and not line.startswith("@@"):
            # A blank line gives up.
            line, session.prompted = line and f"{session.prompted} {line}", ""
            session.link.hide_input(False)
        if line:
            self._take_turn(Exchange(session), line, is_garbled)

    def _take_turn(self, exchange: Exchange, line: str, is_garbled: bool = False) -> None:
        turn = Turn(self._game, exchange)
        self._advance(turn, self._begin, turn, line, is_garbled)

    def _begin(self, turn: Turn, line: str, is_garbled: bool) -> Running | None:
        if line[0] == "{" and turn.exchange.request is None:
            turn.exchange.request = read_request(line)
            line = clean(turn.exchange.request.command).strip()
            is_garbled = holds_editing_keys(turn.exchange.request.command)
            if requests.repeat_answer(turn) or not line:
                return None
        command = self._read(turn, line)
        if is_garbled and (command.family != "talk" or "[[" in line):
            raise Refusal(_GARBLED, "syntax")
        if not command.batched:
            turn.settle()
        permissions.check(turn, command.name)
        switches = turn.switches
        try:
            return command.handler(turn)
        except ManyDice as many:
            return self._throw_then_run(turn, command, switches, many)

    async def _throw_then_run(self, turn: Turn, command: Command, switches: frozenset[str], many: ManyDice) -> None:
        """Takes the command back, has a worker draw its dice, and runs it again, so that every check is made afresh."""
        payer = turn.session.payer
        turn.start_again()
        turn.switches = switches
        self.scheduler.pause(payer)  # or another of the player's connections could use these seeds meanwhile
        try:
            turn.thrown = await turn.in_worker("roll", many.throw)
        finally:
            self.scheduler.resume(payer)
        command.handler(turn)

    def _read(self, turn: Turn, line: str) -> Command:
        try:
            command, turn.switches, turn.text = read_line(line, turn.world.catalog)
        except Refusal:
            if turn.session.player:
                raise
            raise Refusal(_LOG_IN_FIRST, "login_required") from None  # it may be a password, so it is not repeated
        if turn.text[-5:].lower() == "#help" and _asks_for_help(command, turn.text):
            command, turn.switches, turn.text = COMMANDS["help"], frozenset(), command.name
        turn.name, turn.usage, turn.line = command.name, command.usage, line
        return command

    def _advance(self, turn: Turn, step: Callable[..., Running | None], *arguments: Any) -> None:
        """Runs a command to its end or to its next wait."""
        try:
            if (running := step(*arguments)) is not None and self._wait(turn, running, running.send, None):
                return
        except Exception as error:
            self._refuse(turn, error)
        self._finish(turn)

    def _wait(self, turn: Turn, running: Running, resume: Callable[[Any], Wait[Any]], value: Any) -> bool:
        try:
            wait = resume(value)
        except StopIteration:
            return False
        turn.session.is_waiting, turn.session.job = True, wait.deferred
        self.in_flight += 1
        wait.deferred.addBoth(self._resume, turn, running, _standing(turn))
        return True

    def _resume(self, result: Any, turn: Turn, running: Running, before: tuple[int, bool]) -> None:
        self.in_flight -= 1
        game, session = self._game, turn.session
        session.job = None
        if session.is_closed:
            running.close()
            return
        began = game.timer()
        self._continue(result, turn, running, before)
        game.shares.charge(session.payer, "reactor_ms", (game.timer() - began) * 1000, game.clock.seconds())
        game.batch.flush_soon()

    def _continue(self, result: Any, turn: Turn, running: Running, before: tuple[int, bool]) -> None:
        self.scheduler.release(turn.session)
        turn.settle()
        try:
            if _standing(turn) != before:
                raise Refusal("Your role changed while that was being worked out. Type it again.", "forbidden")
            permissions.check(turn, turn.name)
            resume, value = (running.throw, result.value) if isinstance(result, Failure) else (running.send, result)
            if requests.repeat_answer(turn):  # it came by another connection too, and finished there meanwhile
                running.close()
            elif self._wait(turn, running, resume, value):
                return
        except Exception as error:
            running.close()
            self._refuse(turn, error)
        self._finish(turn)

    @staticmethod
    def _refuse(turn: Turn, error: Exception) -> None:
        if isinstance(error, SentenceError):
            error = Refusal(str(error), "syntax")
        elif not isinstance(error, Refusal):
            log_bug(turn.name or "a command", error)
            error = Refusal(_BUG, "internal")
        turn.refuse(error)

    def _finish(self, turn: Turn) -> None:
        exchange, command = turn.exchange, COMMANDS.get(turn.name)
        if not turn.has_written:
            turn.must_keep = False
        elif command and not command.holds_secrets:
            exchange.has_written = True
            if turn.session.player in turn.world.monitors:
                permissions.audit(turn)
        if exchange.request and exchange.has_written:
            requests.remember_answer(turn)
        turn.finish()
        # Later turns build on a changed world, so they must not start while it could still be taken back.
        if turn.changes or exchange.following or not (command and command.batched):
            self._game.batch.flush()
        if exchange.following and not turn.session.is_closed:
            turn.session.inputs.insert(0, partial(self._take_turn, exchange, exchange.following.pop(0)))
            self.scheduler.wake(turn.session)


def _standing(turn: Turn) -> tuple[int, bool]:
    return turn.session.player, turn.session.player in turn.world.monitors


def _asks_for_help(command: Command, text: str) -> bool:
    """`say see #help` is speech, but `+roll str #help` is no roll."""
    return len(text) == len("#help") or (command.name[0] == "+" and command.family != "talk" and "#" not in text[:-5])
