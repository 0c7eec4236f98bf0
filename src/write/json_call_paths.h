/* Call paths in ovdiff's JSON. */
#pragma once

#include "compare/paths/links.h"
#include "write/json_symbols.h"

/* Finds the callers of the chosen functions that are hot, or that --function names. */
link_list json_find_callers(struct pool *pool, const comparison *c);
/* Adds "callers" to a row's entry for a run, if it has any. */
void json_put_callers(struct json_tree *tree, json_t *entry, const link_list *callers,
                      const struct row *row, size_t run);

/* Writes a comma and the member "call_paths", if the rows are complete and a run has paths. */
void json_write_call_paths(struct output *out, struct symbol_writer *w, const comparison *c);
