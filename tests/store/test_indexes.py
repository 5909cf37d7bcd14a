"""History reads alike whether a row is in the indexes yet or not, and no receipt is issued twice."""

import random
from itertools import product

import pytest

from rollserver.store import indexes
from rollserver.store.archive import Search

LINES = ["+roll 1d6", "+roll/secret 1d6", "+roll 1d6 to Ann", "say hi", "+prove str", "+join Den", "+join Lobby"]


@pytest.fixture
def short_tail(monkeypatch):
    monkeypatch.setattr(indexes, "TAIL_ROWS", 7)


def covered(table):
    return table.game.store._db.execute(f"SELECT {indexes.INDEXED}").fetchone()[0]


def play(table, lines=120):
    pick = random.Random(5).choice
    people = [table.monitor("Mon"), table.player("Ann", "Strength 11"), table.player("Bob", "Strength 9")]
    people[0].do("+room/new Den")
    for number in range(lines):
        pick(people).type(pick(LINES))
        if number % 10 == 0:
            people[0].do("+roll Ann's str")
    return people


def every_search(table):
    world, archive = table.game.world, table.game.store.archive
    players = [None, *(world.player_named(name).id for name in ("Mon", "Ann", "Bob"))]
    rooms = [None, *(world.room_named(name).id for name in ("Lobby", "Den"))]
    ranges = [{}, {"after": 30, "before": 90}, {"after": 95, "oldest_first": True}]
    return [
        [row.seq for row in archive.search(Search(witness, character, room=room, secrecy=secrecy, **bounds))]
        for witness, character, room, secrecy, bounds in product(players, players, rooms, [(), ("public",)], ranges)
    ]


def test_every_search_finds_the_same_rows_with_and_without_the_indexes(new_table, monkeypatch):
    scanned, indexed = new_table(), new_table()
    play(scanned)
    monkeypatch.setattr(indexes, "TAIL_ROWS", 17)
    play(indexed)
    assert covered(scanned) == 0 and 90 < covered(indexed) < indexed.game.store.seq
    found = every_search(indexed)
    assert found == every_search(scanned)
    assert sum(map(bool, found)) > len(found) / 2


def test_a_receipt_verifies_in_the_tail_in_the_index_and_after_a_restart(table, short_tail):
    ann = table.player("Ann")
    receipts = [ann.roll("+roll 1d6")["id"] for _ in range(17)]
    table.restart()
    ann = table.log_in("Ann")
    assert 0 < covered(table) < table.game.store.seq
    for receipt in receipts:
        ann.do(f"+verify {receipt}")
        assert ann.last("roll")["id"] == receipt


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("later_rolls", [0, 10])
def test_a_receipt_is_never_issued_again(table, monkeypatch, short_tail, restarts, later_rolls):
    ann = table.player("Ann")
    used, *_ = (ann.roll("+roll 1d6")["id"] for _ in range(1 + later_rolls))
    if restarts:
        table.restart()
        ann = table.log_in("Ann")
    draws = iter([{used}, {used, "FRESH2"}])
    table.game.store._indexes._free.clear()
    monkeypatch.setattr(indexes, "random_receipts", lambda _: next(draws))
    assert ann.roll("+roll 1d6")["id"] == "FRESH2"


def test_rolls_in_one_commit_get_different_receipts(table, monkeypatch):
    ann, draws = table.player("Ann"), iter([{"FIRST2"}, {"FIRST2"}, {"OTHER2"}])
    table.game.store._indexes._free.clear()
    monkeypatch.setattr(indexes, "random_receipts", lambda _: next(draws))
    ann.type("+roll 1d6\n+roll 1d6")
    assert [roll["id"] for roll in ann.all("roll")] == ["FIRST2", "OTHER2"]


@pytest.mark.logs_errors
def test_a_failed_commit_leaves_the_indexes_whole(table, short_tail):
    ann, receipts = table.player("Ann"), []
    for _ in range(20):
        table.break_disk()
        assert "cannot write" in ann.type("+roll 1d6")
        table.break_disk(False)
        receipts.append(ann.roll("+roll 1d6")["id"])
    ann.do("+rolls Ann")
    listed = [roll["id"] for roll in ann.all("roll")]
    assert covered(table) and len(listed) > 7 and listed == receipts[::-1][: len(listed)]
