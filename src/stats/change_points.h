/*
 * Finds the lasting changes of level in a series, by penalised segmentation under the biweight
 * loss (Fearnhead and Rigaill, "Changepoint Detection in the Presence of Outliers", 2019).
 */
#pragma once

#include "base/vec.h"
#include "stats/statistics.h"

/* The index at which each level but the first starts. Takes the logarithms of the totals. */
id_list find_change_points(struct pool *pool, struct sample series);

/* How the points lie around their levels, strays apart. */
struct scatter series_scatter(struct pool *pool, struct sample series, const id_list *starts);
