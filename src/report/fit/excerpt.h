/*
 * Shortens tables, lists and sentences for a format of limited size, and counts what is left out.
 */
#pragma once

#include "report/tables/grid.h"

/* SIZE_MAX is no limit. */
struct excerpt_limits {
    size_t rows, columns; /* These limit each table. */
    size_t items;         /* This limits each list. */
    size_t label_width;
    size_t sentence_bytes;
};

struct excerpt {
    struct pool *pool;
    struct excerpt_limits limits;
    size_t rows_left_out, columns_left_out, items_left_out, sentences_truncated;
};

/* Keeps the first and last rows and columns, and marks the gaps. It leaves out the footnote. */
struct grid excerpt_grid(struct excerpt *excerpt, const struct grid *grid);
/* Returns how many items of a list to show. */
size_t excerpt_items(struct excerpt *excerpt, size_t count);
const char *excerpt_sentence(struct excerpt *excerpt, const char *sentence);

/* Returns a text such as "12 table rows and 3 table columns", or NULL if nothing was left out. */
const char *excerpt_omissions(const struct excerpt *excerpt);
