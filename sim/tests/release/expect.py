"""Checks for program.sh, which allow added fields and columns. It is never edited, only added to.

    expect.py FILE fields PATH NAME...    the record at PATH has these fields
    expect.py FILE is PATH VALUE...       each PATH holds its VALUE, given as JSON or as bare text

A CSV or JSON Lines file is a list of records. A path is as `agents/0/mean`, or `balance/figure=ties/value`.
"""

import csv
import json
import sys
from pathlib import Path


def parsed(text):
    try:
        return json.loads(text)
    except ValueError:
        return text


def read(path):
    lines = path.read_text().splitlines()
    if path.suffix == ".csv":
        return [{column: parsed(cell) for column, cell in row.items()} for row in csv.DictReader(lines)]
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in lines]
    return json.loads(path.read_text())


def at(value, path):
    for step in filter(None, path.split("/")):
        if "=" in step:
            wanted = [condition.split("=") for condition in step.split(",")]
            value = next(record for record in value if all(str(record.get(key)) == text for key, text in wanted))
        else:
            value = value[int(step) if isinstance(value, list) else step]
    return value


def same(found, expected):
    return abs(found - expected) < 1e-9 if isinstance(expected, float) else found == expected


file, verb, *words = sys.argv[1:]
content = read(Path(file))
if verb == "fields":
    missing = set(words[1:]) - set(at(content, words[0]))
    assert not missing, f"{file}: {words[0]} lacks {missing}"
else:
    for path, expected in zip(words[::2], words[1::2], strict=True):
        found = at(content, path)
        assert same(found, parsed(expected)), f"{file}: {path} is {found}, not {expected}"
