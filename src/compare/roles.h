/* Works out what each parameter of the runs is for: grouping, scaling, or telling builds apart. */
#pragma once

#include "model/runs.h"
#include "options/options.h"

/* Returns the names of the parameters whose value is not the same in all runs. */
string_list varying_parameters(struct pool *pool, const struct run *runs, size_t count);
/* Describes a run by the named parameters, as in "gcc size=100". Returns NULL if it has none. */
const char *parameters_title(struct pool *pool, const struct run *run, const string_list *names);

/* --by and --scale name some parameters. Any others that vary tell the builds apart. */
struct roles {
    string_list by, others;
    const char *scale;
};

/*
 * Takes the roles from the options. Without --by, --scale and --baseline, a saved result that is
 * the only input keeps the roles that it was saved with.
 */
struct roles choose_roles(struct pool *pool, const run_list *runs, const ovdiff_options *options);

/*
 * Returns a name for each run's build, made of what sets the run apart besides the parameters of
 * --by and --scale, or NULL where nothing does. Also sets the runs' `campaign` and `build`.
 */
const char **builds_of(struct pool *pool, const run_list *runs, struct roles roles);
