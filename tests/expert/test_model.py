import copy
import json
import pickle
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

import pytest
from hooked import variant
from house_rules import Strikes

from cantstop import (
    CantStopError,
    FormatError,
    Model,
    Rules,
    State,
    Variant,
    analysis,
    train,
    variants,
)
from cantstop._expert.weights.file import write_weights
from cantstop.bots import Expert

RULES = Rules(heights=(2, 3, 2), markers=2, columns_to_win=2, variants=[Strikes()])
STATE = State(RULES).replace(markers={2: 1, 3: 2}, data={"strikes.0": 1})
FIXTURES = Path(__file__).parents[1] / "fixtures"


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
    stored = pickle.loads((FIXTURES / "v2/model.pickle").read_bytes())
    state = State(stored.rules).replace(markers={2: 1, 3: 2}, data={"second_chance.0": 1})
    for model in (stored, Model.load(FIXTURES / "v2/model.weights")):
        assert analysis.evaluate(state, model=model) == pytest.approx((0.8600, 0.1400), abs=0.01)


def test_a_stored_model_knows_its_rule_again():
    stored = pickle.loads((FIXTURES / "v3/model.pickle").read_bytes())
    for model in (stored, Model.load(FIXTURES / "v3/model.weights", rules=RULES)):
        assert analysis.evaluate(STATE, model=model)[0] == pytest.approx(0.7908, abs=1e-4)


PLAIN = RULES.replace(variants=[])
ROUTED = PLAIN.replace(variants=[variants.AdjacentColumns(), variants.SecondChance()])


@pytest.mark.parametrize(
    ("name", "rules", "value"),
    [
        ("v2/many_of_version_1", PLAIN, 0.81042),
        ("v2/many_of_version_1", PLAIN.replace(players=1), 1.28417),
        ("v2/many_of_version_2", PLAIN.replace(heights=(1, 3, 2), occupied="no_stop"), 0.84404),
        ("v2/many_of_version_2", ROUTED, 0.96766),
    ],
)
def test_rules_pick_a_model_from_an_old_file_of_many(name, rules, value, tmp_path):
    model = Model.load(FIXTURES / f"{name}.weights", rules=rules)
    model.save(tmp_path / "new")
    assert (tmp_path / "new").read_bytes()[8] == 3
    state = State(rules).replace(markers={2: 1, 3: 1})
    for each in (model, Model.load(tmp_path / "new")):
        best = analysis.hint(state, model=each, deep=False)[0]
        assert best.value == pytest.approx(value, abs=1e-5)


def test_a_file_of_many_needs_only_the_variants_of_the_model_that_is_picked(model, tmp_path):
    path = tmp_path / "many"
    path.write_bytes(write_weights([model._networks, train(PLAIN, 1e-4)._networks]))
    assert Model.load(path, rules=RULES).rules == RULES
    assert Model.load(path, rules=PLAIN.replace(variants=[variants.HeadStart()])).rules == PLAIN
    with pytest.raises(FormatError, match="holds 2 models; say which with rules="):
        Model.load(path)
    with pytest.raises(FormatError, match=r"no model for Rules\(.*limit=3.*only for .*limit=2"):
        Model.load(path, rules=RULES.replace(variants=[Strikes(3)]))
    with pytest.raises(TypeError, match="must be a Rules"):
        Model.load(path, rules="standard")


@dataclass(frozen=True)
class Slide(Variant):
    def after_bust(self, before, dice, after):
        return after.with_token(before.player, 3, 0) if 3 not in after.claims else after


def slide_elsewhere(self, before, dice, after):
    return after.with_token(before.player, 2, 0) if 2 not in after.claims else after


def slide_reworded(self, before, dice, after):
    return after if 3 in after.claims else after.with_token(before.player, 3, -1)


def test_a_model_is_refused_once_its_rule_plays_otherwise(tmp_path, monkeypatch):
    model = train(PLAIN.replace(variants=[Slide()]), 1e-4, seed=1)
    model.save(tmp_path / "slide")
    pickled = pickle.dumps(model)
    readers = lambda: Model.load(tmp_path / "slide", [Slide]), lambda: pickle.loads(pickled)
    monkeypatch.setattr(Slide, "after_bust", slide_reworded)
    for read in readers:
        assert Expert(model=read()).knows(PLAIN.replace(variants=[Slide()]))
    monkeypatch.setattr(Slide, "after_bust", slide_elsewhere)
    assert not Expert(model=model).knows(PLAIN.replace(variants=[Slide()]))
    for read in readers:
        with pytest.raises(FormatError, match="Slide has been edited"):
            read()


def note_the_stop(before, after):
    stops = min(after.data.get("stops", 0) + 1, 3)
    return after.with_data({"stops": stops, "last": ("seat", before.player)})


@pytest.fixture(scope="module")
def noting():
    return train(PLAIN.replace(variants=[variant(after_stop=note_the_stop)]), 2e-4, seed=1)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"curse": 1}, r"data\['curse'\] = 1"),
        ({"stops": "many"}, r"data\['stops'\] = 'many'"),
        ({"last": ("bench", 0)}, r"data\['last'\]\[0\] = 'bench'"),
        ({"last": ("seat", 5)}, r"data\['last'\]\[1\] = 5"),
        ({"last": ("seat", 0, None)}, r"data\['last'\]\[2\] = None"),
    ],
)
def test_data_that_training_never_met_is_refused(noting, data, message):
    state = State(noting.rules).replace(markers={2: 1, 3: 1})
    assert analysis.hint(state.with_data({"stops": 2, "last": ("seat", 1)}), model=noting)
    with pytest.raises(CantStopError, match=f"never met {message}"):
        analysis.hint(state.with_data(data), model=noting)
    with pytest.raises(CantStopError, match=f"never met {message}"):
        Expert(model=noting).should_stop(state.with_data(data))


def test_a_count_past_those_of_training_is_played_but_not_analysed(noting):
    state = State(noting.rules).replace(markers={2: 2, 3: 3}, data={"stops": 9})
    assert Expert(model=noting).should_stop(state)
    with pytest.raises(CantStopError, match=r"never met data\['stops'\] = 9"):
        analysis.hint(state.replace(markers={2: 1}), model=noting)


def test_a_value_that_rests_on_unmet_data_further_on_is_refused():
    def curse(before, after):  # play never has a token on every column, since one is shut
        return (
            after.with_data({"curse": True})
            if before.data.get("flag") == 0 and (len(before.banked[0]) == 3)
            else after
        )

    def set_up(state):
        return state.with_data({"flag": 0})

    def shut(state, column, allowed):
        return allowed and column != 4

    rules = PLAIN.replace(variants=[variant(setup=set_up, after_stop=curse, may_climb=shut)])
    model, state = train(rules, 1e-4, seed=1), State(rules).replace(markers={3: 2})
    assert analysis.hint(state, model=model)
    with pytest.raises(CantStopError, match=r"never met data\['curse'\]"):
        analysis.hint(state.replace(banked=[{2: 1, 3: 1, 4: 1}, {}]), model=model)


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


def test_a_plain_model_serves_any_opening(tmp_path):
    train(PLAIN, effort=1e-4).save(tmp_path / "plain")
    bot = Expert(model=Model.load(tmp_path / "plain"))
    assert bot.knows(PLAIN.replace(variants=[variants.HeadStart()]))
    assert not bot.knows(RULES)


def test_wrong_arguments_are_refused(model, path):
    with pytest.raises(TypeError, match="must be a Model"):
        Expert(model=path)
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
        ({"lopsided": True}, "bytes of weights"),
        ({"partners": [[0, 2]]}, "partners"),
        ({"partners": [[0], [0]]}, "partners"),
        ({"partners": [0]}, "a list of list"),
        ({"scale": 0}, "scale 0"),
        ({"features": [["a", [], [2, 1], []]]}, "the feature"),
        ({"features": [["a", [], list(range(33)), []]]}, "the feature"),
        ({"features": [["a", [], [1], []]] * 2}, "features"),
        ({"features": [[str(key), [], [], []] for key in range(129)]}, "features"),
        ({"routes": [[3, 2]]}, "routes"),
        ({"routes": [[2, 99]]}, "routes"),
        ({"routes": [[]]}, "routes"),
        ({"routes": [[2]], "hooked": False}, "routes"),
        ({"routes": [2]}, "a list of list"),
        ({"routes": [[2]]}, "bytes of weights"),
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
