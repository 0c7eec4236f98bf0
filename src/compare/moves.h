/* Recognises time that inlining moved from one function to another. */
#pragma once

#include "compare/table.h"

/* Both are NULL if no time moved. */
struct move {
    const struct row *from, *to;
};

struct move find_move(const struct evidence *e, const struct table *table, size_t run);

/* Tells whether inlining could move time between the two at all, whatever their sizes. */
bool could_have_moved(const struct evidence *e, struct move move, size_t run);

/* A large function has vanished or appeared if it is as good as absent on one side. */
enum turnover {
    STAYED,
    VANISHED,
    APPEARED
};

enum turnover turnover_of(const struct evidence *e, struct change change, size_t run);
