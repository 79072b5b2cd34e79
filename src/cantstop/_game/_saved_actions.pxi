# The actions of a saved game: reading, replaying and writing them.

cdef enum:
    NESTING = 64

cdef tuple NUMERALS = tuple([str(number) for number in range(ROW)])  # every die and column


def read_object(list pairs not None, /):
    """A JSON object as a dict. A repeated key is refused: readers differ on which one counts."""
    cdef dict fields = {}
    for key, value in pairs:
        if key in fields:
            raise FormatError(f"the saved game gives the field {show(key)} twice")
        fields[key] = value
    return fields


cpdef tuple read_numbers(value, str name, Py_ssize_t most):
    """The dice or the move in a piece of parsed JSON."""
    cdef tuple numbers
    if type(value) is list and len(<list>value) <= most:
        numbers = tuple(<list>value)
        for number in numbers:
            if type(number) is not int:
                break
        else:
            return numbers
        numbers = tuple([whole(number) for number in numbers])
        if {type(number) for number in numbers} == {int}:
            return numbers
    raise IllegalActionError(
        f"{name} must be a list of at most {most} integers, not {show(value)}", "malformed"
    )


cdef tuple read_action(item):
    """The kind of a saved action; its dice, move, choice or player; and its draws, or None."""
    cdef dict fields
    cdef Py_ssize_t size
    if type(item) is dict:
        fields = <dict>item
        kind, draws = fields.get("type"), fields.get("draws")
        size = len(fields) - (draws is not None)
        if kind == "roll" and "dice" in fields:
            if size == 2:
                return ROLL, read_numbers(fields["dice"], "dice", MAX_DICE), draws
            if size == 3 and type(fields.get("typed")) is bool:
                kind = TYPED_ROLL if fields["typed"] else ROLL
                return kind, read_numbers(fields["dice"], "dice", MAX_DICE), draws
        elif size == 2:
            if kind == "advance" and "move" in fields:
                return ADVANCE, ascending(read_numbers(fields["move"], "a move", MAX_STEPS)), draws
            if kind == "choose" and type(fields.get("choice")) is str:
                return CHOOSE, fields["choice"], draws
            if kind == "resign" and type(whole(fields.get("player"))) is int:
                return RESIGN, whole(fields["player"]), draws
        elif size == 1 and kind in ("stop", "forfeit"):
            return STOP if kind == "stop" else FORFEIT, (), draws
    raise IllegalActionError(
        'expected {"type": "roll", "dice": [...]} (perhaps with "typed": true), '
        '{"type": "advance", "move": [...]}, {"type": "stop"}, {"type": "choose", "choice": ...}, '
        '{"type": "forfeit"} or {"type": "resign", "player": ...}, each perhaps with "draws"',
        "malformed",
    )


cdef tuple ascending(tuple move):
    cdef Py_ssize_t step
    for step in range(1, len(move)):
        if move[step - 1] > move[step]:
            return tuple(sorted(move))
    return move


def replay(tuple last not None, list items not None, seed, list steps not None, answer_draws):
    """Play saved actions after a step, checking each, and append their steps.

    `answer_draws` is one of those in _draws.py. After an error, `steps` tells how far it got.
    """
    cdef Rules rules = checked_state(last[<int>STATE]).shared.rules
    cdef uint64_t key = 0 if seed is None else key_of(seed), rolls = last[<int>ROLLS]
    state, draw_count = last[<int>STATE], last[<int>DRAW_COUNT]
    for item in items:
        kind, value, listed = read_action(item)
        if kind is ADVANCE:
            state = state.advance(value)
        elif kind is ROLL or kind is TYPED_ROLL:
            state = state.roll(value)
            if kind is ROLL and seed is not None:
                # The message leaves out the right dice: it may reach a player.
                if throw_in(rules, value) != throw_of(key, rolls, rules.table.throw_count):
                    raise IllegalActionError(
                        "the seed gives other dice, and these are not typed", "bad_dice"
                    )
            rolls += kind is ROLL
        elif kind is STOP:
            state = state.stop()
        elif kind is CHOOSE:
            state = state.choose(value)
        elif kind is FORFEIT:
            state = state.forfeit_turn()
        else:
            state = state.resign(value)
        draws = ()
        if listed is not None or (<State?>state).turn.phase == DRAW:
            state, draws = answer_draws(state, seed, draw_count, [] if listed is None else listed)
            draw_count += len(draws)
        steps.append((kind, value, state, rolls, draws, draw_count))


cpdef list saved_draws(tuple step):
    return [
        {"topic": asked.question.topic, "answer": answer} | ({"typed": True} if typed else {})
        for asked, answer, typed in step[<int>DRAWS]
    ]


def write_actions(list steps not None):
    """The JSON list of the steps' actions, one to a line."""
    cdef list parts = []
    for step in steps:
        kind, value = (<tuple?>step)[<int>KIND], (<tuple>step)[<int>VALUE]
        parts.append("},\n    " if parts else "[\n    ")
        if kind is STOP:
            parts.append('{"type": "stop"')
        elif kind is CHOOSE:
            parts.append(f'{{"type": "choose", "choice": {encode_basestring_ascii(value)}')
        elif kind is FORFEIT:
            parts.append('{"type": "forfeit"')
        elif kind is RESIGN:
            parts.append(f'{{"type": "resign", "player": {value}')
        else:
            parts.append(
                '{"type": "advance", "move": [' if kind is ADVANCE else '{"type": "roll", "dice": ['
            )
            separator = ""
            for number in <tuple?>value:
                parts.append(separator)
                parts.append(NUMERALS[number])
                separator = ", "
            parts.append('], "typed": true' if kind is TYPED_ROLL else "]")
        if len(<tuple?>(<tuple>step)[<int>DRAWS]):
            parts.append(f', "draws": {dumps(saved_draws(step))}')
    parts.append("}\n  ]" if parts else "[]")
    return "".join(parts)


def scan_actions(bytes text not None):
    """What JSON makes of the rolls, moves and stops that `write_actions` wrote, several times
    faster. For any other text, it gives None."""
    cdef const char* at = text
    cdef const char* end = at + len(text)
    cdef list items = []
    while skip(&at, b",\n    " if items else b"[\n    "):
        if skip(&at, b'{"type": "stop"}'):
            items.append({"type": "stop"})
            continue
        if skip(&at, b'{"type": "advance", "move": ['):
            item = {"type": "advance", "move": scan_numbers(&at)}
        elif skip(&at, b'{"type": "roll", "dice": ['):
            item = {"type": "roll", "dice": scan_numbers(&at)}
        else:
            return None
        if skip(&at, b'], "typed": true}'):
            item["typed"] = True
        elif not skip(&at, b"]}"):
            return None
        items.append(item)
    return items if items and skip(&at, b"\n  ]") and at == end else None


cdef inline bint skip(const char** at, const char* expected) noexcept:
    """Move past some text, if it comes next. The NUL that ends a `bytes` matches nothing."""
    if strncmp(at[0], expected, strlen(expected)):
        return False
    at[0] += strlen(expected)
    return True


cdef list scan_numbers(const char** at):
    """Move past as many numbers from 1 to 99 as come next."""
    cdef list numbers = []
    cdef const char* ahead = at[0]
    cdef int number
    while (not numbers or skip(&ahead, b", ")) and c"1" <= ahead[0] <= c"9":
        number = ahead[0] - c"0"
        ahead += 1
        if c"0" <= ahead[0] <= c"9":
            number = 10 * number + ahead[0] - c"0"
            ahead += 1
        numbers.append(number)
        at[0] = ahead
    return numbers


def check_shape(str text not None):
    """Refuse JSON text that is too deep or has too long a list, without building any of it."""
    cdef int commas[NESTING + 1]  # so far, in each list or object that is open
    cdef int depth = 0
    cdef bint quoted = False, escaped = False
    cdef Py_UCS4 letter
    commas[0] = 0
    for letter in text:
        if quoted:
            quoted = escaped or letter != '"'
            escaped = not escaped and letter == "\\"
        elif letter == '"':
            quoted = True
        elif letter == ",":
            commas[depth] += 1
            if commas[depth] >= ACTIONS:
                raise FormatError(f"a saved game holds at most {MAX_ACTIONS:,} actions or items")
        elif letter in "[{":
            if depth == NESTING:
                raise FormatError(f"a saved game nests at most {NESTING} deep")
            depth += 1
            commas[depth] = 0
        elif letter in "]}" and depth:
            depth -= 1
