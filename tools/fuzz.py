"""Fuzz one reader from tests/support/readers.py. Run through tools/fuzz.sh, which builds for it."""

import json
import random
import sys
from pathlib import Path
from typing import Any

import atheris

with atheris.instrument_imports(include=["cantstop"]):
    import readers

ODD_VALUES = [None, True, 0, 1, 2, 7, -1, 257, 2**32 + 1, 0.5, "", "7", "roll", "\x1b", [], {}]
ODD_VALUES += [7.0, {"int": "9" * 20}, {"class": "Level", "value": "hard"}]


def mutate(data: bytes, max_size: int, seed: int) -> bytes:
    """Half the time, edit JSON as JSON: most edits of its bytes only exercise the parser."""
    rng = random.Random(seed)
    value = readers.parsed(data)
    if rng.random() < 0.5 and (places := list(slots(value, 0))):
        parent, key = rng.choice(places)
        other, other_key = rng.choice(places)
        if rng.random() < 0.15:
            del parent[key]
        else:
            parent[key] = json.loads(
                json.dumps(rng.choice([other[other_key], rng.choice(ODD_VALUES)]))
            )
        return json.dumps(value).encode()[:max_size]
    return bytes(atheris.Mutate(data, max_size))


def slots(value: Any, depth: int) -> Any:
    if isinstance(value, dict | list) and depth < 20:
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key], depth + 1)


def main() -> None:
    name, corpus, *options = sys.argv[1:]
    reader = getattr(readers, name)
    for number, sample in enumerate(readers.samples()[reader]):
        Path(corpus, f"sample-{number}").write_bytes(sample)

    def run(data: bytes) -> None:
        reader(data)

    atheris.Setup([sys.argv[0], corpus, *options], run, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
