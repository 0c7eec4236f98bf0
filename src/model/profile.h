/* A profile describes one execution of a program: its totals, and a row for each symbol. */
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
    /* An input that prints times with few digits has rounding errors of up to these sizes. */
    FIGURE_WALL_ROUNDING,
    FIGURE_PROFILED_ROUNDING,
    FIGURE_ROW_ROUNDING,
    FIGURE_SAMPLING_ERROR,  /* Sampling gives the total this standard error, in percent. */
    FIGURE_SPAN,            /* The span is the time from the first sample to the last. */
    FIGURE_TRUNCATED_BELOW, /* A truncated profile omits only symbols under this percentage. */
    FIGURE_ACTIVITY,        /* Activity is the percentage of wall time that the mean thread ran. */
    /* The next three figures are scores from a profiler's static analysis of the whole program. */
    FIGURE_FLAGS_SCORE,
    FIGURE_ARRAY_ACCESS,
    FIGURE_SPEEDUP_IF_VECTORIZED,
    /*
     * In a history, the scatter of a build's series shows how much its total varies. The run made
     * of earlier points keeps that standard deviation here, in percent, with its degrees of
     * freedom.
     */
    FIGURE_SERIES_NOISE,
    FIGURE_SERIES_FREEDOM,
    /*
     * --sum adds up parts, such as MPI ranks, and records their number and their totals here. These
     * figures must stay last, since sum.c recognises them by that.
     */
    FIGURE_PARTS,
    FIGURE_SMALLEST_PART,
    FIGURE_MEAN_PART,
    FIGURE_LARGEST_PART,
    FIGURE_COUNT
};

/* A fact is a text about the whole execution. It is NULL where the input has none. */
enum fact {
    FACT_EVENT, /* The sampled event is spelt as in the input, such as "cycles:u". */
    FACT_OTHER_EVENTS,
    FACT_COMPILER,
    FACT_FLAGS,
    FACT_HOST,
    FACT_PROCESSOR,
    FACT_REMARK, /* A library user, or an older release's JSON, can supply a ready-made note. */
    FACT_UNIT,   /* Spellings of one event, such as "cycles" and "cpu-cycles", share a unit. */
    /* A time that a tool defines in its own way has a name, such as "GPU kernel time". */
    FACT_MEASURE,
    /* Only JSON from an older release has a caveat, which says what the total leaves out. */
    FACT_CAVEAT,
    FACT_COMMAND,
    FACT_DATE,
    FACT_SOURCE_DIRECTORIES, /* Directories of sampled source files are listed one to a line. */
    FACT_SOURCE_HASHES,      /* Saved JSON keeps hashes of hot source files, to detect edits. */
    /* A repeat that was given as NAME=FILE, or made from a timing, has its input's path here. */
    FACT_INPUT,
    /*
     * Repeats of different runs that have the same round were measured together, and are compared
     * in pairs. The text names the recording too, so that two recordings never share a round.
     */
    FACT_ROUND,
    FACT_COUNT
};

/* A trait is a yes-or-no property of the whole execution. */
enum trait {
    TRAIT_FAILED,
    TRAIT_TRUNCATED,    /* The input omits small symbols, so a missing one may have run. */
    TRAIT_ESTIMATED,    /* The input gives no total, so it was estimated from the rows. */
    TRAIT_UNDERCOUNTED, /* An unknown number of samples is missing. */
    /* Threads slept, so MAQAO's times overstate parallel functions and understate serial ones. */
    TRAIT_THREADS_SLEPT,
    TRAIT_USER_ONLY, /* Time in the kernel was not sampled. */
    /*
     * Each row's wall time was not measured, but estimated as its coverage times the total wall
     * time.
     */
    TRAIT_WALL_APPORTIONED,
    TRAIT_COUNT
};

/* JSON names figures, facts and traits by these keys. */
extern const char *const figure_keys[FIGURE_COUNT];
extern const char *const fact_keys[FACT_COUNT];
extern const char *const trait_keys[TRAIT_COUNT];

#define ABSENT_HUNDREDTHS INT32_MIN

/*
 * A column holds one metric for all rows. It stores 32-bit hundredths until a value needs a double,
 * since most inputs print two decimals. That saves a quarter of a large table's peak memory.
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
    finding_list remarks; /* Remarks are what the reader noticed about the input. */
    /* Row i belongs to symbols.at[i]. A symbol's cost is the sum of its rows and its places'. */
    id_list symbols;
    struct column columns[METRIC_COUNT];
    struct call_tree calls;
};

struct profile *profile_new(struct pool *pool);
/* Copies everything but the rows and the call tree into an empty profile. */
void profile_copy_totals(struct profile *profile, const struct profile *from);
void profile_add_row(struct profile *profile, uint32_t symbol, const struct values *values);
/* Appends the rows of another profile, and adds `first_symbol` to each of their symbol indices. */
void profile_append(struct profile *profile, const struct profile *more, uint32_t first_symbol);
void profile_set_value(struct profile *profile, size_t row, enum metric metric, double value);

/* Returns a shallow copy of a profile. The copy shares the rows, so no row may be added to it. */
struct profile *profile_view(struct pool *pool, const struct profile *profile);
/* Returns a shallow copy of a profile in which `metric` has the given values, one for each row. */
struct profile *profile_with_metric(struct pool *pool, const struct profile *profile,
                                    enum metric metric, double *values);

/*
 * Stores a trimmed copy of the text as a fact, masking any secrets if the fact is the command or
 * the flags. An empty text is ignored.
 */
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

/* Returns the running time of all threads together, in seconds, or NaN if it is not known. */
double profile_active_time(const struct profile *profile);

/* A profile's measure is its main total, with the metric whose rows add up to that total. */
struct measure {
    /* A profile with only percentages has no total, which FIGURE_COUNT stands for here. */
    enum figure total;
    enum metric cost;
};

struct measure profile_measure(const struct profile *profile);
/* Returns the unit of a profile's total, such as "cycles". Only equal units can be compared. */
const char *profile_unit(struct pool *pool, const struct profile *profile);
/* Fills in the coverage and CPU time that follow from a row's counts and the profile's totals. */
void profile_derive_from_counts(const struct profile *profile, struct values *values);
/* Sets the total of events, and also the CPU time if the event is a clock in nanoseconds. */
void profile_set_events(struct profile *profile, double count, bool are_nanoseconds);

/* Sets the date of the execution, unless the timestamp lies outside the years 1970 to 3000. */
void profile_set_date(struct profile *profile, double unix_seconds);

/* Attaches a remark to the profile. A table in report/ gives each kind of remark its sentence. */
#define ADD_REMARK(profile, kind, ...)                                                             \
    findings_add((profile)->pool, &(profile)->remarks, FINDING(kind, NO_INDEX, __VA_ARGS__))

/*
 * Splits a place, such as a loop, off its symbol's row and into a new row. The symbol's totals stay
 * as they were: additive metrics, given in `values`, move to the new row, and the rest are copied.
 */
void profile_split_row(struct profile *profile, size_t row, uint32_t place,
                       const struct values *values);

/* Sets TRAIT_THREADS_SLEPT if the rows show it. Call this before places are split off the rows. */
void profile_check_sleep(struct profile *profile);
