"""Can't Stop for Gymnasium and PettingZoo. Importing this registers the environments' names."""

import sys

from .._base._extras import needs_extra
from .._formats import upgrade

with needs_extra(__name__, "rl"):
    import gymnasium
    import pettingzoo

    from ._aec import CantStopAECEnv as CantStopAECEnv  # for pickles
    from ._aec import aec_env
    from ._single import CantStopEnv
    from ._vector_envs import CantStopSelfPlayEnv, CantStopVectorEnv

from ._settings import MAX_EPISODE_STEPS

__all__ = ["CantStopEnv", "CantStopSelfPlayEnv", "CantStopVectorEnv", "aec_env"]

sys.modules.update(dict.fromkeys(upgrade.MOVED, upgrade))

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
pettingzoo.register("aec", "cant_stop_v0", "cantstop.rl._aec:made_by_name")
