/* The kernel's constant tables, which a .pxd cannot hold. */
#pragma once

static const unsigned char cantstop_lowest_by_top_bits[64] = {
    0, 1, 48, 2, 57, 49, 28, 3, 61, 58, 50, 42, 38, 29, 17, 4,
    62, 55, 59, 36, 53, 51, 43, 22, 45, 39, 33, 30, 24, 18, 12, 5,
    63, 47, 56, 27, 60, 41, 37, 16, 54, 35, 52, 21, 44, 32, 23, 11,
    46, 26, 40, 15, 34, 20, 31, 10, 25, 14, 19, 9, 13, 8, 7, 6
};
static const unsigned short cantstop_candidates_of_pairings[8] = {
    0, 0x103, 0x08C, 0x18F, 0x070, 0x173, 0x0FC, 0x1FF
};
