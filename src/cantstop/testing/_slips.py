"""A newcomer's slips: what a variant says that the engine never hears."""

import dis
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType

from .. import Rules, Variant
from .._core.hooks._variant import HOOKS, hooks_of, overrides

_SETTINGS = inspect.signature(Rules).parameters.keys() - {"variants"}
_ENGINES = {"state", "before", "after", "rules"}  # names whose attributes are not a variant's own
_EDITS = {"with_token", "with_marker", "with_data", "without_data", "replace"}
_EDITS |= {"ask", "draw", "reroll", "stop", "forfeit_turn", "resign"}
# The hook that a method's name suggests; the first match counts.
_GUESSES = {
    r"(start|begin|new|pre|before).*turn|turn.*(start|begin)": "before_turn",
    r"(end|finish|post|next).*turn|turn.*(end|over)": "after_turn",
    r"(^|_)w[io]n|victor|game_?over|is_over|end.*game|game.*end|terminal|result": "outcome",
    r"bust": "after_bust",
    r"(can|may|allow|must).*(stop|bank)": "may_stop",
    r"stop|bank|claim": "after_stop",
    r"(^|_)(start|begin|init|set_?up|opening)": "setup",
    r"roll|dice": "after_roll",
    r"point|score": "scores",
    r"climb|closed|block": "may_climb",
    r"move": "moves",
}


class _Reading:
    """The names that some variants' code mentions, with the functions that it calls."""

    def __init__(self, variants: tuple[Variant, ...]) -> None:
        self.names: set[object] = set()
        self.own: set[object] = set()  # the attributes that may be read from a variant
        self.is_whole = True  # whether all of the code is Python's
        self._seen: set[FunctionType] = set()
        for variant in variants:
            members = [*_members(variant).values(), *hooks_of(variant).values()]
            for member in members:
                function = _function_in(member)
                if isinstance(function, FunctionType):
                    self._read(function, function.__code__.co_varnames[:1])
                elif callable(function) and not isinstance(function, type):
                    self.is_whole = False

    def _read(self, function: FunctionType, selves: tuple[str, ...] | None) -> None:
        if function in self._seen:
            return
        self._seen.add(function)
        called: list[object] = []
        for cell in function.__closure__ or ():
            with suppress(ValueError):  # it is empty
                called.append(cell.cell_contents)
        for code in _nested(function.__code__):
            texts = {each for each in code.co_consts if isinstance(each, str)}  # for getattr
            self.names |= {*code.co_names, *texts}
            self.own |= texts
            called += [function.__globals__.get(name) for name in code.co_names]
            homes = [each for each in called if isinstance(each, ModuleType | type)]
            called += [vars(home).get(name) for home in homes for name in code.co_names]
            for load, attribute in pairwise(dis.get_instructions(code)):
                base = load.argval[-1:] if isinstance(load.argval, tuple) else (load.argval,)
                is_named = "FAST" in load.opname or "DEREF" in load.opname
                is_other = base != selves if selves and is_named else str(*base) in _ENGINES
                if attribute.opname in ("LOAD_ATTR", "LOAD_METHOD") and not is_other:
                    self.own.add(attribute.argval)
        for each in map(_function_in, called):
            if isinstance(each, FunctionType):
                self._read(each, None)


def first_slip(rules: Rules) -> str | None:
    reading = _Reading(rules.variants)
    return next((slip for each in rules.variants for slip in _slips(each, rules, reading)), None)


def _slips(variant: Variant, rules: Rules, reading: _Reading) -> Iterator[str]:
    title, hooks = type(variant).__name__, hooks_of(variant)
    fields = getattr(variant, "__dataclass_fields__", {})
    members = _members(variant)
    for name, member in members.items() if reading.is_whole else ():
        is_method = isinstance(_function_in(member), FunctionType) and name not in fields
        if is_method and name[0] != "_" and name not in HOOKS and name not in reading.own:
            guess = next((hook for words, hook in _GUESSES.items() if re.search(words, name)), None)
            if not isinstance(member, property) and (guess or _takes_a_position(member)):
                advice = (
                    f"write {_heading(guess)}" if guess else f"the hooks are {', '.join(HOOKS)}"
                )
                yield (
                    f"{title}.{name} is no hook, and no hook calls it: {advice}. "
                    "Begin a helper's name with an underscore"
                )
    unread = _SETTINGS & {*members, *fields} - _Reading((variant,)).own
    for name in sorted(unread) if reading.is_whole else ():
        if not callable(value := getattr(variant, name, None)):
            yield (
                f"{title}.{name} changes nothing, since no hook reads it: "
                f"write Rules({name}={value!r}, variants=[...])"
            )
    if not hooks:
        yield (
            f"{title} overrides no hook, so it changes nothing: give it a method such as "
            f"{_heading('may_stop')}. The hooks are {', '.join(HOOKS)}"
        )
    for name, member in members.items():
        for state, edit in _dropped_edits(_function_in(member)):
            yield (
                f"{title}.{name} throws away what {state}.{edit}(...) returns. A State never "
                f"changes: write {state} = {state}.{edit}(...), and return that"
            )
    if _is_own(hooks.get("after_choice")) and not overrides(rules.variants, "choices"):
        yield (
            f"{title}.after_choice is never called, since nothing offers a choice: write "
            f"{_heading('choices')}. The answer to state.ask goes to {_heading('after_answer')}"
        )
    reactions = [method for _, method in overrides(rules.variants, "after_choice")]
    if "choices" in hooks and not any(map(_is_own, reactions)):
        yield (
            f"{title}.choices offers what changes nothing, since nothing takes the choice: write "
            f"{_heading('after_choice')}"
        )
    if "after_answer" in hooks and reading.is_whole and reading.names.isdisjoint({"ask", "draw"}):
        yield (
            f"{title}.after_answer is never called, since no hook asks anything: return "
            "state.ask(self, topic, options) or state.draw(self, topic, weights) from one"
        )


def _is_own(method: object) -> bool:
    return getattr(method, "__module__", "cantstop.variants") != "cantstop.variants"


def _dropped_edits(function: object) -> Iterator[tuple[str, str]]:
    """Each statement such as `after.with_data(...)`, as the State's name and the method's."""
    steps = list(dis.get_instructions(function)) if isinstance(function, FunctionType) else []
    if any(step.opname == "CHECK_EXC_MATCH" for step in steps):
        return  # it may only be trying whether the edit is possible
    for at, (load, method) in enumerate(pairwise(steps)):
        if ("FAST" in load.opname or "DEREF" in load.opname) and _is_edit(method):
            name = load.argval[-1] if isinstance(load.argval, tuple) else load.argval
            if name != "self" and _is_dropped(steps[at + 1 :]):
                yield name, method.argval


def _is_edit(step: dis.Instruction) -> bool:
    is_attribute = step.opname in ("LOAD_ATTR", "LOAD_METHOD")
    return is_attribute and step.argval in _EDITS and dis.stack_effect(step.opcode, step.arg) == 1


def _is_dropped(steps: list[dis.Instruction]) -> bool:
    """Whether nothing takes the result of the chain of edits with which these steps begin."""
    depth = 0
    for step, following in pairwise(steps):
        if step.opcode in dis.hasjrel:
            break
        depth += dis.stack_effect(step.opcode, step.arg)
        if depth == 0 and not _is_edit(following):
            return following.opname == "POP_TOP"
    return False


def _members(variant: Variant) -> dict[str, object]:
    """What the variant's classes add to Variant, apart from what dataclass wrote."""
    bases = [base for base in reversed(type(variant).__mro__) if base not in Variant.__mro__]
    return {
        name: member
        for base in bases
        for name, member in vars(base).items()
        if not name.startswith("__") or name == "__post_init__"
    }


def _function_in(member: object) -> object:
    """What stands behind a method, a property or a decorator."""
    for wrapper in "__func__", "fget", "func", "__wrapped__":
        with suppress(Exception):  # any global comes by here, lazy proxies too
            member = getattr(member, wrapper, member)
    return member


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _takes_a_position(member: object) -> bool:
    function = _function_in(member)
    return callable(function) and not _ENGINES.isdisjoint(inspect.signature(function).parameters)


def _heading(hook: str) -> str:
    return f"def {hook}({', '.join(inspect.signature(getattr(Variant, hook)).parameters)})"
