"""Finding the cast in a table: its header, its names, and whether characters run down or across."""

from collections import Counter
from fractions import Fraction
from itertools import islice

from msgspec import Struct

from rollserver.sheetfiles import words
from rollserver.sheetfiles.headers import Headers
from rollserver.sheetfiles.table import Line, Table
from rollserver.sheetfiles.values import is_unset, looks_like_value
from rollserver.sheetfiles.words import key

_LINES_SEARCHED = 200


class Layout(Struct, frozen=True):
    table: Table  # flipped if need be, so that the header is a line and a character never spans places
    header: int
    name: int  # the place of the names
    known: int = 0  # how many traits it is seen to hold
    # Set only where each line holds one value.
    trait: int = 0
    value: int = 0


def find_layout(table: Table, headers: Headers) -> Layout | None:
    flipped = table.flip()
    if long := _long(table, headers) or _long(flipped, headers):
        return long
    down, across = _wide(table, headers), _wide(flipped, headers)
    if not down or not across:
        return down or (across if across and across.known else None)
    # A character may be called Will or Dex, so one trait among the names proves nothing.
    share = _share(across, headers)
    if (share, across.known) > (_share(down, headers), down.known) and (across.known > 1 or share == 1):
        return across if across.known else down
    return down


def name_places(line: Line, headers: Headers) -> list[int]:
    """The places whose header says that they hold the names."""
    for labels in (words.NAME, words.LESSER_NAME):
        if places := _places(line, labels, headers):
            return places
    return []


def _places(line: Line, labels: frozenset[str], headers: Headers) -> list[int]:
    places = [place for place, text in line.items() if not text[0].isdigit() and key(text.partition("(")[0]) in labels]
    places = [place for place in places if not headers.system.traits.exact(line[place].partition("(")[0])]
    return [place for place in places if not line[place].startswith("#")] or places


def _long(table: Table, headers: Headers) -> Layout | None:
    for number, line in islice(table.lines.items(), _LINES_SEARCHED):
        if names := name_places(line, headers):
            traits, values = _places(line, words.TRAIT, headers), _places(line, words.VALUE, headers)
            if any(headers.recognises(text) for place, text in line.items() if place not in names + traits + values):
                return None
            if traits and values:
                known = sum(headers.recognises(each.get(traits[0], "")) for each in table.lines.values())
                return Layout(table, number, names[0], known, traits[0], values[0])
    return None


def _wide(table: Table, headers: Headers) -> Layout | None:
    """The first line with a name's header and a trait. Failing that, the likeliest that has one of the two."""
    best: tuple[tuple[int, int], Layout] | None = None
    for number, line in islice(table.lines.items(), _LINES_SEARCHED):
        names = [place for place in name_places(line, headers) if not _is_title(table, number, place)]
        traits = [place for place, text in line.items() if headers.recognises(text) and place not in names]
        if names and traits:
            return Layout(table, number, names[0], len(traits))
        merit = (len(traits), len(line) if names else 0)
        if not (names or traits) or (best and merit <= best[0]):
            continue
        if name := names[0] if names else _unlabelled_names(table, number, traits, headers):
            best = merit, Layout(table, number, name, len(traits))
    return best[1] if best else None


def _is_title(table: Table, number: int, place: int) -> bool:
    """Whether a word such as `Characters` has a row to itself, over a wider table."""
    if table.flipped:
        return sum(place in line for line in table.lines.values()) == 1
    return len(table.lines[number]) == 1 and any(len(line) > 1 for line in table.lines.values())


def _unlabelled_names(table: Table, header: int, traits: list[int], headers: Headers) -> int:
    """The place of the names where the corner is empty, or speaks of the traits that run the other way."""
    labels = table.lines[header]
    if sum(map(looks_like_value, labels.values())) >= len(traits):
        return 0  # one trait and its values, in a table that runs the other way
    corners = _places(labels, words.TRAIT, headers)
    tally: Counter[int] = Counter()
    for number, line in islice(table.lines.items(), _LINES_SEARCHED):
        if (number > header or table.flipped) and any(looks_like_value(line.get(place, "")) for place in traits):
            tally.update(
                place
                for place, text in line.items()
                if place in corners or (place not in labels and (place < traits[0] or not table.flipped))
                if text[0].isalpha() and not is_unset(text) and key(text) not in words.VALUE
            )
    return max(tally, key=lambda place: (tally[place], -abs(traits[0] - place)), default=0)


def _share(layout: Layout, headers: Headers) -> Fraction:
    """How many of the headers that stand over values are traits."""
    lines = layout.table.lines
    below = islice((line for number, line in lines.items() if number > layout.header), _LINES_SEARCHED)
    used = {place for line in below for place, text in line.items() if looks_like_value(text)}
    labels = [text for place, text in lines[layout.header].items() if place in used and place != layout.name]
    labels = [text for text in labels if headers.recognises(text) or key(text) not in words.NO_TRAIT]
    if not labels:
        return Fraction(bool(layout.known))
    return Fraction(sum(map(headers.recognises, labels)), len(labels))
