"""``cantstop balance``: whether some rules are fair and interesting under strong play."""

from argparse import Namespace

from .. import analysis
from ._keeping import check_new, still_new
from ._output import Screen, print_json, progress_bar, tell
from ._rules import read_rules


def balance(arguments: Namespace, screen: Screen) -> None:
    rules = read_rules(arguments, arguments.players)
    for path in filter(None, (arguments.html, arguments.save)):
        check_new(path)
    if arguments.json or arguments.save:
        rules.to_dict()  # what cannot be saved fails before the work, not after it
    with progress_bar("Measuring") as progress:
        found = analysis.balance(
            rules,
            arguments.games,
            arguments.seed,
            arguments.model,
            effort=arguments.effort,
            goal=arguments.goal,
            threads=arguments.threads,
            progress=progress,
        )
    if arguments.html:
        (path := still_new(arguments.html)).write_text(found.to_html(), "utf-8")
        tell(f"The page is in {path}")
    if arguments.save and found.model:
        found.model.save(path := still_new(arguments.save))
        tell(f"The model is in {path}")
    elif arguments.save:
        tell("No model was saved, since a shipped one plays these rules")
    if arguments.json:
        print_json(found.to_dict(), screen)
    else:
        screen.print(str(found))
