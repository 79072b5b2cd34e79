/* One turn in each lane, a roll at a time; the caller ends the turns. _opponents.h includes this
 * for each width. A `row` of heights is the kernel's, indexed by column. */

#define IN_LANE(vector) ((uint8_t *)&(vector))[lane]
/* Counts that the compiler knows, so that it unrolls the loops. */
#define FOR_COLUMNS(statement)                                                     \
    do {                                                                           \
        int is_wider = games->rules.columns > USUAL_COLUMNS, column;               \
        for (column = 0; column < USUAL_COLUMNS; column++) statement;              \
        if (is_wider) for (; column < LANE_COLUMNS; column++) statement;           \
    } while (0)

/* `roll_in_lanes` sets what is the same at the start of every turn. */
static inline void OWN(enter_turn)(
    Games *games, size_t lane, const uint8_t *row, uint32_t playable, uint8_t claims,
    uint8_t strategy, uint64_t dice
) {
    FOR_COLUMNS(IN_LANE(games->at.reach[column]) = row[column + 2]);
    IN_LANE(games->at.playable.low) = (uint8_t)(playable >> 2);
    IN_LANE(games->at.playable.high) = (uint8_t)(playable >> 10);
    IN_LANE(games->at.claim_count[0]) = claims;
    IN_LANE(games->strategy[0]) = strategy;
    set_word(games->dice.counters, lane, dice);
}

static inline void OWN(seat_tokens)(Games *games, size_t lane, size_t seat, const uint8_t *row) {
    FOR_COLUMNS(IN_LANE(games->at.tokens[seat][column]) = row[column + 2]);
}

static inline void OWN(set_rng)(Games *games, size_t lane, uint64_t rng) {
    set_word(games->rng[0], lane, rng);
}

static inline uint64_t OWN(get_rng)(const Games *games, size_t lane) {
    return get_word(games->rng[0], lane);
}

static inline Markers OWN(get_markers)(const Games *games, size_t lane, uint8_t *row) {
    const Positions *at = &games->at;
    Markers markers = {
        (uint32_t)(IN_LANE(at->held.low) << 2 | IN_LANE(at->held.high) << 10),
        (uint32_t)(IN_LANE(at->playable.low) << 2 | IN_LANE(at->playable.high) << 10),
        IN_LANE(at->free),
    };
    FOR_COLUMNS(row[column + 2] = IN_LANE(at->reach[column]));
    return markers;
}

/* The two columns of a lane's last move, as the kernel numbers them. */
static inline void OWN(get_move)(const Games *games, size_t lane, uint8_t *steps) {
    uint8_t move = IN_LANE(games->move), first = move & NO_COLUMN;
    steps[0] = first + 2;
    steps[1] = move & PAIRED ? IN_LANE(games->total) - first + 2 : 0;
}

#ifdef CANTSTOP_HAS_LANES

/* Lanes that have `ended` are idle, or have been given a new turn. */
VECTOR_FUNCTION void OWN(opening_stage)(Games *games, int all_ended) {
    Vec ended = all_ended ? v_all(-1) : games->ended;
    games->at.held = without(games->at.held, all_where(ended));
    games->at.free = v_if(ended, games->rules.numbers[games->rules.markers], games->at.free);
    games->progress = v_unless(games->progress, ended);
    games->kinds = v_or(games->kinds, v_and(ended, games->rules.numbers[15]));
}

VECTOR_FUNCTION void OWN(ending_stage)(Games *games, int halts_on_arrival, Endings *endings) {
    Vec arrived = halts_on_arrival ? games->at.would_claim : v_all(0);
    Vec undecided = v_or(arrived, games->blocked); /* a Random has made no draw for stopping */
    Vec *rng = (Vec *)games->rng, *moved = (Vec *)games->rng_after_move;
    Vec *decided = (Vec *)games->rng_after_stop;
    if (games->any_random)
        UNROLLED for (int half = 0; half < 2 * QUARTERS; half++) {
            Vec drawn = v_if(words_where(undecided, half), moved[half], decided[half]);
            rng[half] = v_if(words_where(games->bust, half), rng[half], drawn);
        }
    games->ended = v_or(v_or(games->stopped, games->bust), arrived);
    endings->stopped = v_bits(v_unless(games->stopped, arrived));
    endings->bust = v_bits(games->bust);
    endings->arrived = v_bits(arrived);
}

#endif

/* A lane can take a new turn before the first roll, or just after its last one has ended. */
static inline void OWN(roll_in_lanes)(
    Games *games, int is_first, int halts_on_arrival, Endings *endings
) {
#ifdef CANTSTOP_HAS_LANES
    OWN(opening_stage)(games, is_first);
    roll_stage(games);
    if (games->any_random) draw_stage(games);
    choose_stage(games);
    move_stage(games);
    OWN(ending_stage)(games, halts_on_arrival, endings);
#else
    memset(endings, 0, sizeof(Endings));
#endif
}

#undef IN_LANE
#undef FOR_COLUMNS
