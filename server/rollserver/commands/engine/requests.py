"""A request that carries an id is carried out once. Asking again, even after a restart, gets the first answer."""

from hashlib import sha256
from typing import Any

import msgspec

from rollserver.commands.engine.turn import Turn
from rollserver.rules.refusal import Refusal
from rollserver.views.events import ROLL_MARKER, Event, notice
from rollserver.views.replays import disclosed
from rollserver.views.rolls import record_event

_TOO_LONG = "The rest of that answer was too long to keep."
_CUT_SHORT = Refusal("That macro was cut short after the commands shown.")


def _asker(turn: Turn) -> int:
    """Each token has ids of its own, so a bot is never handed an answer from outside its scope."""
    return turn.session.token.id if turn.session.token else turn.session.player


def _fingerprint(turn: Turn) -> str:
    assert turn.exchange.request
    return sha256(turn.exchange.request.command.encode()).hexdigest()


def repeat_answer(turn: Turn) -> bool:
    """Answers a request that another exchange has carried out, and says whether it did."""
    exchange = turn.exchange
    if exchange.id is None or exchange.is_remembered or not turn.session.player:
        return False
    if turn.game.store.is_request_unstored(_asker(turn), str(exchange.id)):
        turn.settle()
    remembered = turn.game.store.remembered_request(_asker(turn), str(exchange.id))
    if remembered:
        _repeat(turn, *remembered)
    return bool(remembered)


def _repeat(turn: Turn, summary: dict[str, Any], *events: dict[str, Any]) -> None:
    if summary["command"] != _fingerprint(turn):
        turn.refusal = Refusal("That request id was used for another command. Give each request its own.")
        return
    turn.exchange.is_repeat = True
    turn.refusal = Refusal(*summary["error"]) if "error" in summary else None
    for data in events:
        if event := _restored(turn, data):
            turn.show(event.as_replay("Repeated: "))


def _stored(event: Event) -> dict[str, Any]:
    """A roll is in history already, so only its receipt is kept."""
    return {"receipt_of": event.data["id"]} if event.is_live_roll else event.data


def _restored(turn: Turn, data: dict[str, Any]) -> Event | None:
    if "event" not in data:
        archive = turn.game.store.archive
        for row, disclosure in disclosed(filter(None, [archive.by_receipt(data["receipt_of"])]), archive, turn.viewer):
            return record_event(disclosure, cursor=turn.game.cursors.of_event(row.seq))
        return None
    event = Event("", data.get("text", "").removeprefix(ROLL_MARKER))
    event.data = data
    return event


def _keep_replies(turn: Turn) -> None:
    """A macro's answer is written again at each step, so what is kept of it has a bound."""
    exchange, most = turn.exchange, turn.game.limits.output_bytes // 4
    for sessions, event in turn.outputs:
        if exchange.session in sessions and exchange.reply_bytes <= most:
            data = _stored(event)
            exchange.reply_bytes += len(msgspec.json.encode(data))
            exchange.replies.append(data if exchange.reply_bytes <= most else notice(_TOO_LONG).data)


def remember_answer(turn: Turn) -> None:
    """Written in the same commit as the command's own changes."""
    exchange, session = turn.exchange, turn.session
    if exchange.id is None or not session.player:
        return
    exchange.is_remembered = True
    _keep_replies(turn)
    summary: dict[str, object] = {"command": _fingerprint(turn)}
    if refusal := exchange.placed(turn.refusal) if turn.refusal else _CUT_SHORT if exchange.following else None:
        summary["error"] = (refusal.message, refusal.code)
    most = turn.game.limits.remembered_requests
    turn.game.store.remember_request(_asker(turn), str(exchange.id), [summary, *exchange.replies], most)
