cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint32_t, uint64_t

from ..._core._core cimport Rules
from ..._engine._dice cimport MAX_CANDIDATES, Entry, Move
from ..._engine._kernel cimport MAX_HEIGHT, MAX_PLAYERS, ROW, Board, Rulebook
from ..._engine._position cimport MAX_MEMORY, Position
from ..._play._play cimport Referee
from .inputs cimport MAX_FEATURES, Feature, InputRows, Inputs
from .layers cimport BOTH, Network
from .routes cimport Routes, Standing
from .worth cimport Head, Worth

cdef enum:
    BOARD, TURN  # the two networks
    # A weight is a 16-bit number of 4096ths. Floats add those without rounding, so a first layer
    # that is updated row by row is exactly the one that would be summed afresh.
    UNIT = 4096
    ROW_START = 205  # the most units that a random weight has, in the first layer
    DENSE_START = 614  # and in the others


cdef struct Evaluator:  # all that has been learnt about one set of rules
    const Rulebook* book
    InputRows layout
    Network networks[2]
    Head head
    bint hooked  # whether the networks are shown the seat and the features
    bint mirrored  # whether the two images share their rows
    bint shipped  # and so its variants are known to read no other keys than it has met
    int view_rows  # how many extra rows each seat's view takes
    Routes routes
    Feature features[MAX_FEATURES]
    PyObject* places  # a dict: the number of the feature for each key, or for a key and indices
    PyObject* labels  # a dict: the row for a feature's number and a value that is no number


@cython.final
cdef class Networks:
    cdef readonly Rules rules
    cdef readonly object architecture
    cdef public object behaviour  # of the rules in training, if that is known and matters
    cdef Evaluator evaluator
    cdef dict places, labels
    cdef bytes packed  # until the weights are first needed
    cdef float* weights  # the board network's, then the turn network's
    cdef Py_ssize_t weight_count
    cdef void* memory

    cdef const Evaluator* unpack(self) except NULL
    # The row that the second image sees for a row of a network, if the images share their rows.
    cdef int mirror(self, int network, int row) noexcept nogil


cdef tuple key_of_game(const Rulebook* book)


cdef inline float strength_of(int network) noexcept nogil:
    """What a network's outputs are multiplied by. One roll changes little."""
    return 1 if network == BOARD else 0.25


cdef inline float random_weight(uint64_t bits, int most) noexcept nogil:
    """Up to so many units either way."""
    return <float>(<int>(bits % <uint64_t>(2 * most + 1)) - most) / <int>UNIT


# The Expert's values of positions, under any rules.
#
# The board network values the start of a turn, which prices a stop and a bust. The turn network
# says how much a roll that does not bust improves on stopping now. With the odds of a bust, that
# gives the value of rolling. The Referee says what an action leads to, so variants are followed.
# Their questions and draws are too: see questions.pxi.
#
#     judge = allocate(1, sizeof(Judge))
#     init_judge(judge, book, referee, evaluator, trained)
#     begin(judge, referee)  # again after each `referee.forget`, and for each borrowed Position
#     value(judge, &position, 0, &worth)

cdef enum:
    DEEPEST = 2  # rolls that a close call is searched
    CACHE_SIZE = 256  # a power of two


cdef struct Rated:  # an option of the player to act
    Worth worth
    float appeal  # what options are ranked by; infinite for a certain win


cdef struct Scope:  # how far to look from a position
    int depth  # rolls
    int actions  # the moves and choices on the way here, since the last roll
    bint chose  # the last of them was a choice, so only a compulsory one may follow
    int nested  # how many stops and busts on the way here were only being considered


cdef struct Prospect:  # of a position in DECIDE
    Worth stop
    Worth roll
    Worth bust
    Worth base  # what the turn network's outputs are applied to
    float risk
    float stake
    int aim
    unsigned flags  # for the turn network
    bint may_stop
    bint wins  # stopping does
    bint fatal  # a stop or a bust ends the game
    bint forgiven  # a bust does not end the turn
    bint must_stop  # rolling only throws the markers away


cdef struct Odds:  # of a bust by the dice alone, which a variant may yet forgive or add to
    uint32_t playable  # with its lowest bit set
    int roll  # the likeliest of the rolls that bust
    float risk


cdef struct Accumulator:  # a network's first layer for the last board that it was shown
    float sums[BOTH]
    Board board
    bint ready


cdef struct Appraisal:
    uint64_t key
    Prospect prospect


cdef struct Remembered:
    uint64_t key
    Worth worth


cdef struct Formula:
    float rates[ROW]  # about how many steps a roll offers on each column
    float scores[ROW][MAX_HEIGHT + 2]
    float opening  # a player's score on an empty board


cdef struct Judge:  # one for each thread; what it caches never changes a value
    Accumulator accumulators[2][MAX_PLAYERS]  # by network and view
    const Evaluator* evaluator  # NULL for the formula
    const Head* head
    unsigned absent  # the players who have left, if the evaluator is for the others alone
    const Rulebook* book
    const Entry* entries  # NULL without a referee
    void* referee  # borrowed; NULL while the kernel alone plays
    unsigned hooked
    bint by_dice  # they see the dice, so that a move may lead elsewhere after each roll
    bint odds_vary  # the hooks may change which rolls bust, or what a bust leads to by its dice
    bint trained  # for these very rules, and not only for their board
    bint met_loss  # it has seen a game end with no winner
    unsigned later_answers  # a count of those rated to a question that followed another
    uint64_t salt  # stands in cache keys for the lifetime of the Positions' origins
    int slot_count  # the keys in a Position's memory,
    int slots[MAX_MEMORY]  # and the number of each one's feature, or -1
    PyObject* unmet  # borrowed, or NULL: a set that gathers the data which the networks cannot see
    char last_unmet[160]  # in words
    Head formula_head, table_head
    Formula formula
    Standing standings[MAX_PLAYERS + 1]  # see `show_routes`
    Standing claims[MAX_PLAYERS]  # the same, by the claims alone
    Remembered last_bust, plain_bust
    Odds odds[4 * CACHE_SIZE]
    Appraisal appraisals[CACHE_SIZE]
    Remembered searches[CACHE_SIZE]
    Rated moves[MAX_CANDIDATES]  # see `rate_moves`


# The Judge must be zeros, and the rules and the evaluator must outlive it.
# A referee of None is faster, and will do for rules that are `in_kernel` with nobody resigned.
# The evaluator may be for fewer players: those who have not `resigned`.
cdef int init_judge(
    Judge* judge, const Rulebook* book, Referee referee, const Evaluator* evaluator, bint trained,
    unsigned resigned=*
) except -1
cdef void begin(Judge* judge, Referee referee) noexcept nogil
cdef void use_evaluator(
    Judge* judge, const Evaluator* evaluator, unsigned resigned=*
) noexcept nogil
cdef void clear_caches(Judge* judge) noexcept nogil  # after the weights have changed

# These refuse data that training never met: in a position, and in what a value rests on.
cdef int check_data(Judge* judge, const Position* at) except -1 nogil
cdef int check_worth(const Judge* judge, const Worth* worth) except -1

# The worth of any position. Close calls are searched `depth` rolls deep, from 0 to DEEPEST.
cdef int value(Judge* judge, const Position* at, int depth, Worth* worth) except -1 nogil
# The same for where an action has led, and as the player who took it ranks it. `ended` is what
# the action returned; under TURNS the result then includes the turn that has begun.
cdef int follow(
    Judge* judge, const Position* before, const Position* after, bint ended, Scope scope,
    Rated* rated
) except -1 nogil
# What the player to act plays for, as `merit` takes it: a win, or a draw if that is all.
cdef int aim_of(Judge* judge, const Position* at) noexcept nogil

# The Expert's decisions. `rate_moves` fills `judge.moves`, and gives the index of the best.
cdef int rate_moves(
    Judge* judge, const Position* at, const Move* moves, int count, int depth
) except -1 nogil
cdef int weigh_stop(Judge* judge, const Position* at, int depth, Prospect* prospect) except -1 nogil
cdef bint prefers_stop(const Judge* judge, const Prospect* prospect) noexcept nogil
cdef object pick_choice(Judge* judge, const Position* at, int depth)  # a name, or None
cdef int rate_choice(
    Judge* judge, const Position* at, str name, Scope scope, Rated* rated
) except -1
cdef int look_ahead(Judge* judge, const Position* at, int depth, Worth* mean) except -1 nogil
cdef int value_lost_turn(Judge* judge, const Position* at, Worth* worth) except -1 nogil

# For training: the parts of the above, and what each network is shown.
cdef bint dice_bust(const Judge* judge, const Position* at, unsigned roll) noexcept nogil
cdef const Odds* odds_of(Judge* judge, const Position* at) noexcept nogil
cdef int appraise(Judge* judge, const Position* at, int nested, Prospect* prospect) except -1 nogil
cdef int add_up_rolls(
    Judge* judge, const Position* at, int depth, Worth* total, Worth* busts
) except -1 nogil
cdef int value_start(
    Judge* judge, const Position* at, const Board* board, int player, unsigned phase, Worth* worth
) except -1 nogil
cdef int play_on(Judge* judge, const Position* at, Scope scope, Rated* rated) except -1 nogil
cdef int best_move(
    Judge* judge, const Position* at, const Move* moves, int count, Scope scope, Rated* best
) except -1 nogil
cdef object best_choice(Judge* judge, const Position* at, Scope scope, Rated* best)
# It gives the index of the best answer, or for a draw the mean in `worth`.
cdef int weigh_answers(Judge* judge, const Position* at, Scope scope, Worth* worth) except -1
cdef bint knows_question(Judge* judge, const Position* at) except -1
cdef int frame_question(Judge* judge, const Position* at, Prospect* prospect) except -1 nogil
cdef int describe_start(
    Judge* judge, const Position* at, Inputs* inputs, Worth* prior
) except -1 nogil
cdef int describe_turn(
    Judge* judge, const Position* at, const Prospect* prospect, Inputs* inputs
) except -1 nogil
