"""A small Monte Carlo tree search over State. It follows any rules, variants included."""

import math
import random
from dataclasses import dataclass, field

from cantstop import Move, State, bots, simulate

Action = Move | str  # a move, "roll" or "stop"
ROLLOUTS = 50  # games played from each new position


@dataclass
class Edge:
    visits: int = 0
    wins: float = 0  # for the player who takes the action


@dataclass
class TreeSearch:
    """A bot that searches afresh at each decision."""

    iterations: int = 100
    rng: random.Random = field(default_factory=random.Random, repr=False)

    def for_game(self, seed: int) -> "TreeSearch":
        return TreeSearch(self.iterations, random.Random(seed))

    def choose_move(self, state: State) -> Move:
        edges = self.search(state)
        return max(state.legal_moves(), key=lambda move: edges[move].wins)

    def should_stop(self, state: State) -> bool:
        edges = self.search(state)
        return edges["stop"].wins > edges["roll"].wins

    def search(self, root: State) -> dict[Action, Edge]:
        # States are hashed by value, so lines of play that meet share a node.
        tree = {root: {action: Edge() for action in actions(root)}}
        for _ in range(self.iterations if len(tree[root]) > 1 else 0):
            state, path = root, []
            while state in tree and not state.is_over:
                action = most_promising(tree[state])
                path.append((state.player, tree[state][action]))
                tree[state][action].visits += 1
                state = self.play(state, action)
            tree.setdefault(state, {action: Edge() for action in actions(state)})
            chances = self.chances(state)
            for player, edge in path:
                edge.wins += chances[player]
        return tree[root]

    def play(self, state: State, action: Action) -> State:
        if isinstance(action, tuple):
            return state.advance(action)
        if action == "stop":
            return state.stop()
        return state.roll(self.rng.choices(range(1, state.rules.sides + 1), k=4))

    def chances(self, state: State) -> list[float]:
        """Each player's share of some games that the Rule of 28 plays to the end."""
        players = [bots.RuleOf28()] * state.rules.players
        seed = self.rng.getrandbits(64)
        results = simulate(players, ROLLOUTS, start=state, seed=seed, threads=1)
        return [wins / ROLLOUTS for wins in results.wins]


def actions(state: State) -> list[Action]:
    return [*state.legal_moves(), *["stop"] * state.can_stop, *["roll"] * state.can_roll]


def most_promising(edges: dict[Action, Edge]) -> Action:
    """The action with the highest upper confidence bound."""
    log_visits = math.log(sum(edge.visits for edge in edges.values()) + 1)

    def bound(action: Action) -> float:
        edge = edges[action]
        if not edge.visits:
            return math.inf
        return edge.wins / edge.visits + 0.5 * math.sqrt(log_visits / edge.visits)

    return max(edges, key=bound)


def main(games: int = 10, iterations: int = 30) -> None:
    print(simulate([TreeSearch(iterations), bots.Random()], games, seed=1))


if __name__ == "__main__":
    main()
