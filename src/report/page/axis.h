/* Where a value lies along one side of a chart. */
#pragma once

#include "base/vec.h"

#include <math.h>

struct axis {
    double low, high;
    bool is_logarithmic;
};

typedef VEC(double) tick_list;

/* NaN leaves the axis as it is, and an end that is NaN takes the value. */
static inline void axis_include(struct axis *axis, double value)
{
    axis->low = fmin(axis->low, value);
    axis->high = fmax(axis->high, value);
}

/* Returns how far along the axis a value lies, in percent. One beyond an end lies at that end. */
double axis_place(struct axis axis, double value);

/* Returns a few round values that lie on the axis. */
tick_list axis_ticks(struct pool *pool, struct axis axis);
