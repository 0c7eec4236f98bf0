/* What --function shows below a function: its loops and hot lines, and where it was inlined. */
#pragma once

#include "report/tables/detail.h"

/* Adds the tables of the function's loops and lines, as far as the input has those. */
void add_hotspot_grids(struct pool *pool, const comparison *c, const struct row *function,
                       struct detail *detail);

/* Returns a sentence for each run that has some of the function inside other functions. */
string_list inlining_sentences(struct pool *pool, const comparison *c, const struct row *function);
