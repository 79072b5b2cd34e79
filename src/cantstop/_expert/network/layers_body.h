/* Included by layers.h once for each vector path. */

#define STEP (sizeof(Lanes) / sizeof(float))
#define ALONG(v, width) CANTSTOP_UNROLL for (v = 0; v < (width) / STEP; v++)
#define AT(floats, v) OP(loadu)((floats) + (v) * STEP)
#define PUT(floats, v, x) OP(storeu)((floats) + (v) * STEP, x)
#define PLUS_TIMES(total, x, y) OP(add)(total, OP(mul)(x, y))
#define BLOCK (STEP < 8 ? 32 : 8 * STEP) /* as many floats as the registers have room for */

/* The same for what is eight floats wide. A path with more lanes than that names narrower ones. */
#ifndef Narrow
  #define Narrow Lanes
  #define NARROW OP
#endif
#define NARROW_STEP (sizeof(Narrow) / sizeof(float))
#define ALONG_EIGHT(v) CANTSTOP_UNROLL for (v = 0; v < 8 / NARROW_STEP; v++)
#define NARROW_AT(floats, v) NARROW(loadu)((floats) + (v) * NARROW_STEP)
#define NARROW_PUT(floats, v, x) NARROW(storeu)((floats) + (v) * NARROW_STEP, x)
#define NARROW_PLUS_TIMES(total, x, y) NARROW(add)(total, NARROW(mul)(x, y))

TARGET static inline void ON_PATH(add_inputs)(
    float *to, const float *from, const float *rows, const cantstop_Input *inputs, int count
) {
    size_t start, v;
    int each;
    for (start = 0; start < CANTSTOP_BOTH; start += BLOCK) {
        Lanes total[BLOCK / STEP];
        ALONG(v, BLOCK) total[v] = AT(from + start, v);
        for (each = 0; each < count; each++) {
            const float *row = rows + (size_t)inputs[each].row * CANTSTOP_BOTH + start;
            Lanes share = OP(set1)(inputs[each].share);
            ALONG(v, BLOCK) total[v] = PLUS_TIMES(total[v], AT(row, v), share);
        }
        ALONG(v, BLOCK) PUT(to + start, v, total[v]);
    }
}

TARGET static inline void ON_PATH(forward)(const cantstop_Dense *dense, cantstop_Activity *act) {
    const Lanes zero = OP(set1)(0.0f);
    Lanes even[CANTSTOP_DEEP / STEP], odd[CANTSTOP_DEEP / STEP];
    float both[CANTSTOP_DEEP];
    uint64_t active = 0;
    size_t unit, part, v;
    ALONG(v, CANTSTOP_WIDE) {
        Lanes straight = OP(max)(AT(act->first, v), zero);
        Lanes mirrored = OP(max)(AT(act->first + CANTSTOP_WIDE, v), zero);
        straight = OP(mul)(straight, straight), mirrored = OP(mul)(mirrored, mirrored);
        PUT(act->sums, v, OP(add)(straight, mirrored));
        PUT(act->differences, v, OP(sub)(straight, mirrored));
        active |= (uint64_t)POSITIVES(OP(add)(straight, mirrored)) << v * STEP;
    }
    ALONG(v, CANTSTOP_DEEP) even[v] = AT(dense->bias, v), odd[v] = zero;
    /* In a trained network, four units in five are silent. */
    for (act->active = active; active; active &= active - 1) {
        Lanes sum, difference;
        unit = cantstop_first_unit(active);
        sum = OP(set1)(act->sums[unit]), difference = OP(set1)(act->differences[unit]);
        ALONG(v, CANTSTOP_DEEP) {
            even[v] = PLUS_TIMES(even[v], AT(dense->of_sum[unit], v), sum);
            odd[v] = PLUS_TIMES(odd[v], AT(dense->of_difference[unit], v), difference);
        }
    }
    ALONG(v, CANTSTOP_DEEP) {
        Lanes straight = OP(max)(OP(add)(even[v], odd[v]), zero);
        Lanes mirrored = OP(max)(OP(sub)(even[v], odd[v]), zero);
        PUT(act->second[0], v, straight), PUT(act->second[1], v, mirrored);
        PUT(both, v, OP(add)(straight, mirrored));
    }
    /* Four sums, so that the additions need not wait for one another. */
    ALONG_EIGHT(v) {
        Narrow parts[4];
        parts[0] = NARROW_AT(dense->output_bias, v);
        parts[1] = parts[2] = parts[3] = NARROW(set1)(0.0f);
        for (unit = 0; unit < CANTSTOP_DEEP; unit += 4) {
            CANTSTOP_UNROLL for (part = 0; part < 4; part++) {
                Narrow weight = NARROW_AT(dense->output[unit + part], v);
                Narrow input = NARROW(set1)(both[unit + part]);
                parts[part] = NARROW_PLUS_TIMES(parts[part], weight, input);
            }
        }
        parts[0] = NARROW(add)(parts[0], parts[1]);
        NARROW_PUT(act->outputs, v, NARROW(add)(parts[0], NARROW(add)(parts[2], parts[3])));
    }
}

TARGET CANTSTOP_INLINE void ON_PATH(add_errors)(float *to, const float *errors, float scale) {
    size_t v;
    ALONG_EIGHT(v) {
        Narrow sum = NARROW_PLUS_TIMES(NARROW_AT(to, v), NARROW_AT(errors, v), NARROW(set1)(scale));
        NARROW_PUT(to, v, sum);
    }
}

TARGET CANTSTOP_INLINE void ON_PATH(add_scaled)(
    float *to, const float *from, float scale, size_t width
) {
    size_t v;
    ALONG(v, width) PUT(to, v, PLUS_TIMES(AT(to, v), AT(from, v), OP(set1)(scale)));
}

/* The products are added as eight lanes would add them, whatever the path's own width. */
TARGET CANTSTOP_INLINE float ON_PATH(dot)(const float *one, const float *other, size_t width) {
    float lanes[8];
    size_t at, v;
    ALONG_EIGHT(v) {
        Narrow total = NARROW(mul)(NARROW_AT(one, v), NARROW_AT(other, v));
        for (at = 8; at < width; at += 8)
            total = NARROW_PLUS_TIMES(total, NARROW_AT(one + at, v), NARROW_AT(other + at, v));
        NARROW_PUT(lanes, v, total);
    }
    return ((lanes[0] + lanes[4]) + (lanes[1] + lanes[5]))
        + ((lanes[2] + lanes[6]) + (lanes[3] + lanes[7]));
}

TARGET static inline void ON_PATH(backprop)(
    const cantstop_Dense *dense, const cantstop_Activity *act, const float *errors,
    cantstop_Dense *of_dense, float *of_rows, const cantstop_Input *inputs, int count
) {
    float even[CANTSTOP_DEEP], odd[CANTSTOP_DEEP], first[CANTSTOP_BOTH] = {0};
    uint64_t active;
    size_t unit;
    int each;
    ON_PATH(add_errors)(of_dense->output_bias, errors, 1);
    for (unit = 0; unit < CANTSTOP_DEEP; unit++) {
        float straight = act->second[0][unit], mirrored = act->second[1][unit];
        float error = ON_PATH(dot)(errors, dense->output[unit], CANTSTOP_OUTPUTS);
        ON_PATH(add_errors)(of_dense->output[unit], errors, straight + mirrored);
        even[unit] = error * (float)((straight > 0) + (mirrored > 0));
        odd[unit] = error * (float)((straight > 0) - (mirrored > 0));
    }
    ON_PATH(add_scaled)(of_dense->bias, even, 1, CANTSTOP_DEEP);
    for (active = act->active; active; active &= active - 1) {
        float of_sum, of_difference, straight, mirrored;
        unit = cantstop_first_unit(active);
        of_sum = ON_PATH(dot)(dense->of_sum[unit], even, CANTSTOP_DEEP);
        of_difference = ON_PATH(dot)(dense->of_difference[unit], odd, CANTSTOP_DEEP);
        ON_PATH(add_scaled)(of_dense->of_sum[unit], even, act->sums[unit], CANTSTOP_DEEP);
        ON_PATH(add_scaled)(
            of_dense->of_difference[unit], odd, act->differences[unit], CANTSTOP_DEEP
        );
        straight = act->first[unit], mirrored = act->first[CANTSTOP_WIDE + unit];
        /* x + |x| is the slope of the square of a positive x, and 0 for a negative one. */
        first[unit] = (straight + fabsf(straight)) * (of_sum + of_difference);
        first[CANTSTOP_WIDE + unit] = (mirrored + fabsf(mirrored)) * (of_sum - of_difference);
    }
    for (each = 0; each < count; each++) {
        float *row = of_rows + (size_t)inputs[each].row * CANTSTOP_BOTH;
        ON_PATH(add_scaled)(row, first, inputs[each].share, CANTSTOP_BOTH);
    }
}

TARGET static inline void ON_PATH(adam)(
    float *weights, float *gradient, float *momentum, float *variance, size_t count, float rate,
    float limit
) {
    size_t v;
    for (v = 0; v < count / STEP; v++) {
        /* The tiny term keeps idle weights clear of subnormal numbers, which are slow. */
        Lanes slope = OP(add)(AT(gradient, v), OP(set1)(1e-12f));
        Lanes mean = AT(momentum, v), square = AT(variance, v), weight;
        mean = PLUS_TIMES(mean, OP(sub)(slope, mean), OP(set1)(0.1f));
        square = PLUS_TIMES(square, OP(sub)(OP(mul)(slope, slope), square), OP(set1)(0.001f));
        weight = OP(div)(mean, OP(add)(OP(sqrt)(square), OP(set1)(1e-4f)));
        weight = PLUS_TIMES(AT(weights, v), weight, OP(set1)(-rate));
        weight = OP(max)(weight, OP(set1)(-limit));
        PUT(weights, v, OP(min)(weight, OP(set1)(limit)));
        PUT(momentum, v, mean), PUT(variance, v, square), PUT(gradient, v, OP(set1)(0.0f));
    }
}

TARGET static inline void ON_PATH(round_weights)(
    float *to, const float *from, size_t count, float unit
) {
    /* Floats of this size lie one unit apart, so adding it rounds the rest away. */
    const Lanes shift = OP(set1)(unit * (3 << 22));
    size_t v;
    for (v = 0; v < count / STEP; v++) PUT(to, v, OP(sub)(OP(add)(AT(from, v), shift), shift));
}

#undef STEP
#undef ALONG
#undef AT
#undef PUT
#undef PLUS_TIMES
#undef BLOCK
#undef NARROW_STEP
#undef ALONG_EIGHT
#undef NARROW_AT
#undef NARROW_PUT
#undef NARROW_PLUS_TIMES
#undef Narrow
#undef NARROW
#undef Lanes
#undef OP
#undef POSITIVES
#undef ON_PATH
#undef TARGET
