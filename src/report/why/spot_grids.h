/* What --function shows below a function: its loops or hot lines, and where it was inlined. */
#pragma once

#include "report/tables/grid.h"

/* Each is empty where the comparison has nothing for it. */
struct grid spots_grid(struct pool *pool, const comparison *c, const struct row *function);
/* The text of its hot loops. That of a line is in the grid above. */
struct grid loop_source_grid(struct pool *pool, const comparison *c, const struct row *function);

/* A sentence for each run that has some of it inside other functions. */
string_list inlining_sentences(struct pool *pool, const comparison *c, const struct row *function);
