"""The manual's `console` blocks: `Name>` or `$` marks what is typed, and `...` stands for lines left out."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
_STEP = re.compile(
    r"^(\$ .*|[\w ]+> .*|\((?:.*link drops|The server restarts|[0-9]+ days? pass(?:es)?)\))\n", re.MULTILINE
)
_RECEIPT = re.compile(r"(?:(?<=\[)|(?<=call )|(?<=receipt )|(?<=\+log ))[A-Z][A-Z0-9]{5}\b")


def steps(page):
    """Each thing typed, and the answer that the page shows under it."""
    for block in re.findall(r"```console\n(.*?)```", page, re.DOTALL):
        before, *parts = _STEP.split(block)
        assert not before
        yield from zip(parts[::2], parts[1::2], strict=True)


def reads_as(answer, shown):
    lines = _RECEIPT.sub("", shown).splitlines()
    pattern = "".join("(?:.*\n)+" if line == "..." else re.escape(line) + "\n" for line in lines)
    return re.fullmatch(pattern, _RECEIPT.sub("", answer).rstrip("\n") + "\n")
