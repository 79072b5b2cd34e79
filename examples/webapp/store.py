"""Games in SQLite: one row each, holding the engine's own JSON."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from house_rules import KNOWN

from cantstop import Game


class NoSuchGameError(LookupError):
    pass


class Store:
    def __init__(self, path: Path) -> None:
        self.path = path
        with self._connect() as db:
            db.execute("CREATE TABLE IF NOT EXISTS games (id TEXT PRIMARY KEY, saved TEXT)")

    def add(self, game: Game) -> str:
        game_id = secrets.token_urlsafe(9)
        with self._connect() as db:
            db.execute("INSERT INTO games VALUES (?, ?)", [game_id, game.to_json()])
        return game_id

    def read(self, game_id: str) -> Game:
        with self._connect() as db:
            return _load(db, game_id)

    @contextmanager
    def edit(self, game_id: str) -> Iterator[Game]:
        """Load a game, and save it unless the block raises. Other writers wait meanwhile."""
        with self._connect() as db:
            db.execute("BEGIN IMMEDIATE")
            game = _load(db, game_id)
            yield game
            db.execute("UPDATE games SET saved = ? WHERE id = ?", [game.to_json(), game_id])

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
            yield db


def _load(db: sqlite3.Connection, game_id: str) -> Game:
    row = db.execute("SELECT saved FROM games WHERE id = ?", [game_id]).fetchone()
    if row is None:
        raise NoSuchGameError(game_id)
    return Game.from_json(row[0], KNOWN)
