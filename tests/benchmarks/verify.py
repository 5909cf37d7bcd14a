"""Times `rollserver ledger` and `verify`, with their peak memory. Run it as: python tests/benchmarks/verify.py

The ledger comes from a game in which ten players roll in all four systems and with straight dice. Each figure is the
median of three runs of the whole program, its start included. It needs a Unix system.
"""

import os
import platform
import subprocess
import sys
import tempfile
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from time import perf_counter

SIZES = (1_000, 100_000)
PLAYERS, RUNS = 10, 3
ROLLS = (
    "+roll 4d6kh3+2",
    "+roll str vs Sample Ogre",
    "+roll/pool 4+3 diff 9",
    "+roll/chronicle 4D+2B vs 12",
    "+roll/d100 45% diff 4",
)


def play(folder, records):
    """In a process of its own, since a child's peak memory starts from its parent's."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "support"))
    from harness import Table

    with closing(Table(Path(folder), "limits.throttle=false")) as table:
        players = [table.player(f"Player{number}") for number in range(PLAYERS)]
        for player in players:
            player.do(f"+room/new Room of {player.name}")
        for player in islice(cycle(players), int(records) // PLAYERS - 1):
            player.feed("".join(f"{line}\r\n" for line in ROLLS * 2).encode())
            table.settle()
            table.forget()
            table.events_seen.clear()


def measure(output, *arguments):
    """Seconds, and peak resident megabytes."""
    with output.open("wb") as file:
        start = perf_counter()
        process = subprocess.Popen([sys.executable, "-m", "rollserver", *arguments], stdout=file)
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def main():
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for records in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            game, ledger, report = (Path(folder) / name for name in ("game", "ledger.jsonl", "report"))
            subprocess.run([sys.executable, __file__, game, str(records)], check=True)
            for output, arguments in ((ledger, ("ledger", "--data", game)), (report, ("verify", ledger))):
                seconds, memory = map(median, zip(*(measure(output, *arguments) for _ in range(RUNS)), strict=True))
                print(f"{records:,} records, {arguments[0]}: {seconds:.2f} s, {memory:.1f} MB at the peak")
            assert f"Good ledger: {records} records" in report.read_text().replace(",", "")
            print(f"{records:,} records, the file: {ledger.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    play(*sys.argv[1:]) if sys.argv[1:] else main()
