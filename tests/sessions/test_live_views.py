"""+view: the server keeps a connection's view current, and it holds what typing would show."""

import pytest


def changed(client):
    client.table.wait(0.02)
    parts = {event["part"]: event.get("answer") or event["error"] for event in client.all("view")}
    client.events.clear()
    return parts


@pytest.fixture
def ann(table):
    table.monitor()
    ann = table.player("Ann", "Strength 12")
    ann.do("+view")
    return ann


def test_each_part_is_what_its_command_answers(ann):
    ann.table.wait(0.02)
    parts = ann.all("view")
    assert {"me", "room", "sheet", "calls", "turns"} <= {part["part"] for part in parts}
    for part in parts:
        ann.type(part["command"])
        assert part.get("answer", part.get("error")) in (ann.events[0], ann.events[0]["text"])


def test_only_the_parts_that_changed_are_sent(ann, table):
    changed(ann)
    table.owner.do("+sheet/set Ann=Strength 9")
    assert {name: part["values"] for name, part in changed(ann).items()} == {"sheet": {"Strength": 9}}
    table.owner.do("+roll 1d6")
    assert changed(ann) == {}


def test_a_hidden_change_sends_nothing(ann, table):
    changed(ann)
    table.owner.do("+npc/add/hidden Lurker=Strength 15")
    assert changed(ann) == {}
    table.owner.do("+npc/show Lurker")
    assert "Lurker" in changed(ann)["room"]["npcs"]


def test_a_part_is_refused_as_its_command_would_be_and_follows_a_change_of_role(ann, table):
    table.player("Bob", "Strength 7")
    ann.do("+view rival=+sheet Bob")
    assert changed(ann)["rival"] == ann.refused("+sheet Bob")
    table.owner.do("+monitor/add Ann")
    parts = changed(ann)
    assert (parts["rival"]["values"], parts["me"]["may"]) == ({"Strength": 7}, ["keeper", "runner", "monitor"])
    table.owner.do("+monitor/remove Ann")
    assert isinstance(changed(ann)["rival"], str)


@pytest.mark.parametrize("line", ["+roll 1d6", "say hello", "+recap", "+view"])
def test_only_a_command_that_looks_can_be_a_part(ann, line):
    assert "one of these commands" in ann.refused(f"+view part={line}")


def test_parts_are_limited(ann):
    for number in range(32 - len(ann.last("viewing")["parts"])):
        ann.do(f"+view part{number}=look")
    assert ann.refused("+view another=look") == "A view has 32 parts at most."
    ann.do("+view part0=")
    ann.do("+view another=look")


@pytest.mark.parametrize("line", ["+view/off", "LOGOUT"])
def test_a_view_ends(ann, table, line):
    changed(ann)
    ann.do(line)
    table.owner.do("+npc/add Goblin")
    assert changed(ann) == {}


@pytest.mark.logs_errors
def test_a_change_that_was_not_stored_is_never_in_a_view(ann, table):
    changed(ann)
    table.break_disk()
    table.owner.refused("+npc/add Goblin")
    assert changed(ann) == {}


def test_slow_views_are_read_in_slices_and_each_person_gets_a_turn(ann, table):
    crowd = [table.log_in("Ann") for _ in range(3)]
    bob = table.player("Bob")
    for client in (*crowd, bob):
        client.do("+view")
    table.wait(0.02)
    table.owner.do("+npc/add Goblin")
    table.line_seconds = 0.01
    order = []
    for _ in range(100):
        table.wait(0.02)
        news = [client for client in (ann, *crowd, bob) if client.all("view") and client not in order]
        assert len(news) <= 1
        order += news
    assert order == [ann, bob, *crowd]


def test_a_glance_shows_hidden_tracks_and_npcs_only_to_whoever_runs_them(ann, table):
    def glance(client):
        client.do("+glance")
        found = client.last("glance")["characters"]
        return [(each["name"], each["hidden"], [track["name"] for track in each["tracks"]]) for each in found]

    mon = table.owner
    for line in ("+sample/remove", "+npc/add Goblin10", "+npc/add Goblin2", "+npc/add/hidden Lurker"):
        mon.do(line)
    mon.do("+track/add Goblin2=Health 5/5")
    mon.do("+track/add/shown Goblin10=Armour 2")
    people = [("Ann", False, []), ("Mon", False, [])]
    assert glance(ann) == [*people, ("Goblin2", False, []), ("Goblin10", False, ["Armour"])]
    assert glance(mon)[2:] == [("Goblin2", False, ["Health"]), ("Goblin10", False, ["Armour"]), ("Lurker", True, [])]
    mon.do("+npc/show Lurker")
    assert glance(mon)[-1] == glance(ann)[-1] == ("Lurker", False, [])
