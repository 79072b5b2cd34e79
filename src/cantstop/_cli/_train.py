"""``cantstop train``: a strong player for any rules."""

import os
import tempfile
from argparse import Namespace
from pathlib import Path

from .. import CantStopError, train
from ._keeping import unused_name
from ._output import Screen, command_line, file_word, plain, print_json, progress_bar
from ._rules import own_variant_flags, read_rules


def make_model(arguments: Namespace, screen: Screen) -> None:
    rules = read_rules(arguments, arguments.players)
    path = arguments.save or unused_name(Path(), "cantstop-model", ".weights")
    saved_rules = rules.to_dict()  # what cannot be saved fails before the work, not after it
    _check_new(path)
    seed = int.from_bytes(os.urandom(8)) if arguments.seed is None else arguments.seed
    with progress_bar("Training") as progress:
        model = train(rules, arguments.effort, seed, arguments.goal, arguments.threads, progress)
    if os.path.lexists(path):  # it came during the training
        path = unused_name(path.parent, path.stem, path.suffix)
    model.save(path)
    if arguments.json:
        document = {"file": str(path), "rules": saved_rules, "goal": model.goal, "seed": str(seed)}
        return print_json(document, screen)
    words = ["--model", file_word(path), *own_variant_flags(arguments)]
    screen.print(f"Trained with seed {seed}, and saved. To play with it:")
    screen.print(plain(f"cantstop play {command_line(words)}"), soft_wrap=True)


def _check_new(path: Path) -> None:
    if os.path.lexists(path):
        raise CantStopError(f"{path} exists already: choose another name")
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
