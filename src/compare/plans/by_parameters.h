/* The plans of --by and --scale, which sort runs into groups by their parameters. */
#pragma once

#include "compare/plan.h"

struct parameter_roles {
    string_list by;
    const char *scale;
};

/* The roles come from the options, or else from a saved result that is the only input. */
struct parameter_roles parameter_roles(struct pool *pool, const run_list *runs,
                                       const ovdiff_options *options);

/* Tells whether the runs differ in some parameter that has no role. */
bool other_parameters_vary(struct pool *pool, const run_list *runs, struct parameter_roles roles);

/* `wanted` is what --baseline gave, or NULL. */
struct plan plan_by_parameters(struct pool *pool, const run_list *runs,
                               struct parameter_roles roles, const char *wanted);

/* Returns the names of the parameters whose value is not the same in all runs. */
string_list varying_parameters(struct pool *pool, const struct run *runs, size_t count);

/* Returns "gcc size=100" for those parameters of a run. A number alone would say too little. */
const char *parameters_title(struct pool *pool, const struct run *run, const string_list *names);
