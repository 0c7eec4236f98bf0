/* What a report was made from: its inputs and its command. */
#pragma once

#include "report/tables/grid.h"

/* Lists each input, and the builds that it gave. */
struct grid inputs_grid(struct pool *pool, const comparison *c);

/* Returns a command for a POSIX shell that makes the page again, or NULL without arguments. */
const char *command_text(struct pool *pool, const string_list *arguments);
