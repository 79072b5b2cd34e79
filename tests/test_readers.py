"""The fuzzer's starting points are accepted, and inputs that broke a reader stay refused."""

from pathlib import Path

import pytest
import readers

FOUND = sorted((Path(__file__).parent / "data" / "fuzzed").glob("*/*"))


@pytest.mark.parametrize("reader", readers.samples(), ids=lambda reader: reader.__name__)
def test_samples_are_accepted_and_their_halves_are_not(reader):
    for sample in readers.samples()[reader]:
        assert reader(sample)
        assert not reader(sample[: len(sample) // 4])


@pytest.mark.parametrize("path", FOUND, ids=lambda path: path.name)
def test_an_input_that_broke_a_reader_is_refused(path):
    assert not getattr(readers, path.parent.name)(path.read_bytes())
