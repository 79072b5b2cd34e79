# Values beyond the networks' own: a turn or an endgame solved, and games played out.

include "deep_plans.pxi"
include "deep_turn.pxi"
include "deep_endgame.pxi"
include "deep_bust.pxi"
include "deep_variants.pxi"
include "deep_rollout.pxi"

cdef object idle = local()  # each thread's last Deep, since the next question often shares its work


def search(state, Networks networks not None, bint to_play=False):
    """Each option as (action, its move or choice, values by player), best first.

    The networks must have been trained for the State's rules. No answer depends on earlier ones.
    `to_play` is for a bot: the order is the same and the values are rougher, and Ctrl-C has to wait
    unless a variant changes play, since the kernel's callers cannot hear of an error.
    """
    cdef State checked = checked_state(state)
    cdef Deep deep = idle.__dict__.pop("deep", None)  # a hook that asks meanwhile gets another
    if deep is None or deep.networks is not networks or deep.rules != checked.shared.rules:
        deep = Deep(checked.shared.rules, networks)
    options = deep.rank(checked, to_play)
    idle.deep = deep
    if deep.judge.head.goal != WIN:
        return options
    return [
        (action, detail, tuple([min(max(each, 0.0), 1.0) for each in values]))
        for action, detail, values in options
    ]


@cython.final
@cython.internal
cdef class Deep:
    cdef Rules rules
    cdef Networks networks
    cdef Referee referee
    cdef Judge* judge
    cdef Climb* climb
    cdef list plans
    cdef Endgame endgame
    cdef PartialGraph graph
    cdef bint is_precise  # whether the climb has its `bust_errors`
    cdef double bust_errors[MAX_PLAYERS]

    def __cinit__(self, Rules rules not None, Networks networks not None):
        self.rules, self.networks, self.referee, self.plans = rules, networks, Referee(rules), []
        self.judge = <Judge*>allocate(1, sizeof(Judge))
        init_judge(self.judge, &rules.book, self.referee, networks.unpack(), True)
        self.climb = <Climb*>allocate(1, sizeof(Climb))
        self.climb.judge, self.climb.plans.owners = self.judge, <void*>self.plans
        self.climb.cell_size = sizeof(Cell) - (MAX_PLAYERS - rules.book.players) * sizeof(double)
        goal = self.judge.head.goal
        self.climb.ceiling = INFINITY if goal == SCORE else 1 if goal == WIN else 0

    def __dealloc__(self):
        if self.climb:
            release(self.climb.cells)
            release(self.climb.slots)
        release(self.climb)
        release(self.judge)
        release(self.endgame.values)

    cdef list rank(self, State state, bint to_play):
        cdef Position at
        self.referee.borrow(&at, state)
        if at.turn.outcome:
            return []
        if not self.rules.in_kernel or state.shared.resigned or self.judge.evaluator.hooked:
            return search_variants(self, state, &at)
        at.origin = NULL
        begin(self.judge, None)
        self.prepare(&at, to_play)
        if at.turn.phase == MOVE:
            return self.ranked(self.rated_moves(&at))
        return self.ranked(self.rated_stop_and_roll(&at))

    cdef int prepare(self, const Position* at, bint to_play) except -1:
        """Solve the endgame if it is small, and begin a climb unless the last one will serve."""
        cdef Climb* climb = self.climb
        cdef Cell bust
        cdef int player
        cdef size_t endgame_cells = cells_of_endgame(at)
        if len(self.plans) > PLAN_SLOTS:
            memset(climb.plans.slots, 0, sizeof(climb.plans.slots))
            climb.plans.count = 0
            self.plans.clear()
        if endgame_cells and not (self.endgame.values and includes(&self.endgame, &at.board)):
            make_room(climb, endgame_cells)
            solve_endgame(climb, &self.endgame, at, not to_play)
            climb.horizon = 0
        horizon, cells = reach_of(at.book, &at.turn)
        if (
            min(horizon, climb.horizon) <= FURTHEST
            or not (to_play or self.is_precise)
            or at.turn.player != climb.at.turn.player
            or memcmp(&at.board, &climb.at.board, sizeof(Board))
            or not leads_on(&climb.at.turn, &at.turn)
        ):
            searched = not (endgame_cells or to_play) and search_bust(climb, at, &bust)
            make_room(climb, cells)
            climb.endgame, climb.horizon = &self.endgame if endgame_cells else NULL, horizon
            begin_climb(climb, at, cells)
            self.is_precise = not to_play
            for player in range(<int>at.book.players):
                self.bust_errors[player] = 0
                if searched:
                    self.bust_errors[player] = bust.of[player] - climb.bust.of[player]
        return 0

    cdef list rated_moves(self, const Position* at):
        cdef const Roll* roll = &at.book.rolls[at.turn.roll]
        cdef unsigned offered = kernel.offers(at.book, &at.board, &at.turn, roll)
        cdef uint64_t key = key_of_turn(self.climb, &at.turn)
        cdef const uint8_t* steps
        cdef const Cell* cell
        options = []
        while offered:
            steps = roll.steps[lowest(offered)]
            offered &= offered - 1
            with nogil:
                cell = after_move(self.climb, &at.turn, key, 0, steps[0], steps[1])
            options.append(self.option("advance", move_of(steps[0], steps[1]), cell))
        return options

    cdef list rated_stop_and_roll(self, const Position* at):
        cdef Cell stop, roll
        with nogil:
            value_rolling(self.climb, &at.turn, &roll)
        if at.turn.phase != DECIDE or not kernel.may_stop(at.book, &at.board, &at.turn):
            return [self.option("roll", None, &roll)]
        value_turn_end(self.climb, &at.turn, True, &stop)
        if roll.merit > stop.merit and not at.turn.playable and not self.climb.endgame:
            roll = stop  # a certain bust, which the networks happen to rate higher
        return [self.option("stop", None, &stop), self.option("roll", None, &roll)]

    cdef tuple option(self, str action, move, const Cell* cell):
        cdef int player
        return cell.merit, action, move, tuple([
            cell.of[player] + cell.busts * self.bust_errors[player]
            for player in range(<int>self.rules.book.players)
        ])

    cdef list ranked(self, list rated):
        """The order ignores `bust_errors`: a stop's board has much the same error as a bust's, and
        to correct only one would tilt every decision. So no value may pass the one before it."""
        cdef int mover = self.climb.at.turn.player
        options, last = [], None
        for _, action, move, values in sorted(rated, key=itemgetter(0), reverse=True):
            last = values if last is None or values[mover] <= last[mover] else last
            values = (1 - last[0],) if self.judge.head.goal == TURNS else last
            options.append((action, move, values))
        return options


cdef bint leads_on(const Turn* earlier, const Turn* later) noexcept:
    """Whether the cells that were counted for one position include those of another."""
    cdef int column
    for column in range(ROW):
        if later.reach[column] < earlier.reach[column]:
            return False
    return True
