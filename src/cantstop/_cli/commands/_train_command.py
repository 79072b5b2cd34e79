"""``cantstop train``: a strong player for any rules."""

import os
from argparse import Namespace
from pathlib import Path

from ... import train
from .._keeping import check_new, still_new, unused_name
from .._output import Screen, command_line, file_word, plain, print_json, progress_bar
from .._rule_flags import own_flags, read_rules


def make_model(arguments: Namespace, screen: Screen) -> None:
    rules = read_rules(arguments, arguments.players)
    path = arguments.save or unused_name(Path(), "cantstop-model", ".weights")
    saved_rules = rules.to_dict()  # what cannot be saved fails before the work, not after it
    check_new(path)
    seed = int.from_bytes(os.urandom(8)) if arguments.seed is None else arguments.seed
    with progress_bar("Training") as progress:
        model = train(rules, arguments.effort, seed, arguments.goal, arguments.threads, progress)
    model.save(path := still_new(path))
    if arguments.json:
        document = {"file": str(path), "rules": saved_rules, "goal": model.goal, "seed": str(seed)}
        return print_json(document, screen)
    words = ["--model", file_word(path), *own_flags(arguments, rules)]
    screen.print(f"Trained with seed {seed}, and saved. To play with it:")
    screen.print(plain(f"cantstop play {command_line(words)}"), soft_wrap=True)
