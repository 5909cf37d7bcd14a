"""Finished transactions wait here, unheard, until one commit has stored them all."""

import logging
from typing import Protocol

from twisted.internet.interfaces import IReactorTime

from rollserver.store.folder import StoreError
from rollserver.store.store import Store

log = logging.getLogger("rollserver")


class Finished(Protocol):
    def lose(self) -> None:
        """Nothing that it wrote was kept."""

    def deliver(self) -> None: ...


class Batch:
    def __init__(self, store: Store, clock: IReactorTime) -> None:
        self._clock = clock
        self._is_due = False
        self._store = store
        self._transactions: list[Finished] = []
        self._is_failing = False

    def add(self, transaction: Finished) -> None:
        self._transactions.append(transaction)

    def flush_soon(self) -> None:
        """For transactions that end outside the scheduler's pass. Those of one turn of the reactor share a commit."""
        if not self._store.has_queued_writes:
            self.flush()
        elif not self._is_due:
            self._is_due = True
            self._clock.callLater(0, self._flush_when_due)

    def _flush_when_due(self) -> None:
        self._is_due = False
        self.flush()

    def flush(self) -> None:
        if not self._transactions:
            return
        transactions, self._transactions = self._transactions, []
        try:
            if self._store.commit() and self._is_failing:
                self._is_failing = False
                log.warning("The database takes writes again.")
        except StoreError as error:
            if not self._is_failing:
                self._is_failing = True
                log.error("Cannot write to the database (%s). Rolls and changes are refused until that mends.", error)
            for transaction in reversed(transactions):
                transaction.lose()
        for transaction in transactions:
            transaction.deliver()
