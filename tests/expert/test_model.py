import copy
import json
import pickle
import struct
import zlib
from pathlib import Path

import pytest
from house_rules import Strikes

from cantstop import CantStopError, FormatError, Model, Rules, State, analysis, train, variants
from cantstop.bots import Expert

RULES = Rules(heights=(2, 3, 2), markers=2, columns_to_win=2, variants=[Strikes()])
STATE = State(RULES).replace(markers={2: 1, 3: 2}, data={"strikes.0": 1})
FIXTURES = Path(__file__).parents[1] / "fixtures" / "v2"


@pytest.fixture(scope="module")
def model():
    return train(RULES, effort=5e-4, seed=1)


@pytest.fixture
def path(model, tmp_path):
    model.save(tmp_path / "strikes.model")
    return tmp_path / "strikes.model"


def test_a_model_survives_files_and_pickles(model, path):
    twins = Model.load(path, [Strikes]), pickle.loads(pickle.dumps(model)), copy.deepcopy(model)
    for twin in twins:
        assert (twin.rules, twin.goal) == (RULES, "win")
        assert analysis.hint(STATE, model=twin) == analysis.hint(STATE, model=model)
    assert b"_expert" not in pickle.dumps(model)


def test_an_expert_keeps_its_model_in_a_pickle(model):
    bot = pickle.loads(pickle.dumps(Expert("strong", model=model)))
    assert repr(bot) == f"Expert('strong', model=<Model for {RULES!r}, goal='win'>)"
    assert bot.knows(RULES)


def test_stored_models_keep_their_values():
    stored = pickle.loads((FIXTURES / "model.pickle").read_bytes())
    state = State(stored.rules).replace(markers={2: 1, 3: 2}, data={"second_chance.0": 1})
    for model in (stored, Model.load(FIXTURES / "model.weights")):
        assert analysis.evaluate(state, model=model) == pytest.approx((0.8600, 0.1400), abs=0.01)


def test_a_model_for_other_rules_is_refused_by_name(model):
    bot, other = Expert(model=model), State(RULES.replace(variants=[Strikes(3)]))
    assert not bot.knows(other.rules)
    message = r"trained for Rules\(.*limit=2.*not for Rules\(.*limit=3"
    with pytest.raises(CantStopError, match=message):
        bot.choose_move(other.roll((1, 1, 2, 2)))
    with pytest.raises(CantStopError, match=message):
        analysis.hint(other, model=model)
    with pytest.raises(CantStopError, match=r"not for Rules\(\)"):
        bot.should_stop(State().replace(markers={7: 1}))


def test_a_plain_model_serves_any_opening_and_is_a_file_of_version_1(tmp_path):
    plain = RULES.replace(variants=[])
    train(plain, effort=1e-4).save(tmp_path / "plain")
    data = (tmp_path / "plain").read_bytes()
    assert data[8] == 1
    for bot in (Expert(weights=data), Expert(model=Model.load(tmp_path / "plain"))):
        assert bot.knows(plain.replace(variants=[variants.HeadStart()]))
        assert not bot.knows(RULES)


def test_wrong_arguments_are_refused(model, path):
    with pytest.raises(TypeError, match="must be a Model"):
        Expert(model=path)
    with pytest.raises(CantStopError, match="not both"):
        Expert(weights=path.read_bytes(), model=model)
    with pytest.raises(TypeError, match="comes from cantstop.train"):
        Model()
    with pytest.raises(FormatError, match="strikes.model.*unknown variant 'Strikes'"):
        Model.load(path)


def test_a_damaged_file_is_refused_by_name(path):
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(FormatError, match="strikes.model.*damaged"):
        Model.load(path, [Strikes])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"goal": "turns"}, "goal 'turns'"),
        ({"goal": []}, "goal"),
        ({"hooked": False}, "no longer have the hooks"),
        ({"lopsided": 1}, "lopsided 1"),
        ({"lopsided": True}, "more bytes"),
        ({"partners": [[0, 2]]}, "partners"),
        ({"partners": [[0], [0]]}, "partners"),
        ({"partners": [0]}, "a list of list"),
        ({"scale": 0}, "scale 0"),
        ({"features": [["a", [], [2, 1], []]]}, "the feature"),
        ({"features": [["a", [], list(range(33)), []]]}, "the feature"),
        ({"features": [["a", [], [1], []]] * 2}, "features"),
        ({"features": [[str(key), [], [], []] for key in range(65)]}, "features"),
        ({"routes": [[3, 2]]}, "routes"),
        ({"routes": [[2, 99]]}, "routes"),
        ({"routes": [[]]}, "routes"),
        ({"routes": [[2]], "hooked": False}, "routes"),
        ({"routes": [2]}, "a list of list"),
        ({"routes": [[2]]}, "more bytes"),
        ({"colour": 1}, "must have the fields"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_description_is_refused(path, change, message):
    data = path.read_bytes()
    end = 16 + int.from_bytes(data[12:16], "little")
    description = json.loads(data[16:end])
    description["architecture"].update(change)
    text = json.dumps(description).encode()
    body = data[:12] + struct.pack("<I", len(text)) + text + data[end:-4]
    path.write_bytes(body + struct.pack("<I", zlib.crc32(body)))
    with pytest.raises(FormatError, match=message):
        Model.load(path, [Strikes])
