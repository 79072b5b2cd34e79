import pickle

import pytest
from tables import QUIET, Cautious, names

from cantstop import Game, ListenerError, Phase, State, events


def about_to_stop():
    return Game(State().replace(markers={2: 3}), seed=1)


def listen(game, event_type=events.Event):
    heard = []
    game.on(event_type, heard.append)
    return heard


def raising(error):
    def listener(event):
        raise error

    return listener


def test_listeners_hear_their_class_in_the_order_they_came():
    game, heard = about_to_stop(), []
    game.on(events.Event, lambda event: heard.append(type(event).__name__))

    @game.on(events.ColumnClaimed)
    def claimed(event):
        heard.append(event.column)

    game.stop()
    assert heard == ["Stopped", "ColumnClaimed", 2, "TurnStarted"]
    assert claimed.__name__ == "claimed"


def test_off_undoes_one_on():
    game, heard = Game(), []
    game.on(events.Rolled, heard.append)
    game.on(events.Rolled, heard.append)
    game.off(events.Event, heard.append)
    game.off(events.Rolled, heard.append)
    game.roll(QUIET)
    assert len(heard) == 1


def test_a_listener_taken_off_during_a_delivery_hears_no_more():
    game, heard = about_to_stop(), []
    game.on(events.ColumnClaimed, lambda event: game.off(events.Event, heard.append))
    game.on(events.Event, heard.append)
    game.stop()
    assert names(heard) == ["Stopped"]


def test_a_listener_that_takes_itself_off_makes_nobody_miss_an_event():
    game = about_to_stop()

    @game.on(events.Event)
    def once(event):
        game.off(events.Event, once)

    heard = listen(game)
    assert game.stop() == tuple(heard)


def test_the_action_is_committed_before_any_listener_runs():
    game, seen = about_to_stop(), []
    game.on(events.Stopped, lambda event: seen.append((game.state, game.history[1:])))
    caused = game.stop()
    assert seen == [(game.state, caused)]


def test_errors_are_gathered_after_everyone_has_heard():
    game = about_to_stop()
    game.on(events.Stopped, raising(KeyError("first")))
    game.on(events.TurnStarted, raising(OSError("second")))
    heard = listen(game)
    with pytest.raises(ListenerError) as caught:
        game.stop()
    group = caught.value
    assert [type(error) for error in group.exceptions] == [KeyError, OSError]
    assert group.events == tuple(heard) == game.history[1:]
    assert [part.events for part in group.split(KeyError)] == [group.events] * 2
    assert pickle.loads(pickle.dumps(group)).events == group.events


def test_a_listeners_action_is_heard_after_the_pending_events():
    game = about_to_stop()
    game.on(events.Stopped, lambda event: game.roll(QUIET))
    game.on(events.Rolled, raising(KeyError()))
    heard = listen(game)
    with pytest.raises(ListenerError) as caught:
        game.stop()
    assert names(heard) == ["Stopped", "ColumnClaimed", "TurnStarted", "Rolled"]
    assert tuple(heard) == game.history[1:]
    assert names(caught.value.events) == ["Stopped", "ColumnClaimed", "TurnStarted"]


def test_a_listener_may_undo():
    game = Game()
    game.on(events.Rolled, lambda event: game.undo())
    heard = listen(game)
    game.roll(QUIET)
    assert names(heard) == ["Rolled", "Undone"]
    assert game.history == Game().history


def test_listeners_can_act_without_end_and_without_recursion():
    game = Game()
    game.on(events.Undone, lambda event: len(heard) < 3000 and game.roll(QUIET))
    game.on(events.Rolled, lambda event: game.undo())
    heard = listen(game)
    game.roll(QUIET)
    assert len(heard) > 3000


def test_listeners_can_play_a_whole_game():
    game = Game(seed=2)
    game.on(events.TurnStarted, lambda event: game.play_turn(Cautious()))
    heard = listen(game)
    first_turn = game.play_turn(Cautious())
    assert game.state.is_over
    assert tuple(heard) == game.history[1:]
    assert names(first_turn).count("TurnStarted") == 1


def test_a_bots_turn_ends_when_a_listener_ends_it():
    game = Game(seed=2)
    game.on(events.Advanced, lambda event: game.stop())
    assert names(game.play_turn(Cautious())) == ["Rolled", "Advanced"]
    assert (game.state.player, game.state.phase) == (1, Phase.ROLL)


def test_a_bot_finishes_its_turn_though_listeners_raise():
    game = Game(seed=2)
    game.on(events.Rolled, raising(KeyError()))
    with pytest.raises(ListenerError) as caught:
        game.play_turn(Cautious())
    assert caught.value.events == Game(seed=2).play_turn(Cautious())


def test_an_interrupt_passes_at_once_and_the_game_goes_on():
    game = about_to_stop()
    game.on(events.Stopped, raising(KeyboardInterrupt()))
    heard = listen(game)
    with pytest.raises(KeyboardInterrupt):
        game.stop()
    assert game.roll(QUIET) == tuple(heard)


async def never_awaited(event):
    raise AssertionError


@pytest.mark.parametrize(
    "arguments",
    [
        ("Busted", print),
        (int, print),
        (print,),
        (events.Busted, None),
        (events.Busted, "print"),
        (events.Busted, never_awaited),
    ],
)
def test_a_bad_subscription_is_refused(arguments):
    with pytest.raises(TypeError):
        Game().on(*arguments)
