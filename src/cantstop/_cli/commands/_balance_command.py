"""``cantstop balance``: whether some rules are fair and interesting under strong play."""

from argparse import Namespace

from ... import CantStopError, analysis
from .._chart import interval_bars
from .._cluster import executor_at
from .._keeping import check_new, still_new, write_page
from .._output import Screen, percent, plain, print_json, progress_bar, table_of, tell
from .._rule_flags import read_rules
from .._sweep_flag import swept_rules


def balance(arguments: Namespace, screen: Screen) -> None:
    for path in filter(None, (arguments.html, arguments.save)):
        check_new(path)
    if arguments.sweeps:
        return _sweep(arguments, screen)
    rules = read_rules(arguments, arguments.players)
    if arguments.json or arguments.save:
        rules.to_dict()  # what cannot be saved fails before the work, not after it
    with executor_at(arguments.dask) as executor, progress_bar("Measuring") as progress:
        found = analysis.balance(
            rules,
            arguments.games,
            arguments.seed,
            arguments.model,
            effort=arguments.effort,
            goal=arguments.goal,
            threads=arguments.threads,
            executor=executor,
            progress=progress,
        )
    if arguments.html:
        write_page(arguments.html, found.to_html())
    if arguments.save and found.model:
        found.model.save(path := still_new(arguments.save))
        tell(f"The model is in {path}")
    elif arguments.save:
        tell("No model was saved, since a shipped one plays these rules")
    if arguments.json:
        print_json(found.to_dict(), screen)
    else:
        screen.print(str(found))


def _sweep(arguments: Namespace, screen: Screen) -> None:
    if arguments.model or arguments.save:
        raise CantStopError("each setting of a sweep has its own model: give no --model or --save")
    settings = swept_rules(arguments)
    for rules in settings.values() if arguments.json else ():
        rules.to_dict()
    with executor_at(arguments.dask) as executor, progress_bar("Measuring") as progress:
        found = analysis.sweep(
            settings,
            arguments.games,
            arguments.seed,
            arguments.effort,
            goal=arguments.goal,
            threads=arguments.threads,
            executor=executor,
            progress=progress,
        )
    if arguments.html:
        write_page(arguments.html, found.to_html())
    if arguments.json:
        return print_json(found.to_dict(), screen)
    gaps = list(zip(found.labels, found.gaps, found.gap_errors, strict=True))
    screen.print(table_of(found.rows()))
    screen.print("\nThe gap between the best seat and the worst:")
    screen.print(interval_bars(gaps, percent, screen, span=(0, 1)))
    screen.print()
    for note in found.notes():
        screen.print(plain(note))
