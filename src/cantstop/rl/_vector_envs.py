"""The native Gymnasium vector environments."""

from typing import Any, SupportsIndex

from gymnasium.vector import AutoresetMode
from numpy.typing import NDArray

from ..encoding import Encoding
from ._episodes import Bytes, Flags, Matchup
from ._settings import MaskArgument, Opponents, RulesArgument, checked_matchup, checked_rules
from ._vector_base import VectorBase
from .native._native import EVERY_SEAT


class CantStopVectorEnv(VectorBase):
    """Many games of :class:`CantStopEnv` in one: what ``gymnasium.make_vec`` builds.

    It gives the same results as ``SyncVectorEnv`` over that environment, whose other arguments
    it takes.

    :param num_envs: how many games to play at once.
    :param max_episode_steps: truncate episodes at this length. ``make_vec`` passes 10,000.
    :param autoreset_mode: when a game that has ended starts again: an ``AutoresetMode``, or
        its value, ``"NextStep"``, ``"SameStep"`` or ``"Disabled"``.

    >>> from cantstop.rl import CantStopVectorEnv
    >>> envs = CantStopVectorEnv(1000)
    >>> observations, infos = envs.reset(seed=7)
    >>> observations.shape, infos["action_mask"].shape
    ((1000, 31), (1000, 79))
    """

    __module__ = "cantstop.rl"

    def __init__(
        self,
        num_envs: SupportsIndex = 1,
        rules: RulesArgument = None,
        *,
        opponents: Opponents = (),
        seat: SupportsIndex | None = None,
        max_episode_steps: SupportsIndex | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        mask_in_observation: MaskArgument = False,
    ) -> None:
        matchup = checked_matchup(rules, opponents, seat)
        super().__init__(
            num_envs, matchup, max_episode_steps, render_mode, autoreset_mode, mask_in_observation
        )


class CantStopSelfPlayEnv(VectorBase):
    """Many games in which the caller plays every seat: ``make_vec("CantStopSelfPlay-v0")``.

    Each observation is that of the player to act, ``infos["player"]``. A reward belongs to the
    player who took the action, and ``infos["payoffs"]`` has every player's once a game is over.
    The arguments and members are those of :class:`CantStopVectorEnv`, and the rules are by
    default the standard ones for two players.

    >>> from cantstop.rl import CantStopSelfPlayEnv
    >>> observations, infos = CantStopSelfPlayEnv(1000, Rules(players=3)).reset(seed=7)
    >>> infos["player"].shape, infos["payoffs"].shape
    ((1000,), (1000, 3))
    """

    __module__ = "cantstop.rl"

    def __init__(
        self,
        num_envs: SupportsIndex = 1,
        rules: RulesArgument = None,
        *,
        max_episode_steps: SupportsIndex | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        mask_in_observation: MaskArgument = False,
    ) -> None:
        matchup = Matchup(Encoding(checked_rules(rules)), (), EVERY_SEAT)
        super().__init__(
            num_envs, matchup, max_episode_steps, render_mode, autoreset_mode, mask_in_observation
        )

    def _infos(self, masks: Bytes, illegal: Flags) -> dict[str, NDArray[Any]]:
        players, payoffs = self._games.seats()
        return super()._infos(masks, illegal) | {"player": players, "payoffs": payoffs}
