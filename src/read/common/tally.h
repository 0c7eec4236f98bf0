/* Adds up costs by event and symbol, and turns those of one event into a profile. */
#pragma once

#include "read/common/periods.h"
#include "read/reading.h"

struct tally_row {
    double weight, samples, inclusive;
    double wall_time;
    uint64_t last_stack; /* It is 0 if the symbol never occurred. */
};

enum weight_kind {
    WEIGHS_EVENTS,
    WEIGHS_SAMPLES, /* No periods were printed. */
    WEIGHS_SECONDS, /* The weights are a time that no event counts, such as GPU time. */
    WEIGHS_SHARES   /* The weights are percentages of an unknown total. */
};

struct tally {
    const char *event; /* It is empty if the input does not name it. */
    enum weight_kind kind;
    double weight, samples; /* The samples are NaN unless their exact number is known. */
    double variance;        /* Sampling gives the weight this variance, which may be NaN. */
    bool rows_have_samples, rows_have_wall_time, has_stacks, is_truncated, estimated;
    double truncated_below; /* This is as FIGURE_TRUNCATED_BELOW, but 0 if it is not known. */
    uint64_t stacks;
    struct periods periods;     /* Only a reader that sees single samples adds to it. */
    VEC(struct tally_row) rows; /* This array is indexed by symbol. */
    struct call_tree calls;
};

/* The caller sets `reading` and `input`, and zeroes the rest. */
struct tallies {
    struct reading *reading;
    const struct input *input;
    VEC(struct tally *) list;
    struct map by_event;
    double lost_samples;
};

struct tally *tallies_get(struct tallies *tallies, struct span event);
/* This is what some samples with one stack add up to. */
struct amount {
    double weight, samples;
    double squares;   /* This is the sum of their squared weights. */
    double wall_time; /* Their part of the wall time is in seconds, or 0 if it is not known. */
};

/* Counts one stack: symbols or places, leaf first. It goes into the tree too, if that is wanted. */
void tally_add(const struct tallies *tallies, struct tally *tally, const uint32_t *frames,
               size_t count, struct amount amount);

/*
 * Adds the tallies of the next piece of a file, whose weights are whole numbers, and returns the
 * new indices of its symbols. Returns NULL instead where reading on might give another result.
 */
const uint32_t *tallies_merge(struct tallies *whole, const struct tallies *next);

/* Adds a run with the tally's costs to the reading, and returns its profile. */
struct profile *tally_finish(struct reading *reading, struct tally *tally);
/* Works like the above, for the event that the options ask for, or else the one closest to time. */
struct profile *tallies_finish(struct tallies *tallies);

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
