"""A finished command's answer, which waits in the batch. What the command stores and sends is charged here."""

from collections import Counter

from rollserver.engine.response import Response
from rollserver.engine.transaction import Transaction
from rollserver.sessions.session import Session


class PendingAnswer:
    __slots__ = ("_payer", "_response", "_transaction", "lose")

    def __init__(self, transaction: Transaction, response: Response) -> None:
        self._transaction = transaction
        self._response = response
        self._payer = response.session.payer
        self.lose = transaction.lose
        game = transaction.game
        if game.shares.are_limited and response.session.player not in game.world.monitors:
            game.shares.charge(self._payer, "stored_bytes", transaction.bytes_stored, game.clock.seconds())

    def deliver(self) -> None:
        transaction, game = self._transaction, self._transaction.game
        began = game.timer()
        self._response.answer(transaction.outputs, transaction.refusal)
        if game.shares.are_limited:
            now = game.clock.seconds()
            game.shares.charge(self._payer, "reactor_ms", (game.timer() - began) * 1000, now)
            game.shares.charge(self._payer, "sent_bytes", self._most_bytes_sent(), now)
        transaction.run_after_commit()

    def _most_bytes_sent(self) -> int:
        """The most that any one connection got. The first of a message's listeners stands for all of them."""
        received: Counter[Session | None] = Counter()
        for sessions, message in self._transaction.outputs:
            received[next(iter(sessions), None)] += message.bytes_sent
        return max(received.values(), default=0)
