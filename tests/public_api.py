"""The public surface as lines of text. Run this file to record it, so a diff shows a change."""

import argparse
import dataclasses
import enum
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

SNAPSHOT = Path(__file__).parent / "data" / "public_api.txt"


class Source(str):
    __repr__ = str.__str__


def signature(function):
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:
        return ""
    plain = []
    for parameter in parameters:
        default = parameter.default
        if default is not parameter.empty:
            literal = default is None or type(default) in (bool, int, float, str, tuple)
            default = Source(repr(default) if literal else "...")
        if parameter.name != "self":
            plain.append(parameter.replace(annotation=parameter.empty, default=default))
    return str(inspect.Signature(plain))


def is_ours(value):
    return str(getattr(value, "__module__", "")).startswith("cantstop")


def members(cls):
    names = {name for base in cls.__mro__ if is_ours(base) for name in vars(base)}
    names |= {
        name for base in cls.__mro__ if is_ours(base) for name in inspect.get_annotations(base)
    }
    if dataclasses.is_dataclass(cls):
        names |= {field.name for field in dataclasses.fields(cls)}
    return sorted(name for name in names if not name.startswith("_"))


def public_objects():
    """Each public name with its value; None for an attribute that only instances have."""
    package = importlib.import_module("cantstop")
    found = pkgutil.walk_packages(package.__path__, "cantstop.")
    private = re.compile(r"\._|\.native$")
    for name in ["cantstop", *(each.name for each in found if not private.search(each.name))]:
        module = importlib.import_module(name)
        yield name, module
        for export in module.__all__:
            value = getattr(module, export)
            if not inspect.ismodule(value):
                yield f"{name}.{export}", value
            if inspect.isclass(value) and is_ours(value):
                for member in members(value):
                    yield f"{name}.{export}.{member}", getattr(value, member, None)


def command_lines(parser, prefix):
    yield prefix
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from command_lines(command, f"{prefix} {name}")
            continue
        for flag in action.option_strings or [action.dest.upper()]:
            yield f"{prefix} {flag}"
            yield from (f"{prefix} {flag} {choice}" for choice in action.choices or ())


def current():
    from cantstop._cli import build_parser

    surface = dict.fromkeys(command_lines(build_parser(), "$ cantstop"), "")
    for name, value in public_objects():
        is_enum = inspect.isclass(value) and issubclass(value, enum.Enum)
        has_arguments = inspect.isroutine(value) or (inspect.isclass(value) and not is_enum)
        surface[name] = signature(value) if has_arguments else ""
    return surface


def lines():
    surface = current()
    return [f"{name}{surface[name]}" for name in sorted(surface)]


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in lines()))
