/* Fits the names of one table or chart into a width, so that different names still differ. */
#pragma once

#include "report/tables/grid.h"

/* A label has at least this much room, whatever was asked for. */
#define NARROWEST_LABEL 10

struct labels {
    const char **at; /* beside the names, and safe for a terminal */
    bool is_clear;   /* each shows the words that tell it from the others */
};

/*
 * A name of more than `width` columns loses the words that it shares with the others, and keeps
 * those that differ. Where even those do not fit, equal labels are numbered: "gcc_...~2".
 */
struct labels labels_fit(struct pool *pool, const string_list *names, size_t width);

/* The labels of one column, by row. The title, which the writers wrap, is left empty. */
const char **grid_labels(struct pool *pool, const struct grid *grid, size_t column, size_t width);

/* For a sentence: a name cut to fit, which differs from those of the table's heavier rows. */
const char *brief_label(struct pool *pool, const struct table *table, const char *name);
