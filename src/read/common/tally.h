/* Adds up the costs of an input by symbol, and turns the sums into a profile. */
#pragma once

#include "read/reading.h"

/* Periods are counted in a histogram, with a bucket for each power of two up to LARGEST_NUMBER. */
#define PERIOD_BUCKETS 68

enum weight_kind {
    WEIGHS_EVENTS,
    WEIGHS_SAMPLES, /* The input gives no periods, so every sample weighs 1. */
    WEIGHS_SECONDS, /* The weights are a time that no event counts, such as GPU time. */
    WEIGHS_SHARES   /* The weights are percentages of an unknown total. */
};

struct tally_row {
    double weight, samples, inclusive, wall_time;
    /* `last_stack` numbers the last stack that had the symbol, from 1, or is 0 if none had. */
    uint64_t last_stack;
};

/* The remark on absurd periods names a sample by its period, its input line and its leaf. */
struct period_sample {
    double period;
    size_t line;
    uint32_t symbol;
};

/*
 * A tally holds the costs of one event. Its sums start at 0, so a reader sets `samples` and
 * `variance` to NaN if its input does not give them.
 */
struct tally {
    struct reading *reading;
    const struct input *input;
    const char *event; /* The event's name is "" if the input does not give it. */
    enum weight_kind kind;
    /* `variance` is the square of the sampling error of `weight`. */
    double weight, samples, variance;
    bool rows_have_samples, rows_have_wall_time, has_stacks, is_truncated, is_estimated;
    /*
     * No row that a truncated table omits has over this percentage of the total; 0 means unknown.
     */
    double truncated_below;
    uint64_t stacks;
    VEC(struct tally_row) rows; /* The rows are indexed by symbol. */
    struct call_tree calls;
    struct {
        double samples, weight;
    } periods[PERIOD_BUCKETS];
    struct period_sample largest_period;
};

struct tally *tally_new(struct reading *reading, const struct input *input, struct span event);
/* Adds one sample, to the rows and the totals. `frames` are symbols or places, leaf first. */
void tally_add_stack(struct tally *tally, const uint32_t *frames, size_t count, double weight,
                     double wall_time);
/* Adds a row of a table, and returns the row. The caller adds the table's totals to the tally. */
struct tally_row *tally_add_row(struct tally *tally, uint32_t symbol, double weight,
                                double inclusive);
/* Remembers a sample's period, so that tally_finish can remark on periods that are absurd. */
void tally_note_period(struct tally *tally, struct period_sample sample);
/* Adds a run with the tally's costs to the reading, and returns the run's profile. */
struct profile *tally_finish(struct tally *tally);

/* An input has a tally for each of its events. Initialise only `reading` and `input`. */
struct tallies {
    struct reading *reading;
    const struct input *input;
    VEC(struct tally *) list;
    struct map by_event;
};

struct tally *tallies_get(struct tallies *tallies, struct span event);
/*
 * Adds the tallies of the next piece of a file, whose weights must be whole numbers, and returns
 * the new indices of the piece's symbols. Returns NULL, and adds nothing, if reading the piece on
 * one thread could give another result.
 */
const uint32_t *tallies_merge(struct tallies *whole, const struct tallies *next);
/* Finishes the tally of the event that --event names, or else of the event closest to time. */
struct profile *tallies_finish(struct tallies *tallies);
