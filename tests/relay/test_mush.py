"""`rollserver relay` between a real server and Debian's TinyMUX, as it ships."""

import json
import re
import signal
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

import tinymux
from harness import receipt_of
from live import PATIENCE, Server, run
from relaying import RelayProcess, install_softcode

pytestmark = pytest.mark.skipif(not tinymux.IS_INSTALLED, reason="TinyMUX is not installed (Debian's is tinymux)")

SOFTCODE = "[pemit(*Cat,gotcha)] [add(1,2)] %n %r %0 ##; @pemit *Cat=gotcha; {say gotcha} \\[x\\] ),( é"
#: The game shows a reason's square brackets as round ones.
AS_A_REASON = SOFTCODE.replace("[", "(").replace("]", ")")


class Stage:
    """Ann, Bob and Cat stand together in the MUSH, and Dan in another room."""

    def __init__(self, stack, folder):
        self._stack, self.folder = stack, folder
        self.mux = stack.enter_context(closing(tinymux.Mux()))
        self.start_server(0)
        self.monitor = self.server.owner()
        self.token = self.monitor.do("+token/new mush=relay", "token")["secret"]
        install_softcode(self.mux)
        self.seat("create")
        self.mux.wizard.do(f"@teleport *Dan={re.search('#[0-9]+', self.mux.wizard.do('@dig Attic'))[0]}")
        self.start_relay()
        self.forget()

    def start_server(self, port):
        self.server = self._stack.enter_context(closing(Server(self.folder, port=port)))

    def start_relay(self, **options):
        self.relay = self._stack.enter_context(closing(RelayProcess(self.mux, self.server.port, self.token, **options)))
        if not options:
            self.relay.wait_for("Connected to the game")

    def seat(self, verb):
        self.people = [self.mux.player(name, verb) for name in ("Ann", "Bob", "Cat", "Dan")]
        self.ann, self.bob, self.cat, self.dan = self.people

    def forget(self):
        """Returns what each was sent, once the relay has shown all that it had."""
        heard = self.dan.ask("+dice +fingerprint", "fingerprint of").rpartition("\n")[0]
        return [each.heard() for each in self.people[:3]] + [heard]

    def rolls(self):
        records = map(json.loads, run("ledger", "--data", self.folder).stdout.splitlines())
        return [each for each in records if each["kind"] == "roll"]

    def play_a_round(self):
        self.forget()
        contest = self.ann.ask(f"+contest me, Bob=1d1000 # {SOFTCODE}", ">> ")
        assert AS_A_REASON in contest and self.forget() == ["", contest, contest, ""]
        private = self.bob.ask(f"+roll 1d1000 to Ann # {SOFTCODE}", ">> ")
        assert AS_A_REASON in private and self.forget() == [private.replace("(to Ann)", "(to you)"), "", "", ""]
        self.cat.ask(f"+verify {receipt_of(private)}", "There is no receipt")
        # Its Command line has what was typed, square brackets and all.
        assert SOFTCODE in self.ann.ask(f"+verify {receipt_of(private)}", "Digest")
        assert self.forget() == [""] * 4


@pytest.fixture
def stage(tmp_path):
    with ExitStack() as stack:
        stage = Stage(stack, tmp_path / "data")
        yield stage
        assert not re.search("Traceback|A bug", stage.relay.log + stage.server.log)


def test_a_contest_and_a_private_roll_across_a_restart_of_each_side(stage):
    stage.ann.ask("+sheet/set me=Strength 14", "Strength")
    stage.play_a_round()

    stage.server.stop(kill=True)
    stage.relay.wait_for("Trying again")
    stage.ann.ask("+roll 1d6", "away, so nothing was done")
    stage.start_server(stage.server.port)
    stage.relay.wait_for("Connected to the game", times=2)
    stage.play_a_round()

    stage.mux.stop()
    stage.mux.start()
    stage.seat("connect")
    stage.relay.wait_for("Connected to the game", times=3)
    stage.play_a_round()

    stage.relay.process.terminate()
    assert stage.relay.process.wait(PATIENCE) == 0
    stage.ann.ask("+roll 1d6", "away, so nothing was done")
    stage.start_relay()
    stage.play_a_round()
    assert len(stage.rolls()) == 8
    stage.ann.ask("+prove str", ">> Ann's Strength is 14")
    assert "Odds of Ann" in stage.ann.ask("+odds str", "%")
    stage.mux.wizard.ask("think kept [words(lattr(loc(*DiceRobot)/Q_*))]", "kept 0")


def test_a_roll_in_flight_is_neither_lost_nor_doubled(stage):
    # The relay dies after it has handed the request to the game.
    stage.ann.ask("+roll 1d6", ">> ")
    stage.monitor.do("+join Limbo")
    stage.server.process.send_signal(signal.SIGSTOP)
    stage.ann.do("+roll 1d1000 # first")
    stage.relay.wait_until_it_has_sent(stage.server.port)
    stage.relay.process.kill()
    stage.server.process.send_signal(signal.SIGCONT)
    stage.start_relay()
    first = stage.ann.wait_for(">> .*first").splitlines()[-1]
    assert [heard.count(first) for heard in stage.forget()] == [0, 1, 1, 0]

    # The game dies holding the request.
    stage.server.process.send_signal(signal.SIGSTOP)
    stage.ann.do("+roll 1d1000 to Bob # second")
    stage.relay.wait_until_it_has_sent(stage.server.port)
    stage.server.stop(kill=True)
    stage.ann.wait_for("is kept")
    stage.start_server(stage.server.port)
    stage.ann.wait_for(">> .*second")
    assert [heard.count("second") for heard in stage.forget()] == [0, 1, 0, 0]
    assert [roll.get("reason") for roll in stage.rolls()] == [None, "first", "second"]


def test_no_player_can_ask_as_another(stage):
    wizard, cat = stage.mux.wizard, stage.cat
    stage.ann.ask("+sheet/set me=Strength 14", "Strength")
    thing = wizard.do("think loc(*DiceRobot)").splitlines()[-1]
    ann = wizard.do(f"think u({thing}/FN_ID,num(*Ann))")
    assert "PERMISSION DENIED" in cat.do(f"think get({thing}/SECRET)")
    forged = f"guess new Q_1 {ann} Ann%t#0:0 Limbo%t+roll 1d6%t%tend"
    for line in ("dice.hello guess", f"page DiceRobot=%r{forged}", f"dice.show =players {ann} |>> Ann rolls 20"):
        cat.do(line)
    cat.do("@create Puppet")
    cat.do("@force Puppet=+roll 1d6")
    assert ">> " not in "".join(stage.forget()) and stage.rolls() == []

    # Neither her name nor, once she is gone, her number makes anyone her.
    stage.ann.do("@name me=Annabel")
    cat.do("@name me=Ann")
    assert "Strength 14" not in cat.ask("+sheet", "Strength")
    assert "Annabel" in stage.ann.ask("+sheet", "Strength 14")
    wizard.do("@destroy/instant/override *Annabel")
    wizard.do("@dbck")
    heir = stage.mux.player("Annabel")
    assert heir.do("think num(me)") == ann.partition(":")[0]
    assert "Strength 14" not in heir.ask("+sheet", "Strength")


def test_a_monitors_call_is_answered_in_the_mush_and_a_long_answer_comes_whole(stage):
    stage.ann.ask("+roll 1d6", ">> ")
    stage.monitor.do("+join Limbo")
    stage.monitor.do("+call Bob=Strength")
    stage.bob.wait_for("Mon calls on Bob")
    stage.bob.ask("+answer", ">> Bob")
    printable = "".join(map(chr, range(33, 127))).replace("%", "")
    stage.monitor.do(f"@emit {printable * 90} The end")
    assert stage.cat.wait_for("The end").replace("\n", "").count(printable) == 90


def test_the_game_learns_of_no_dark_onlooker_and_no_unfindable_room(stage):
    for line in ("@teleport me=#0", "@set me=dark", "@set here=unfindable"):
        stage.mux.wizard.do(line)
    stage.ann.ask("+roll 1d6", ">> ")
    stage.mux.wizard.wait_for(">> Ann")
    rooms = {each["name"]: each["room"] for each in stage.monitor.do("WHO", "who")["players"]}
    assert rooms == {"Mon": "Lobby", "Ann": "Somewhere", "Bob": "Somewhere", "Cat": "Somewhere", "Dan": "Attic"}


def test_the_relay_says_why_it_cannot_start(stage):
    stage.token = "rst_wrong"
    stage.start_relay(password=tinymux.PASSWORD)
    assert stage.relay.process.wait(PATIENCE) == 3 and "token is wrong" in stage.relay.log
    stage.start_relay(password="wrong")
    assert stage.relay.process.wait(PATIENCE) == 3 and "name and password" in stage.relay.log


def test_the_manuals_lines_remove_the_softcode_and_it_can_be_pasted_again(stage):
    manual = (Path(__file__).parents[2] / "docs/mush.md").read_text(encoding="utf-8")
    for line in re.search(r"To remove or replace it.*?```text\n(.*?)```", manual, re.DOTALL)[1].splitlines():
        stage.mux.wizard.do(line)
    stage.mux.stop()
    stage.relay.process.kill()
    stage.mux.start()
    stage.seat("connect")
    assert "Huh?" in stage.ann.do("+roll 1d6")
    install_softcode(stage.mux)
    stage.start_relay()
    stage.ann.ask("+roll 1d6", ">> Ann")
    assert stage.mux.wizard.do("think get(me/STARTUP)").count("DICE_RELAY") == 1
