/* The structs of plans.pxd, which the solver's C reads too. */
#pragma once

#include <stdint.h>

#define MOST_MOVES 6
typedef struct { double chance; uint16_t count, moves[MOST_MOVES]; } Offer;
typedef struct { double bust; uint32_t starts[5], note; } Plan;
