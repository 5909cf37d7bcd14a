"""Builds the published JSON Schema from the tables of docs/events.md, and checks events against it.

Run this file after changing those tables.
"""

import json
import re
from functools import cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from rollserver.client import event_schema

ROOT = Path(__file__).parents[2]
REFERENCE, PUBLISHED = ROOT / "docs/events.md", ROOT / "server/rollserver/events.schema.json"
_PLAIN = {"int": "integer", "bool": "boolean"} | {name: name for name in ("string", "number", "object", "null")}
_ADVICE = "Mend the event, or describe it in docs/events.md and then run: python tests/support/event_schema.py"


def _tables(text):
    """The rows of all tables, by the heading of their first column and then by name."""
    tables = {}
    for block in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        heading, _, *rows = ([cell.strip() for cell in line[1:-1].split("|")] for line in block.splitlines())
        tables.setdefault(heading[0], {}).update({name.strip("`"): cells for name, *cells in rows})
    return tables


def _type(text):
    if text[0] == "/":
        return {"type": "string", "pattern": text[1:-1]}
    if text[0] == '"':
        return {"enum": re.findall(r'"([^"]*)"', text)}
    if text[0] == "[":
        return {"type": "array", "items": _type(text[1:-1])}
    if text[0] == "{":
        return {"type": "object", "additionalProperties": _type(text[1:-1])}
    if " or " in text:
        return {"anyOf": [_type(each) for each in text.split(" or ")]}
    return {"type": _PLAIN[text]} if text in _PLAIN else {"$ref": f"#/$defs/{text}"}


def _fields(cell, shapes):
    for field in re.findall("`([^`]+)`", cell):
        if field.startswith("..."):
            yield from _fields(shapes[field[3:]][1], shapes)
        else:
            name, _, kind = field.partition(": ")
            yield name.removesuffix("?"), not name.endswith("?"), _type(kind or "string")


def _object(cell, shapes):
    fields = list(_fields(cell, shapes))
    required = list(dict.fromkeys(name for name, is_required, _ in fields if is_required))
    return {"type": "object", "properties": {name: kind for name, _, kind in fields}, "required": required}


def build():
    text = REFERENCE.read_text(encoding="utf-8")
    tables, version = _tables(text), int(re.search(r"schema version (\d+)", text)[1])
    shapes, kinds = tables["Shape"], tables["Kind"]
    rows = [(name, note, _object(f"`...Common` {cell}", shapes)) for name, (note, cell) in kinds.items()]
    rows += [(name, note, _object(cell, shapes)) for name, (note, cell) in shapes.items()]
    rows += [(name, note, _type(cell.strip("`"))) for name, (note, cell) in tables["Type"].items()]
    rows += [("Code", "Why a command was refused", {"enum": list(tables["Code"])})]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$id": f"urn:rollserver:events:{version}",
        "title": "An event of rollserver",
        "version": version,
        "type": "object",
        "required": ["event"],
        "properties": {"event": {"enum": list(kinds)}},
        "allOf": [{"if": {"properties": {"event": {"const": kind}}}, "then": _type(kind)} for kind in kinds],
        "$defs": {name: ({"description": note} if note else {}) | schema for name, note, schema in rows},
    }


def as_text(schema):
    """One line for each kind and shape, so that a change makes a small difference."""

    def spell(key, value):
        if key == "allOf":
            return "[\n  " + ",\n  ".join(map(json.dumps, value)) + "\n ]"
        if key == "$defs":
            return "{\n  " + ",\n  ".join(f'"{name}": {json.dumps(each)}' for name, each in value.items()) + "\n }"
        return json.dumps(value)

    return "{\n" + ",\n".join(f' "{key}": {spell(key, value)}' for key, value in schema.items()) + "\n}\n"


@cache
def _closed_definitions():
    """The published schema allows fields that it does not name, but no test may see one."""
    closed = {"additionalProperties": False}
    return {name: each | closed if "properties" in each else each for name, each in event_schema()["$defs"].items()}


@cache
def _validator(kind):
    return Draft202012Validator({"$ref": f"#/$defs/{kind}", "$defs": _closed_definitions()})


@cache
def _choices():
    """The strings that some enum holds. Any other is alike to every enum."""
    return {
        word for found in re.findall(r'"enum": (\[.*?\])', json.dumps(event_schema())) for word in json.loads(found)
    }


def _shape(value):
    if isinstance(value, dict):
        return frozenset((key, _shape(each)) for key, each in value.items())
    if isinstance(value, list):
        return (frozenset(map(_shape, value)),)
    return value if isinstance(value, str) and value in _choices() else type(value)


_good_shapes = set()


def problem_with(event):
    if event["event"] not in _closed_definitions():
        return f"The kind {event['event']!r} is not in the schema"
    error = best_match(_validator(event["event"]).iter_errors(event))
    return error and f"A {event['event']} event, at {error.json_path}: {error.message[:300]}"


def check_events(events):
    """Validating is slow, so it is done once for each set of keys, types and choices."""
    problems = {}
    for shape, event in {_shape(event): event for event in events}.items():
        if shape not in _good_shapes:
            if problem := problem_with(event):
                problems[problem] = json.dumps(event)[:500]
            else:
                _good_shapes.add(shape)
    assert not problems, "\n".join([*(f"{problem}\n  in {event}" for problem, event in problems.items()), _ADVICE])


if __name__ == "__main__":
    PUBLISHED.write_text(as_text(build()), encoding="utf-8")
