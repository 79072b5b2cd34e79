"""Questions to players, draws, and the hooks around a turn, a roll and a stop."""

import random
from collections import Counter
from dataclasses import dataclass

import pytest
from hooked import variant
from hypothesis import given
from positions import position
from strategies import random_action, random_game, seeds

from cantstop import (
    IllegalActionError,
    InvalidStateError,
    Phase,
    Question,
    Rules,
    State,
    Variant,
    VariantError,
    odds,
    perft,
    variants,
)
from cantstop._core._core import opening_for, seeded_answer, settled_by, turn_has_ended

OUT = {6: 1, 7: 1, 8: 1}
BUST, SEVENS = (1, 1, 1, 1), (3, 4, 3, 4)


def logged(state, *entry):
    return state.with_data({"log": (*state.data.get("log", ()), entry)})


def log(state):
    return list(state.data.get("log", ()))


@dataclass(frozen=True)
class Diary(Variant):
    def before_turn(self, state):
        return logged(state, "begin", state.player)

    def after_bust(self, before, dice, after):
        return logged(after, "bust", tuple(before.markers))

    def after_stop(self, before, after):
        return logged(after, "stop")

    def after_turn(self, before, after):
        return logged(after, "end", before.player)


@dataclass(frozen=True)
class Listens(Variant):
    name: str = "a"

    def after_answer(self, topic, answer, state):
        return logged(state, self.name, topic, answer, state.player, state.phase)


@dataclass(frozen=True)
class Weather(Variant):
    def before_turn(self, state):
        return state.draw(self, "weather", {"storm": 1, "fair": 5})

    def after_answer(self, topic, answer, state):
        return state.forfeit_turn() if answer == "storm" else state


@dataclass(frozen=True)
class Veto(Variant):
    def before_stop(self, state):
        rivals = [p for p in range(state.rules.players) if p not in (state.mover, *state.resigned)]
        return state.ask(self, "veto", ["allow", "veto"], rivals[0]) if rivals else state

    def after_answer(self, topic, answer, state):
        return state.reroll() if answer == "veto" else state


@dataclass(frozen=True)
class Again(Variant):
    def after_roll(self, before, after):
        return after if after.legal_moves() else after.ask(self, "again", ["bust", "again"])

    def after_answer(self, topic, answer, state):
        return state.reroll() if answer == "again" else state


@dataclass(frozen=True)
class Auction(Variant):
    def setup(self, state):
        return state.ask(self, "who", ["1", "0"], player=state.rules.players - 1)

    def after_answer(self, topic, answer, state):
        return state.replace(player=int(answer) % state.rules.players)


def test_a_question_interrupts_the_turn_and_keeps_its_markers():
    state = position(Listens(), markers=OUT).roll(SEVENS)
    asked = state.ask(Listens(), "bet", ["10", "2"], player=1, default="2")
    assert asked.question == Question("bet", ("10", "2"), 1, "2", None)
    assert (asked.phase, asked.player, asked.mover) == ("choose", 1, 0)
    assert (asked.markers, asked.dice, asked.data) == (OUT, (3, 3, 4, 4), {})
    assert (asked.choices(), asked.legal_moves()) == (("10", "2"), ())
    assert (state.question, asked.can_roll, asked.can_stop) == (None, False, False)
    after = asked.choose("10")
    assert log(after) == [("a", "bet", "10", 0, "move")]
    assert after.without_data("log") == state
    assert not turn_has_ended(asked, after, False)
    assert asked.forfeit_turn() == asked.choose("2")


@pytest.mark.parametrize(
    "act", [lambda s: s.roll(SEVENS), lambda s: s.advance((7, 7)), lambda s: s.stop()]
)
def test_nothing_else_is_legal_while_a_question_is_open(act):
    asked = position(Listens(), markers=OUT).ask(Listens(), "bet", ["no", "yes"], 1)
    with pytest.raises(IllegalActionError, match="player 1 must first answer 'bet'") as caught:
        act(asked)
    assert (caught.value.cause, caught.value.legal_choices) == ("must_choose", ("no", "yes"))


def test_questions_wait_in_line_and_each_goes_to_its_own_variant():
    a, b = Listens("a"), Listens("b")
    state = position(a, b).ask(b, "x", ["1"], 1).draw(a, "y", {"2": 3, "3": 1}).ask(a, "z", ["4"])
    state = state.with_token(0, 7, 2).with_data({"kept": 1})
    seen = []
    while state.question:
        seen.append((state.phase, state.player, state.question.weights))
        state = state.choose(state.choices()[0])
    assert seen == [("choose", 1, None), ("chance", 0, (3, 1)), ("choose", 0, None)]
    assert [entry[:3] for entry in log(state)] == [
        ("b", "x", "1"),
        ("a", "y", "2"),
        ("a", "z", "4"),
    ]
    assert (state.phase, state.token(0, 7), state.data["kept"]) == ("roll", 2, 1)


def test_a_later_variant_does_not_see_an_earlier_ones_question():
    @dataclass(frozen=True)
    class Asks(Listens):
        def after_stop(self, before, after):
            return after.ask(self, "t", ["ok"], before.player)

    for order in [Asks(), variants.ExtraTurn()], [variants.ExtraTurn(), Asks()]:
        state = position(*order, markers={2: 3}).stop()
        assert (state.player, state.mover, state.choose("ok").player) == (0, 0, 0)
        state = position(*order, markers={2: 1}).stop()
        assert (state.player, state.mover, state.choose("ok").player) == (0, 1, 1)


def test_a_bust_is_settled_once_when_no_question_is_left():
    state = position(Again(), Diary(), markers=OUT).without_data("log")
    asked = state.roll(BUST)
    assert (asked.dice, asked.markers, log(asked), settled_by(asked)) == (BUST, OUT, [], ())
    assert not turn_has_ended(state, asked, True)
    after = asked.choose("bust")
    assert log(after) == [("bust", (6, 7, 8)), ("end", 0), ("begin", 1)]
    assert turn_has_ended(asked, after, False)
    assert settled_by(after) == (("bust", state, BUST),)
    assert settled_by(after.roll(SEVENS)) == ()


def test_a_reroll_forbids_stopping_until_the_next_roll():
    state = position(Again(), markers=OUT).roll(BUST).choose("again")
    assert (state.phase, state.dice, state.markers) == ("decide", None, OUT)
    assert state != position(Again(), markers=OUT)
    with pytest.raises(IllegalActionError, match="another roll comes first"):
        state.with_data({"n": 1}).stop()
    assert state.roll(SEVENS).advance((7, 7)).can_stop
    assert state.forfeit_turn() == position(Again()).forfeit_turn()


def test_a_reroll_under_the_standard_rules():
    state = State().replace(markers=OUT)
    again = state.roll(SEVENS).reroll()
    assert (again.can_stop, again.can_roll) == (False, True)
    assert again.roll(SEVENS) == state.roll(SEVENS)
    assert again.branches() == state.branches()
    assert perft(again, 1) == perft(state, 1) - 1
    with pytest.raises(IllegalActionError, match="nothing is rolled"):
        State().reroll()


def test_a_stop_goes_ahead_only_if_it_is_still_allowed():
    state = position(Veto(), Diary(), markers=OUT).without_data("log")
    asked = state.stop()
    assert (asked.player, asked.markers, log(asked)) == (1, OUT, [])
    allowed, vetoed = asked.choose("allow"), asked.choose("veto")
    assert (allowed.banked[0], log(allowed)) == (OUT, [("stop",), ("end", 0), ("begin", 1)])
    assert (vetoed.player, vetoed.markers, vetoed.can_stop, log(vetoed)) == (0, OUT, False, [])
    assert [turn_has_ended(asked, each, False) for each in (allowed, vetoed)] == [True, False]


@pytest.mark.parametrize("players", [1, 2])
def test_a_turn_that_an_answer_skips_is_counted(players):
    state = State(Rules(players, variants=[Weather(), Diary()]))
    assert (state.phase, log(state)) == ("chance", [("begin", 0)])
    assert not turn_has_ended(state, state.choose("fair"), False)
    after = state.choose("storm")
    assert (after.phase, log(after)[1:]) == ("chance", [("end", 0), ("begin", 1 % players)])
    assert turn_has_ended(state, after, False)


def test_questions_before_the_first_turn_end_none():
    state = State(Rules(variants=[Diary(), Auction()]))
    assert (state.player, state.mover, log(state)) == (1, 0, [])
    after = state.choose("1")
    assert (after.player, log(after)) == (1, [("begin", 1)])
    assert not turn_has_ended(state, after, False)


def test_setup_sees_the_first_player():
    rules = Rules(3, variants=[variant(setup=lambda state: logged(state, state.player))])
    assert log(opening_for(rules, 2)) == [(2,)]


def test_waiting_questions_lapse_with_their_turn():
    state = State(Rules(variants=[Weather(), Listens()])).ask(Listens(), "late", ["x"])
    assert state.choose("fair").question.topic == "late"
    assert log(state.choose("storm").choose("fair")) == []


def test_the_resignation_of_the_player_asked_gives_the_default():
    asked = position(Veto(), markers=OUT, players=3).stop()
    after = asked.resign(1)
    assert (after.banked[0], after.player, after.resigned) == (OUT, 2, (1,))
    assert asked.resign(2).question == asked.question
    after = asked.resign(0)
    assert (after.question, after.player, after.banked[0]) == (None, 1, {})


def test_a_mover_who_resigns_answers_first():
    state = position(Listens(), Diary(), players=3).without_data("log")
    after = state.ask(Listens(), "t", ["x", "y"], default="y").resign(0)
    assert log(after) == [("a", "t", "y", 0, "roll"), ("end", 0), ("begin", 1)]


def test_a_lone_player_resigns_between_turns():
    left = position(Fine(), players=1, banked=[{5: 2}], markers=OUT).roll(BUST).resign(0)
    assert left == State.parse("- p0 - over resigned:0 owes=0", left.rules)


@dataclass(frozen=True)
class Fine(Variant):
    name: str = "fine"

    def after_bust(self, before, dice, after):
        if after.phase is Phase.DECIDE:
            return after
        return after.with_data({"owes": before.mover}).draw(self, self.name, {"1": 1, "2": 1})

    def after_answer(self, topic, answer, state):
        return logged(state, state.data["owes"], answer)


@pytest.mark.parametrize("others", [(), (Fine("second"),), (Again(),)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_forgiven_bust_takes_its_questions_with_it(others, order):
    def bust(state):
        state = state.roll(BUST)
        return state.choose("bust") if "bust" in state.choices() else state

    chosen = [Fine(), *others, variants.SecondChance()][::order]
    forgiven = bust(position(*chosen, markers=OUT))
    assert (forgiven.question, forgiven.markers, forgiven.can_stop) == (None, OUT, True)
    assert log(bust(forgiven).choose("2")) == [(0, "2")]


def test_a_stop_that_is_taken_back_takes_its_questions_with_it():
    @dataclass(frozen=True)
    class Prize(Listens):
        def after_stop(self, before, after):
            return after.draw(self, "prize", {"x": 1})

    slips = variant(after_stop=lambda before, after: before.reroll())
    state = position(Prize(), slips, markers=OUT)
    assert state.stop() == state.reroll()


def test_a_question_of_the_variant_that_forgives_stays():
    @dataclass(frozen=True)
    class Insurance(Listens):
        def after_bust(self, before, dice, after):
            return before.ask(self, "pay", ["yes", "no"])

    state = position(Fine(), Insurance(), variants.SecondChance(), markers=OUT).roll(BUST)
    assert (state.question.topic, state.choose("yes").question) == ("pay", None)


def asker(hook):
    """A variant that draws in one hook, about whoever is then in mid-turn or about to begin."""

    def draws(self, *given):
        state = given[-1]
        is_due = hook == "before_turn" or state.phase is not Phase.ROLL
        return state.draw(self, f"for {state.mover}", {"x": 1}) if is_due else state

    return dataclass(frozen=True)(type("Asker", (Listens,), {hook: draws}))()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("hook", "act"),
    [
        ("after_roll", lambda state: state.roll(SEVENS)),
        ("after_advance", lambda state: state.roll(SEVENS).advance((7, 7))),
        ("before_stop", State.stop),
    ],
)
def test_a_question_lapses_when_another_variant_ends_the_turn(hook, act, order):
    ender = variant(**{hook: lambda *given: given[-1].forfeit_turn()})
    after = act(position(*[asker(hook), ender][::order], markers=OUT))
    assert (after.question, after.mover, after.markers) == (None, 1, {})


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("skip", [State.forfeit_turn, lambda state: state.replace(player=2)])
def test_the_turn_after_one_that_is_skipped_begins_once(order, skip):
    skips = variant(before_turn=lambda state: skip(state) if state.mover == 1 else state)
    rules = Rules(3, variants=[asker("before_turn"), Diary(), skips][::order])
    state = State(rules).choose("x").without_data("log").forfeit_turn()
    assert state.question.topic == "for 2"
    assert state.choose("x").question is None
    assert log(state).count(("begin", 2)) == log(state).count(("end", 1)) == 1


@pytest.mark.parametrize("order", [1, -1])
def test_a_stop_that_became_a_forfeit_cannot_be_vetoed(order):
    after = position(
        *[variant(before_stop=State.forfeit_turn), Veto()][::order], markers=OUT
    ).stop()
    assert (after.question, after.mover, after.banked) == (None, 1, ({}, {}))


def test_one_who_left_while_in_line_is_answered_for():
    state = (
        position(Listens(), players=3).ask(Listens(), "t", ["x"], 1).ask(Listens(), "u", ["y"], 2)
    )
    after = state.resign(2).choose("x")
    assert (after.question, [entry[2] for entry in log(after)]) == (None, ["x", "y"])


def test_a_finished_game_has_no_question():
    state = position(Listens(), banked=[{2: 3, 3: 5}, {}]).ask(Listens(), "t", ["x"])
    over = state.with_token(0, 4, 7)
    assert (over.winners, over.question, over.choices()) == ((0,), None, ())
    assert over.ask(Listens(), "t", ["x"]) == over


def test_the_chance_of_a_bust_weighs_a_draw():
    @dataclass(frozen=True)
    class Rescue(Again):
        def after_roll(self, before, after):
            return after if after.legal_moves() else after.draw(self, "t", {"bust": 3, "again": 1})

    state = position(Rescue(), Weather(), markers=OUT).choose("fair")
    assert state.bust_probability() == pytest.approx(13 / 162 * 3 / 4)
    assert state.bust_probability() == pytest.approx(float(odds.bust(state)))


def test_what_a_roll_would_offer_follows_after_roll():
    sixes = variant(after_roll=lambda before, after: after.replace(dice=(6, 6, 6, 6)))
    assert position(sixes).legal_moves(BUST) == ((12, 12),)
    assert position(sixes, markers=OUT).bust_probability() == 1
    assert position(sixes, markers=OUT).roll(SEVENS).player == 1
    assert position(Again(), markers=OUT).bust_probability() == 13 / 162


@pytest.mark.parametrize(
    ("ask", "problem"),
    [
        (lambda s, v: s.ask(v, "t", []), "1 to 1000 options"),
        (lambda s, v: s.ask(v, "t", map(str, range(10**9))), "1 to 1000 options"),
        (lambda s, v: s.ask(v, "t", "yes"), "strings in an order"),
        (lambda s, v: s.ask(v, "t", {"a", "b"}), "strings in an order"),
        (lambda s, v: s.ask(v, "t", [1, 2]), "an option is a string"),
        (lambda s, v: s.ask(v, "t", ["a", "a"]), "twice"),
        (lambda s, v: s.ask(v, "", ["a"]), "a topic is a string"),
        (lambda s, v: s.ask(v, "t", ["a"], default="b"), "not among"),
        (lambda s, v: s.ask(v, "t", ["a"], player=3), "from 0 to 2"),
        (lambda s, v: s.resign(2).ask(v, "t", ["a"], player=2), "has left"),
        (lambda s, v: s.draw(v, "t", {}), "1 to 1000 options"),
        (lambda s, v: s.draw(v, "t", ["a"]), "mapping"),
        (lambda s, v: s.draw(v, "t", {"a": 1, "b": 0}), "each weight is 1 or more"),
        (lambda s, v: s.draw(v, "t", {"a": 0.5}), "integer"),
        (lambda s, v: s.draw(v, "t", {"a": 2**70}), "at most 1,000,000,000"),
        (lambda s, v: s.ask(Listens("other"), "t", ["a"]), "not among the rules' variants"),
    ],
)
def test_an_impossible_question_names_the_variant(ask, problem):
    with pytest.raises(VariantError, match=f"Listens.*{problem}"):
        ask(position(Listens(), players=3), Listens())


def test_a_question_needs_somebody_to_take_the_answer():
    with pytest.raises(VariantError, match="Diary.*no after_answer"):
        position(Diary()).ask(Diary(), "t", ["a"])


def test_endless_chains_are_refused():
    @dataclass(frozen=True)
    class Nags(Variant):
        def after_answer(self, topic, answer, state):
            return state.draw(self, topic, {"again": 1})

    def repeat(state, step):
        for _ in range(1001):
            state = step(state)

    asked = position(Nags()).draw(Nags(), "t", {"again": 1})
    with pytest.raises(VariantError, match="Nags.*1,000 questions in a row"):
        repeat(asked, lambda state: state.choose("again"))
    with pytest.raises(VariantError, match="Nags.*100 questions may wait"):
        repeat(asked, lambda state: state.ask(Nags(), "t", ["a"]))
    with pytest.raises(VariantError, match="under Skips"):
        position(variant("Skips", before_turn=lambda state: state.forfeit_turn()))


def test_only_a_draw_makes_the_phase_chance():
    with pytest.raises(InvalidStateError, match="State.draw"):
        State().replace(phase=Phase.CHANCE)


def test_seeded_draws_follow_the_weights():
    state = State(Rules(variants=[Weather()]))
    drawn = Counter(seeded_answer(state, 5, n) for n in range(6000))
    assert 900 < drawn["storm"] < 1100
    assert [(b.probability, b.states[0].mover) for b in state.branches()] == [
        (1 / 6, 1),
        (5 / 6, 0),
    ]


def test_perft_counts_answers():
    state = State(Rules(variants=[Weather()]))
    assert [perft(state, depth) for depth in (1, 2)] == [2, 2 + 126]


@given(seeds)
def test_every_turn_begins_and_ends_once_whatever_is_asked(seed):
    rng = random.Random(seed)
    some = [Weather(), Veto(), Again(), Auction(), variants.ExtraTurn(), variants.SecondChance()]
    chosen = [*rng.sample(some, rng.randint(1, 6)), Diary()]
    rng.shuffle(chosen)
    state = State(Rules(rng.randint(1, 4), heights=(2, 3, 4, 3, 2), markers=2, variants=chosen))
    ends = 0
    for _ in range(60):
        name, *arguments = random_action(state, rng)
        if rng.random() < 0.08:
            playing = [p for p in range(state.rules.players) if p not in state.resigned]
            name, *arguments = rng.choice([("forfeit_turn",), ("resign", rng.choice(playing))])
        before, state = state, getattr(state, name)(*arguments)
        if state.is_over:
            break
        ends += turn_has_ended(before, state, name in ("roll", "forfeit_turn"))
        assert state.player not in state.resigned
        assert state.mover not in state.resigned
        marks = [entry[0] for entry in log(state) if entry[0] in ("begin", "end")]
        assert marks == (["begin", "end"] * (ends + 1))[: len(marks)]
        assert marks.count("end") == ends


def test_equal_variants_ask_alike():
    stories = [
        [after.key() for *_, after in random_game(State(Rules(variants=twice)), 3, 200)]
        for twice in ([Weather()] * 2, [Weather(), Weather()])
    ]
    assert stories[0] == stories[1]
