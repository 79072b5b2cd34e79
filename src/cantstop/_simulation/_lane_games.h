/* Putting a game into a lane, and reading how it stands. _any_width.h includes this twice. */

static inline uint8_t *byte_of(const Vec *vector, size_t lane) { return (uint8_t *)vector + lane; }

static inline void copy_settings(Games *games, const Pattern *pattern) {
    LaneRules *rules = &games->rules;
    for (int each = 0; each < 16; each++) memset(&rules->numbers[each], each, sizeof(Vec));
    for (int column = 0; column < LANE_COLUMNS; column++)
        memset(&rules->tops[column], pattern->rules.top[column], sizeof(Vec));
    /* In these structs, whatever is no vector comes last. */
    #define COPY_FROM(first, last) \
        memcpy(&games->first, &pattern->first, (char *)(&games->last + 1) - (char *)&games->first)
    COPY_FROM(rules.top, rules.no_stop);
    COPY_FROM(dice.throw_count, dice.throw_of);
    COPY_FROM(variants, takes_census);
}

static inline void begin_lane(
    Games *games, size_t lane, const Pattern *pattern, const LaneStart *start
) {
    #define COPY_BYTE(field) (*byte_of(&games->at.field, lane) = *(uint8_t *)&pattern->at.field)
    int players = games->rules.players, any_random = games->any_random;
    for (int column = 0; column < LANE_COLUMNS; column++) COPY_BYTE(reach[column]);
    for (int seat = 0; seat < players; seat++) {
        for (int column = 0; column < LANE_COLUMNS; column++) COPY_BYTE(tokens[seat][column]);
        COPY_BYTE(claim_count[seat]);
        *byte_of(&games->strategy[seat], lane) = start->strategies[seat];
        *byte_of(&games->second_chances[seat], lane) = games->variants.second_chances;
        if (any_random) set_word(games->rng[seat], lane, start->rngs[seat]);
    }
    COPY_BYTE(player), COPY_BYTE(free);
    COPY_BYTE(open.low), COPY_BYTE(held.low), COPY_BYTE(playable.low);
    COPY_BYTE(open.high), COPY_BYTE(held.high), COPY_BYTE(playable.high);
    set_word(games->dice.counters, lane, start->dice);
    *byte_of(&games->progress, lane) = *byte_of(&games->has_claimed, lane) = 0;
    *byte_of(&games->kinds, lane) = 15;
}

static inline void allow_turns(Games *games, size_t lane, uint8_t turns) {
    *byte_of(&games->turns_left, lane) = turns;
}

/* Seats count from the player whose turn it is, and columns from 0. */
static inline uint8_t read_token(Games *games, size_t lane, size_t seat, size_t column) {
    return *byte_of(&games->at.tokens[seat][column], lane);
}

/* This also clears the lane's census. */
static inline void read_lane(Games *games, size_t lane, LaneReport *report) {
    const Positions *at = &games->at;
    int players = games->rules.players, player = report->player = *byte_of(&at->player, lane);
    report->open = *byte_of(&at->open.low, lane) << 2 | *byte_of(&at->open.high, lane) << 10;
    report->ended = *byte_of(&games->ended, lane);
    report->turns_left = *byte_of(&games->turns_left, lane);
    for (int seat = 0; seat < players; seat++) {
        report->claim_count[player] = *byte_of(&at->claim_count[seat], lane);
        player = (player + 1) & -(player + 1 < players);
    }
    if (!games->takes_census) return;
    for (player = 0; player < players; player++) {
        report->turns[player] = *byte_of(&games->turns_by[player], lane);
        report->busts[player] = *byte_of(&games->busts_by[player], lane);
        *byte_of(&games->turns_by[player], lane) = *byte_of(&games->busts_by[player], lane) = 0;
    }
}
