/* One execution of a program: its totals, what is known about it, and a row per symbol. */
#pragma once

#include "base/number.h"
#include "base/vec.h"
#include "model/call_tree.h"
#include "model/finding.h"
#include "model/metrics.h"

/* A figure is a number about the whole execution. It is NaN where the input has none. */
enum figure {
    FIGURE_WALL_TIME,
    FIGURE_PROFILED_TIME,
    FIGURE_CPU_TIME,
    FIGURE_EVENTS,
    FIGURE_SAMPLES,
    FIGURE_LOST_SAMPLES,
    FIGURE_THREADS,
    FIGURE_PROCESSES,
    /* A time that was printed with few digits is off by at most these. */
    FIGURE_WALL_ROUNDING,
    FIGURE_PROFILED_ROUNDING,
    FIGURE_ROW_ROUNDING,
    FIGURE_SAMPLING_ERROR,  /* This is the standard error of the total, in percent. */
    FIGURE_SPAN,            /* This is the time from the first sample to the last. */
    FIGURE_TRUNCATED_BELOW, /* Each symbol that a truncated list lacks is under this percentage. */
    FIGURE_ACTIVITY,        /* The mean thread ran for this percentage of the time. */
    FIGURE_FLAGS_SCORE,     /* These three are a tool's analysis of the whole program. */
    FIGURE_ARRAY_ACCESS,
    FIGURE_SPEEDUP_IF_VECTORIZED,
    /* A point in a history's level has its series' noise, in percent, and degrees of freedom. */
    FIGURE_SERIES_NOISE,
    FIGURE_SERIES_FREEDOM,
    FIGURE_PARTS, /* These four describe a sum of parts, and come last. */
    FIGURE_SMALLEST_PART,
    FIGURE_MEAN_PART,
    FIGURE_LARGEST_PART,
    FIGURE_COUNT
};

/* A fact is a text about it, or NULL. */
enum fact {
    FACT_EVENT, /* This is what was counted, as the input spells it. */
    FACT_OTHER_EVENTS,
    FACT_COMPILER,
    FACT_FLAGS,
    FACT_HOST,
    FACT_PROCESSOR,
    FACT_REMARK,  /* These are sentences from a library user, or from an older release's JSON. */
    FACT_UNIT,    /* All events that count the same thing have the same unit. */
    FACT_MEASURE, /* This names a profiled time that is not a thread's: "GPU kernel time". */
    FACT_CAVEAT,  /* An older release's JSON says here what the total leaves out. */
    FACT_COMMAND,
    FACT_DATE,
    FACT_SOURCE_DIRECTORIES, /* It has a line for each directory of sampled source files. */
    FACT_SOURCE_HASHES,      /* Saved JSON has a line for each hot file, as NAME/HASHES. */
    FACT_INPUT,              /* This is the file of one of several repeats. */
    /*
     * Repeats of different runs that have the same round were measured together, and are compared
     * in pairs. The text names the recording too, so that two recordings never share a round.
     */
    FACT_ROUND,
    FACT_COUNT
};

/* A trait is something that is true of it, or not. */
enum trait {
    TRAIT_FAILED,
    TRAIT_TRUNCATED,        /* Symbols were left out, so a missing one is unknown. */
    TRAIT_ESTIMATED,        /* The total was worked out from the rows. */
    TRAIT_UNDERCOUNTED,     /* An unknown number of samples is missing. */
    TRAIT_THREADS_SLEPT,    /* A row's slowest thread is then a better guide than its time. */
    TRAIT_USER_ONLY,        /* Time in the kernel was not sampled. */
    TRAIT_WALL_APPORTIONED, /* The rows' wall times are estimated from their shares. */
    TRAIT_COUNT
};

/* These are the keys of the above in JSON. */
extern const char *const figure_keys[FIGURE_COUNT];
extern const char *const fact_keys[FACT_COUNT];
extern const char *const trait_keys[TRAIT_COUNT];

#define ABSENT_HUNDREDTHS INT32_MIN

/*
 * Most values have two decimals and fit in half the room, which saves a large table a quarter of
 * its peak memory. The first value that does not fit widens the whole column.
 */
struct column {
    int32_t *hundredths;
    double *wide;
};

struct profile {
    struct pool *pool;
    double figures[FIGURE_COUNT];
    const char *facts[FACT_COUNT];
    bool traits[TRAIT_COUNT];
    finding_list remarks; /* They hold what its reader noticed about the input. */
    /*
     * Each row has a symbol. A symbol may have several rows, and those of its places add to them.
     */
    id_list symbols;
    struct column columns[METRIC_COUNT];
    /* Readers need to fill the call tree only if the options ask for call paths. */
    struct call_tree calls;
};

struct profile *profile_new(struct pool *pool);
/* Copies everything but the rows and the call tree into an empty profile. */
void profile_copy_totals(struct profile *profile, const struct profile *from);
void profile_add_row(struct profile *profile, uint32_t symbol, const struct values *values);
/* Adds the rows of `more`, whose symbols are now numbered from `first_symbol`. */
void profile_append(struct profile *profile, const struct profile *more, uint32_t first_symbol);
void profile_set_value(struct profile *profile, size_t row, enum metric metric, double value);

/* Returns a profile that shares the rows of another, so none may be added to it. */
struct profile *profile_view(struct pool *pool, const struct profile *profile);
/* Returns a view that has `values`, one for each row, as another metric. */
struct profile *profile_with_metric(struct pool *pool, const struct profile *profile,
                                    enum metric metric, double *values);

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

double profile_sum(const struct profile *profile, enum metric metric);

/* Returns the seconds for which its threads ran, summed over them, or NaN if that is not known. */
double profile_active_time(const struct profile *profile);

/* A measure is the figure that a profile adds up to, and the metric of its rows that does so. */
struct measure {
    enum figure total; /* It is FIGURE_COUNT if the profile has shares alone. */
    enum metric cost;
};

struct measure profile_measure(const struct profile *profile);
/* Names that measure. Totals compare, and add, only where the names are equal. */
const char *profile_unit(struct pool *pool, const struct profile *profile);
/* Fills in the coverage and CPU time that follow from a row's counts and the profile's totals. */
void profile_derive_from_counts(const struct profile *profile, struct values *values);
/* Sets the count of events, and CPU time where they are nanoseconds of it. */
void profile_set_events(struct profile *profile, double count, bool are_nanoseconds);

/* A time that is not plausible leaves the date as it was. */
void profile_set_date(struct profile *profile, double unix_seconds);

/* Leaves a finding on the profile. Its sentence is a row in report/sentences/remarks.c. */
#define ADD_REMARK(profile, kind, ...)                                                             \
    findings_add((profile)->pool, &(profile)->remarks, FINDING(kind, NO_INDEX, __VA_ARGS__))

/*
 * Moves a part of a row into a new row for one of its places. The metrics that add are taken from
 * `values` and subtracted, and the others are copied, so the two rows merge into what the one was.
 */
void profile_carve(struct profile *profile, size_t row, uint32_t place,
                   const struct values *values);

/* Sets TRAIT_THREADS_SLEPT if the rows show it. They must not have been carved yet. */
void profile_check_sleep(struct profile *profile);
