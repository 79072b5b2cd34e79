"""Can't Stop for Gymnasium and PettingZoo. Importing this registers the environments' names."""

from .._base._extras import needs_extra

with needs_extra(__name__, "rl"):
    import gymnasium

    from ._aec import aec_env
    from ._single import CantStopEnv
    from ._vector import CantStopSelfPlayEnv, CantStopVectorEnv

from ._settings import MAX_EPISODE_STEPS

__all__ = ["CantStopEnv", "CantStopSelfPlayEnv", "CantStopVectorEnv", "aec_env"]

gymnasium.register(
    "CantStop-v0",
    entry_point="cantstop.rl:CantStopEnv",
    vector_entry_point="cantstop.rl:CantStopVectorEnv",
    max_episode_steps=MAX_EPISODE_STEPS,
)
gymnasium.register(
    "CantStopSelfPlay-v0",
    vector_entry_point="cantstop.rl:CantStopSelfPlayEnv",
    max_episode_steps=MAX_EPISODE_STEPS,
)
