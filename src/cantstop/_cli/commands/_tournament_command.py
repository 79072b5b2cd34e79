"""``cantstop tournament``: every pair of some bots, and their ratings."""

from argparse import Namespace
from dataclasses import replace

from ... import tournament
from .._bot_names import make_bot
from .._chart import interval_bars
from .._cluster import executor_at
from .._keeping import check_new, write_page
from .._output import Screen, plain, print_json, progress_bar, table_of
from .._rule_flags import read_rules
from .._seats import numbered


def rate(arguments: Namespace, screen: Screen) -> None:
    names = [word.strip() for word in arguments.operands]
    rules = read_rules(arguments, arguments.players)
    players = [make_bot(name, arguments.model) for name in names]
    if arguments.html:
        check_new(arguments.html)
    if arguments.json:
        rules.to_dict()  # what cannot be written fails before the work, not after it
    rates_luck = arguments.remove_luck and arguments.model and arguments.model.goal == "win"
    with executor_at(arguments.dask) as executor, progress_bar(unit="games") as progress:
        found = tournament(
            players,
            arguments.games,
            rules,
            arguments.seed,
            arguments.remove_luck,
            arguments.threads,
            executor,
            progress,
            model=arguments.model if rates_luck else None,
        )
    found = replace(found, names=tuple(numbered(names)))
    if arguments.html:
        write_page(arguments.html, found.to_html())
    if arguments.json:
        return print_json(found.to_dict(), screen)
    rows = zip(found.names, found.ratings, found.rating_errors, strict=True)
    chart = interval_bars(sorted(rows, key=lambda row: -row[1]), "{:+z.0f}".format, screen)
    for part in table_of(found.rows()), chart, table_of(found.pair_rows()):
        screen.print(part)
        screen.print()
    for note in found.notes():
        screen.print(plain(note))
