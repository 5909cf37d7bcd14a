import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from jsonschema import Draft202012Validator

from event_schema import as_text, build, check_events, generated_files
from rollserver import standalone
from rollserver.client import Proof, Roll, Side, event_schema
from rollserver.errors import Code
from rollserver.views.events.base import as_data
from rollserver.views.events.frame import Text
from rollserver.views.events.kinds import decode_event

SCHEMA = build()
RELEASED = json.loads(Path(__file__).with_name("events-0.1.0.schema.json").read_bytes())


def test_the_published_schema_and_the_page_of_events_are_current():
    for file, text in generated_files().items():
        is_current = file.read_text(encoding="utf-8") == text
        assert is_current, f"{file.name} is out of date. Run: python tests/support/event_schema.py"
    assert event_schema() == SCHEMA
    Draft202012Validator.check_schema(SCHEMA)
    assert set(re.findall(r'"#/\$defs/([^"]*)"', as_text(SCHEMA))) <= SCHEMA["$defs"].keys()


def test_its_version_and_codes_are_the_servers(table):
    assert table.player("Ann").last("login")["schema"] == SCHEMA["version"]
    assert SCHEMA["$defs"]["Code"]["enum"] == list(get_args(Code))


def facts_in(schema, root, path=""):
    """Each key, each choice of an enum and each key that is always there, by its path."""
    if "$ref" in schema:
        yield from facts_in(root["$defs"][schema["$ref"].rpartition("/")[2]], root, path)
    yield from (f"{path} may be {choice}" for choice in schema.get("enum", ()))
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from facts_in(inner, root, f"{path}.{key}")
    yield from (f"{path}.{key} is always there" for key in schema.get("required", ()))
    for inner in (*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")):
        if inner:
            yield from facts_in(inner, root, path)


@pytest.mark.parametrize("kind", RELEASED["properties"]["event"]["enum"])
def test_every_key_of_the_first_release_stays(kind):
    then, now = (set(facts_in(schema["$defs"][kind], schema, kind)) for schema in (RELEASED, SCHEMA))
    assert then - now <= {"proof.modifiers", "proof.standing"}  # which no proof ever had


def test_every_event_that_the_first_release_stored_decodes_whole():
    backup = Path(__file__).parents[1] / "releases/0.1.0/game.backup"
    with closing(sqlite3.connect(f"{backup.as_uri()}?immutable=1", uri=True)) as db:
        stored = [json.loads(body) for (body,) in db.execute("SELECT body FROM history WHERE hash IS NULL")]
    assert len({each["event"] for each in stored}) > 5
    for data in stored:
        decoded = as_data(decode_event(data))
        for roll in decoded["rolls"] if data["event"] == "call_summary" else ():
            del roll["event"]  # which the rolls of a summary lacked
        assert decoded == data


def test_a_stored_event_that_no_longer_fits_keeps_its_text():
    assert decode_event({"event": "speech", "text": "Ann waves.", "time": 5}) == Text(text="Ann waves.", time=5)


def test_it_takes_a_roll_with_a_new_field_but_not_with_a_wrong_one():
    validator, roll = Draft202012Validator(SCHEMA), standalone.roll("3d6")
    assert validator.is_valid(roll) and validator.is_valid(roll | {"new": 1})
    for wrong in ({"id": "k7"}, {"sides": [{"who": "Ann", "total": "9"}]}, {"sides": [{}]}, {"event": "rol"}):
        assert not validator.is_valid(roll | wrong)


@pytest.mark.parametrize("change", [{"new": 1}, {"secrecy": "hush"}, {"time": "now"}, {"event": "rol"}])
def test_the_check_on_every_test_notices_drift_after_a_good_event(change):
    roll = standalone.roll("3d6")
    check_events([roll])
    with pytest.raises(AssertionError, match=r"roll event|not in the schema"):
        check_events([roll, roll | change])


@pytest.mark.parametrize(("typed", "name"), [(Roll, "roll"), (Proof, "proof"), (Side, "Side")])
def test_the_clients_types_agree_with_it(typed, name):
    assert typed.__annotations__.keys() <= SCHEMA["$defs"][name]["properties"].keys()
