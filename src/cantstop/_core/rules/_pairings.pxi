# The ways to read each roll, laid out for the move generator in `_engine/_dice.pxd`.

@cython.final
cdef class PairingTable:
    def __dealloc__(self):
        release(self.entries)
        release(self.candidates)
        release(self.readings)
        release(self.steps)


cdef tuple standard_pairings(tuple dice):
    """Every two disjoint pairs; with too few dice for that, every pair."""
    pairs = list(combinations(range(len(dice)), 2))
    if len(dice) < 4:
        return tuple([((dice[a], dice[b]),) for a, b in pairs])
    return tuple([
        ((dice[a], dice[b]), (dice[c], dice[d]))
        for (a, b), (c, d) in combinations(pairs, 2)
        if len({a, b, c, d}) == 4
    ])


cdef PairingTable standard_table(RollTable rolls):
    with cython.critical_section(rolls):
        if rolls.pairings is not None:
            return rolls.pairings
    pairings = tuple([standard_pairings(dice) for dice in rolls.dice])
    table = pairing_table(rolls, pairings, 2 * rolls.sides)
    with cython.critical_section(rolls):
        if rolls.pairings is None:  # the first stays, as others may point into it
            rolls.pairings = table
        return rolls.pairings


cdef PairingTable pairing_table(RollTable rolls, tuple pairings, int last_column):
    """The table of some checked pairings for each roll."""
    cdef PairingTable table = PairingTable.__new__(PairingTable)
    cdef list readings = [readings_of(each, last_column) for each in pairings]
    cdef list parts = [sorted({reading[0] for reading in each}) for each in readings]
    cdef Py_ssize_t roll
    table.pairings = pairings
    table.entries = <Entry*>allocate(rolls.roll_count, sizeof(Entry))
    table.candidates = <Candidate*>allocate(sum(map(len, parts)) + 1, sizeof(Candidate))
    table.readings = <Reading*>allocate(sum(map(len, readings)) + 1, sizeof(Reading))
    table.steps = <Steps*>allocate(rolls.roll_count * <size_t>ROW, sizeof(Steps))
    cdef Candidate* next_candidate = table.candidates
    cdef Reading* next_reading = table.readings
    cdef Entry* entry
    for roll in range(rolls.roll_count):
        if len(parts[roll]) > MAX_CANDIDATES:
            raise CantStopError(
                f"the pairings of {rolls.dice[roll]} could offer {len(parts[roll]):,} different "
                f"moves, and the limit is {<int>MAX_CANDIDATES:,}"
            )
        entry = &table.entries[roll]
        entry.ways = rolls.weighted[roll][1]
        for die, face in enumerate(rolls.dice[roll]):
            entry.dice[die] = face
        fill_entry(entry, next_candidate, next_reading, parts[roll], readings[roll])
        next_candidate += entry.candidate_count
        next_reading += entry.reading_count
        longest = max(map(len, parts[roll]), default=0)
        table.longest = max(table.longest, longest)
        if longest <= 2 and entry.candidate_count <= NEVER:
            fill_steps(entry, table.steps + roll * <size_t>ROW)
    return table


cdef set readings_of(tuple pairings, int last_column):
    """Each part of each pairing's columns, with the parts of that pairing that add one step."""
    cdef set readings = set()
    for sums in {tuple(sorted(map(sum, pairing))) for pairing in pairings}:
        columns = [column for column in sums if 2 <= column <= last_column]
        for size in range(1, len(columns) + 1):
            for places in combinations(range(len(columns)), size):
                part = [columns[place] for place in places]
                rest = {column for place, column in enumerate(columns) if place not in places}
                larger = sorted([tuple(sorted([*part, column])) for column in rest])
                readings.add((tuple(part), tuple(larger)))
    return readings


cdef int fill_entry(
    Entry* entry, Candidate* candidate, Reading* reading, list parts, set readings
) except -1:
    cdef dict numbers = {part: number for number, part in enumerate(parts)}
    cdef Py_ssize_t each
    entry.candidates, entry.candidate_count = candidate, len(parts)
    entry.readings, entry.reading_count = reading, len(readings)
    for part in parts:
        candidate.move = packed(part)
        for column in part:
            candidate.columns |= bit(column)
            if part.count(column) > 1:
                candidate.repeated, candidate.repeats = column, part.count(column)
        entry.sums |= candidate.columns
        candidate += 1
    for part, larger in readings:
        reading.part = numbers[part]
        for each in range(MAX_GROUPS - 1):
            reading.larger[each] = numbers[larger[each]] if each < len(larger) else len(parts)
        reading += 1
    return 0


cdef void fill_steps(Entry* entry, Steps* steps) noexcept:
    cdef unsigned each, first, second
    cdef uint64_t this
    for each in range(entry.candidate_count):
        this = <uint64_t>1 << each
        first, second = entry.candidates[each].move.steps[0], entry.candidates[each].move.steps[1]
        steps[first].any |= this
        steps[second].any |= this
        steps[first].alone |= this * (second == 0)
        steps[first].twice |= this * (second == first)
    for each in range(entry.reading_count):
        first = entry.candidates[entry.readings[each].part].move.steps[0]
        if steps[first].alone >> entry.readings[each].part & 1:
            if entry.readings[each].larger[0] == entry.candidate_count:
                steps[first].any |= <uint64_t>1 << NEVER
    entry.steps = steps
