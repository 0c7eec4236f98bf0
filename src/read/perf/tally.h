/* Counts per event and symbol, and the choice of the one event that becomes the profile. */
#pragma once

#include "read/reading.h"

struct tally_row {
    double weight, samples, inclusive;
    uint64_t last_stack; /* 0 if the symbol never occurred */
};

enum weight_kind {
    WEIGHS_EVENTS,
    WEIGHS_SAMPLES, /* no periods were printed */
    WEIGHS_SHARES   /* percentages of an unknown total */
};

struct tally {
    const char *event; /* "" if the input does not name it */
    enum weight_kind kind;
    double weight, samples; /* samples is NaN if not known exactly */
    double variance;        /* of the weight, from sampling; NaN if not known */
    bool rows_have_samples, has_stacks, cut, estimated;
    uint64_t stacks;
    VEC(struct tally_row) rows; /* by symbol */
};

/* Starts with `reading` and `input` set. */
struct tallies {
    struct reading *reading;
    const struct input *input;
    VEC(struct tally *) list;
    struct map by_event;
    double lost_samples;
};

struct tally *tallies_get(struct tallies *tallies, struct span event);
/* Adds the run to the reading. */
void tallies_finish(struct tallies *tallies);

/* Counts a frame of the stack `tally->stacks`, where a recursive function counts once. */
static inline struct tally_row *tally_frame(struct pool *pool, struct tally *tally, uint32_t symbol,
                                            double inclusive)
{
    if (symbol >= tally->rows.count)
        VEC_EXTEND(pool, tally->rows, (size_t)symbol + 1);
    struct tally_row *row = &tally->rows.at[symbol];
    row->inclusive += row->last_stack == tally->stacks ? 0 : inclusive;
    row->last_stack = tally->stacks;
    return row;
}
