/* Finds the runs that --runs and --baseline name. A name that fits nothing is an error. */
#pragma once

#include "model/runs.h"
#include "options/options.h"

size_t baseline_called(struct pool *pool, const run_list *runs, const char *wanted);

/*
 * Returns the campaign with that name or path, or NULL if there is none. If a run has the name too,
 * the result is NULL, unless the campaign has exactly that name and is one lone run.
 */
const char *campaign_called(struct pool *pool, const run_list *runs, const char *wanted);

/*
 * Returns copies of the runs that the lists name, or of all runs if there is no list. The run at
 * index `*kept` stays in any case, and `*kept` becomes its new index. SIZE_MAX keeps no extra run.
 */
run_list runs_called(struct pool *pool, const run_list *runs, const string_list *lists,
                     size_t *kept);
