/* One execution of a program: its totals, what is known about it, and a row per symbol. */
#pragma once

#include "base/number.h"
#include "base/vec.h"
#include "model/metrics.h"

enum figure {
    FIGURE_WALL_TIME,
    FIGURE_PROFILED_TIME,
    FIGURE_CPU_TIME,
    FIGURE_EVENTS,
    FIGURE_SAMPLES,
    FIGURE_LOST_SAMPLES,
    FIGURE_THREADS,
    FIGURE_PROCESSES,
    FIGURE_WALL_ROUNDING, /* these three bound the error of printing: the true value is within ± */
    FIGURE_PROFILED_ROUNDING,
    FIGURE_ROW_ROUNDING,
    FIGURE_SAMPLING_ERROR, /* the standard error of the total, in percent */
    FIGURE_PARTS,
    FIGURE_SMALLEST_PART,
    FIGURE_MEAN_PART,
    FIGURE_LARGEST_PART,
    FIGURE_COUNT
};

enum fact {
    FACT_EVENT,
    FACT_OTHER_EVENTS,
    FACT_COMPILER,
    FACT_FLAGS,
    FACT_HOST,
    FACT_PROCESSOR,
    FACT_REMARK, /* a sentence from the reader to the user */
    FACT_COUNT
};

enum trait {
    TRAIT_FAILED,
    TRAIT_CUT,       /* symbols were left out, so one that is missing is unknown, not absent */
    TRAIT_ESTIMATED, /* the total was worked out from the rows */
    TRAIT_COUNT
};

/* The keys of the above in JSON. */
extern const char *const figure_keys[FIGURE_COUNT];
extern const char *const fact_keys[FACT_COUNT];
extern const char *const trait_keys[TRAIT_COUNT];

#define ABSENT_HUNDREDTHS INT32_MIN

/* Most figures have two decimals and fit in half the room; the first that does not widens all. */
struct column {
    int32_t *hundredths;
    double *wide;
};

struct profile {
    struct pool *pool;
    double figures[FIGURE_COUNT];
    const char *facts[FACT_COUNT];
    bool traits[TRAIT_COUNT];
    id_list symbols; /* one per row; a symbol may have several rows */
    struct column columns[METRIC_COUNT];
};

struct profile *profile_new(struct pool *pool);
void profile_add_row(struct profile *profile, uint32_t symbol, const struct values *values);
/* An empty text leaves the fact as it was. */
void profile_set_fact(struct profile *profile, enum fact fact, struct span text);

static inline bool profile_has(const struct profile *profile, enum metric metric)
{
    return profile->columns[metric].hundredths || profile->columns[metric].wide;
}

static inline double profile_value(const struct profile *profile, size_t row, enum metric metric)
{
    const struct column *column = &profile->columns[metric];
    if (column->hundredths)
        return column->hundredths[row] == ABSENT_HUNDREDTHS ? ABSENT
                                                            : column->hundredths[row] / 100.0;
    return column->wide ? column->wide[row] : ABSENT;
}

struct values profile_row(const struct profile *profile, size_t row);
/* Starts bringing a row into the cache. */
void profile_fetch_row(const struct profile *profile, size_t row);
double profile_sum(const struct profile *profile, enum metric metric);

/* What a profile adds up to, and the metric of its rows that does so. */
struct measure {
    enum figure total; /* FIGURE_COUNT if the profile has shares alone */
    enum metric cost;
};

struct measure profile_measure(const struct profile *profile);
/* Names that measure. Totals compare, and add, only where the names are equal. */
const char *profile_unit(struct pool *pool, const struct profile *profile);
/* Fills in the coverage and CPU time that follow from a row's counts and the profile's totals. */
void profile_derive_from_counts(const struct profile *profile, struct values *values);
/* Sets the event and its count, and CPU time where the event is a clock. */
void profile_set_events(struct profile *profile, struct span event, double count);
/* Marks the profile as cut if its rows cover less than rounding can explain. */
void profile_check_cut(struct profile *profile, double rounding_per_row);
