/* Compares a row in a run with the same row in that run's baseline. */
#pragma once

#include "compare/cell.h"

enum presence_kind {
    PRESENT_IN_BOTH,
    PRESENT_NEW,
    PRESENT_GONE,
    PRESENT_UNKNOWN, /* One profile does not list the row, but may well have it. */
    PRESENT_IN_NEITHER
};

/* The names are "new", "gone" and "unknown". The other kinds have NULL. */
extern const char *const presence_names[];

struct change {
    enum presence_kind presence;
    double value, baseline;
    /* For a new or gone row this is its whole value if the metric adds, and otherwise NaN. */
    double delta;
    bool significant;
};

/* Returns 0 for a row that the run lacks, or NaN if its list is truncated and may hide it. */
double cell_cost(const struct evidence *e, struct cell cell);

/* Tells whether the run's extra unnamed cost could hold a tenth of the row's cost in `other`. */
bool name_may_be_lost(const struct evidence *e, const struct row *row, size_t run,
                      struct cell other);

/* Tells whether a run that does not list the row has none of it. `other` is its cell elsewhere. */
bool absence_is_certain(const struct evidence *e, const struct row *row, size_t run,
                        struct cell other);

struct change row_change(const struct evidence *e, const struct row *row, size_t run,
                         enum metric metric);

/* Compares the row's cells in any two runs. */
struct change cell_change(const struct evidence *e, const struct row *row, struct cell cell,
                          struct cell base, enum metric metric);

/* Returns NaN unless both sides have the row. */
double change_pct(struct change change);

/* Returns how far apart rounding or sampling alone could put two costs of a row. */
double row_noise(const struct evidence *e, double first, double second, size_t run);

static inline bool exceeds_noise(const struct evidence *e, struct change change, size_t run)
{
    return fabs(change.delta) > row_noise(e, or_zero(change.value), or_zero(change.baseline), run);
}

/* Estimates the cost in `cell` less that in `base`, by the method that compares totals. */
struct estimate estimate_cost_change(struct pool *parent, const struct evidence *e,
                                     struct cell base, struct cell cell);
