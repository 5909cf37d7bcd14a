"""Plays the manual's page on tracks."""

from transcripts import ROOT, reads_as, steps

PAGE = (ROOT / "docs" / "tracks.md").read_text(encoding="utf-8")


def test_the_fight(table):
    people = {"Mara": table.monitor("Mara"), "Nim": table.player("Nim")}
    table.dice(3, 4)
    table.game.store.new_receipt = iter(["K7QF2M"]).__next__
    for step, shown in steps(PAGE):
        name, _, line = step.partition("> ")
        answer = people[name].do(line)
        assert not shown or reads_as(answer, shown), f"{step}\n{answer}"
