"""The fuzzer's starting points are accepted, and what it once found stays mended."""

from pathlib import Path

import pytest
import readers

FOUND = sorted((Path(__file__).parent / "data" / "fuzzed").glob("*/*"))


@pytest.mark.parametrize("reader", readers.samples(), ids=lambda reader: reader.__name__)
def test_samples_are_accepted_and_their_halves_are_not(reader):
    for sample in readers.samples()[reader]:
        assert reader(sample)
        assert not reader(sample[: len(sample) // 4])


def test_inputs_that_fuzzing_found_are_refused():
    assert [path for path in FOUND if getattr(readers, path.parent.name)(path.read_bytes())] == []
