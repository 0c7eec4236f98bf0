/*
 * Finds the lasting changes of level in a series, by penalised segmentation under the biweight
 * loss (Fearnhead and Rigaill, "Changepoint Detection in the Presence of Outliers", 2019).
 * A series holds the logarithms of totals, so that its noise is relative.
 */
#pragma once

#include "base/vec.h"
#include "stats/statistics.h"

/* Returns the index at which each level but the first starts. */
id_list find_change_points(struct pool *pool, struct sample series);

/* How the points of a series lie around their levels. */
struct series_noise {
    /* This is the scatter of the points that lie near their level. */
    struct scatter scatter;
    id_list outliers; /* The other points are outliers, if they are rare. */
    double deviation; /* This is the standard deviation of all points but the outliers. */
};

struct series_noise series_noise(struct pool *pool, struct sample series, const id_list *starts);

/* Something that happens more often than this is no accident, but how the series behaves. */
static inline bool is_rare(size_t times, size_t points)
{
    return times < 2 || times * 10 <= points;
}
