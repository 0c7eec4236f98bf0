/* A row or a run against the baseline. */
#pragma once

#include "diff/cell.h"

enum presence_kind {
    PRESENT_IN_BOTH,
    PRESENT_NEW,
    PRESENT_GONE,
    PRESENT_UNKNOWN, /* a cut profile does not list it */
    PRESENT_IN_NEITHER
};

/* "new", "gone", "unknown", or NULL. */
extern const char *const presence_names[];

/* A row's figure in a run, against the baseline. */
struct change {
    enum presence_kind presence;
    double value, baseline;
    /* What a function on one side only costs is its whole change; other metrics have none then. */
    double delta;
    bool significant;
};

/* 0 for a row that the run lacks, or NaN if the run is cut and may well have it. */
double cell_cost(const comparison *c, struct cell cell);
struct change row_change(const comparison *c, const struct row *row, size_t run,
                         enum metric metric);
/* The same, from the row's cells in the run and in the baseline. */
struct change cell_change(const comparison *c, const struct row *row, struct cell cell,
                          struct cell base, enum metric metric);
struct change line_change(const comparison *c, const struct line *line, size_t run,
                          enum metric metric);
/* NaN unless both sides have the row. */
double change_pct(struct change change);
/* Whether a change is large enough to be coloured. */
bool change_stands_out(const comparison *c, struct change change, enum metric metric);
/* False where the runs count in different units. */
bool metric_compares(const comparison *c, enum metric metric);

/* How much of the difference between two of a row's costs rounding or sampling could explain. */
double row_noise(const comparison *c, double first, double second, size_t run);

/* The run in which a hot function of the program costs least. */
struct fastest {
    const struct outcome *outcome; /* NULL if there is no one such run */
    bool is_clear;                 /* its lead over the next is more than a tie */
};

struct fastest row_fastest(const comparison *c, const struct row *row);

/* One term of a run's change in total. */
struct contribution {
    const struct row *row;
    const struct remainder *remainder;
    double delta;
    size_t position; /* keeps equal ones in order */
};

typedef VEC(struct contribution) contribution_list;

/* Those that are not zero, largest first. Past --top, the rest is one term. */
contribution_list run_contributions(struct pool *pool, const comparison *c, size_t run);

#define EVERYTHING_ELSE "everything else"
