/* What a report says of a history, and its table. */
#pragma once

#include "compare/history/history.h"
#include "report/tables/grid.h"

/* `d` compares the newest point with the levels before it. */
struct story history_story(struct pool *pool, const struct history *history, const struct diff *d,
                           bool tells_all);

/* A row for each series, with its sparkline. */
struct grid history_grid(struct pool *pool, const comparison *c);
