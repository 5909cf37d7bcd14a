"""What the shipped games cost: a roll beside one in Python, their odds, and reading all their files."""

import subprocess
import sys
import time
from itertools import count, cycle
from statistics import median

from load import rolls_a_second
from servers import Rollserver

from rollserver import standalone
from rollserver.rules.files import SHIPPED

#: Twenty dice, with every option that adds to the work. A game that rolls fewer has its dearest roll.
DEAREST = {
    "blades": "20",
    "coc": "50 with bonus 2",
    "cofd": "20 with again 8, rote",
    "d20": "5 at +19d4 diff 50 with advantage, attack",
    "fate": "2 diff 3",
    "free": "20d6",
    "fs3": "20",
    "pbta": "1",
    "savage": "12",
    "shadowrun": "20 diff 4 with edge",
    "v5": "20 diff 8 with hunger 5",
    "wod": "20 with specialty, willpower",
}
_READ_ALL = """
import re, time
from pathlib import Path
from rollserver.rules import argo, chronicle, d100, pool, straight

def used():
    return time.process_time(), int(re.search(r"VmRSS:\\s*([0-9]+)", Path("/proc/self/status").read_text())[1])

before = used()
from rollserver.rules.files import SHIPPED, shipped_system
list(map(shipped_system, SHIPPED))
print(*(now - then for now, then in zip(used(), before)))
"""


def _rolls(folder, options):
    kinds = {
        "repeated lines": lambda form: cycle([form % 7]),
        # A reason makes each line new, so that it is parsed and bound afresh.
        "no line repeated": lambda form: (form % 7 + b" # %d" % number for number in count()),
    }
    with Rollserver(folder / "game") as server:
        clients = [server.seat(f"P{number:04}", f"Table{number // 5:02}") for number in range(50)]
        for kind, lines in kinds.items():
            sources = [
                (line + b"\r\n" for line in lines(form)) for form in (b"+roll/pool 6+0 diff %d", b"+roll/wod 6 diff %d")
            ]
            runs = [
                [rolls_a_second(clients, each, options.seconds, False) for each in sources] for _ in range(options.runs)
            ]
            print(f"A wod roll, {kind}: {median(pool / wod for pool, wod in runs):.2f} times the cost of a pool roll")


def _odds(options):
    for game in SHIPPED:
        times = []
        for _ in range(options.runs):
            began = time.perf_counter()
            standalone.odds(DEAREST[game], game)
            times.append(time.perf_counter() - began)
        print(
            f"Odds in {game} of {DEAREST[game]}: {median(times) * 1000:.0f} ms, and {times[0] * 1000:.0f} ms at first"
        )


def games(folder, options):
    _rolls(folder, options)
    _odds(options)
    runs = [subprocess.check_output([sys.executable, "-c", _READ_ALL]).split() for _ in range(options.runs)]
    seconds, kilobytes = (median(map(float, each)) for each in zip(*runs, strict=True))
    print(f"Importing and reading all {len(SHIPPED)} games: {seconds:.2f} s and {kilobytes / 1000:.1f} MB")
