"""One way to play on in any environment, so that a stored one can be compared with its sequel."""


def play_on(env, steps):
    """Take so many legal actions, and list the positions after every tenth."""
    seen = []
    for step in range(steps):
        positions = _step(env, step)
        if step % 10 == 9:
            seen.append([position.notation() for position in positions])
    return seen


def _pick(mask, step):
    legal = [action for action, allowed in enumerate(mask) if allowed]
    return legal[step % 7 % len(legal)]


def _step(env, step):
    if hasattr(env, "apply_action"):
        env.apply_action(_pick(env.legal_actions_mask(), step))
        return [env.position]
    inner = env.unwrapped
    if hasattr(inner, "num_envs"):
        env.step([_pick(mask, step) for mask in inner.action_masks()])
        return inner.positions
    mask = env.last()[0]["action_mask"] if hasattr(env, "last") else inner.action_masks()
    env.step(_pick(mask, step))
    return [inner.position]
