/* A row in a run, against the same row in that run's baseline. */
#pragma once

#include "compare/cell.h"

enum presence_kind {
    PRESENT_IN_BOTH,
    PRESENT_NEW,
    PRESENT_GONE,
    PRESENT_UNKNOWN, /* a profile does not list it, but may well have it */
    PRESENT_IN_NEITHER
};

/* "new", "gone", "unknown", or NULL. */
extern const char *const presence_names[];

struct change {
    enum presence_kind presence;
    double value, baseline;
    /* What a function on one side only costs is its whole change; other metrics have none then. */
    double delta;
    bool significant;
};

/* 0 for a row that the run lacks, or NaN if the run is cut and may well have it. */
double cell_cost(const struct evidence *e, struct cell cell);

/* Whether a run has more cost without a name than `other`'s run, by a tenth of that cell. */
bool name_may_be_lost(const struct evidence *e, const struct row *row, size_t run,
                      struct cell other);

/* Whether a run that does not list the row really has none of it. `other` is its cell elsewhere. */
bool absence_is_certain(const struct evidence *e, const struct row *row, size_t run,
                        struct cell other);

struct change row_change(const struct evidence *e, const struct row *row, size_t run,
                         enum metric metric);

/* The same, from the row's cells in any two runs. */
struct change cell_change(const struct evidence *e, const struct row *row, struct cell cell,
                          struct cell base, enum metric metric);

/* NaN unless both sides have the row. */
double change_pct(struct change change);

/* False where the runs count in different units. */
bool metric_compares(const struct evidence *e, enum metric metric);

/* How much of the difference between two of a row's costs rounding or sampling could explain. */
double row_noise(const struct evidence *e, double first, double second, size_t run);

static inline bool exceeds_noise(const struct evidence *e, struct change change, size_t run)
{
    return fabs(change.delta) > row_noise(e, or_zero(change.value), or_zero(change.baseline), run);
}

/* Estimates the cost in `cell` less that in `base`, by the method that compares totals. */
struct estimate estimate_cost_change(struct pool *parent, const struct evidence *e,
                                     struct cell base, struct cell cell);
