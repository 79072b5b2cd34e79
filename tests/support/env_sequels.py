"""All that an environment gives as it is played on, through the ends of episodes, as a digest."""

import hashlib

import numpy as np


def sequel(env, steps):
    digest = hashlib.sha256()
    for step in range(steps):
        for part in _step(env, step):
            digest.update(np.asarray(part, float).tobytes())
    return digest.hexdigest()[:16]


def _pick(mask, step):
    legal = np.flatnonzero(mask)
    return int(legal[step % 7 % len(legal)])


def _step(env, step):
    if hasattr(env, "apply_action"):
        if not env.is_terminal():
            legal = env.legal_actions()
            env.apply_action(legal[step * 37 % len(legal)])
        return env.observation_tensor(0), env.returns()
    if hasattr(env, "last"):
        if not env.agents:
            env.reset()
        seen, reward, terminated, truncated, _ = env.last()
        env.step(None if terminated or truncated else _pick(seen["action_mask"], step))
        return seen["observation"], seen["action_mask"], reward
    masks = env.unwrapped.action_masks()
    if masks.ndim == 2:
        *given, infos = env.step([_pick(mask, step) for mask in masks])
        return *given, infos["action_mask"]
    *given, infos = env.step(_pick(masks, step))
    return *given, infos["action_mask"], env.reset()[0] if any(given[2:]) else 0
