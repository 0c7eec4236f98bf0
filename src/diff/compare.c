/* ovdiff_compare: from profiles and options to a finished comparison. */
#include "diff/steps.h"

const char *const basis_names[] = {
    [BASIS_WALL_TIME] = "wall_time",
    [BASIS_PROFILED_TIME] = "profiled_time",
    [BASIS_EVENTS] = "events",
    [BASIS_SHARE] = "share",
};

const char *const verdict_names[] = {
    [VERDICT_NONE] = NULL,       [VERDICT_BASELINE] = "baseline", [VERDICT_FASTER] = "faster",
    [VERDICT_SLOWER] = "slower", [VERDICT_TIE] = "tie",           [VERDICT_FAILED] = "failed",
};

struct request {
    const ovdiff_profiles *profiles;
    const ovdiff_options *options;
    comparison *result;
};

static void compare(struct pool *pool, void *context)
{
    struct request *request = context;
    const ovdiff_options *options = request->options;
    comparison *c = request->result = POOL_NEW(pool, comparison);
    c->pool = pool;
    c->symbols = request->profiles->symbols;
    c->grouping = options->grouping;
    choose_runs(c, request->profiles, options);
    choose_basis(c);
    decide_verdicts(c, options);
    compare_builds(c);
    c->functions = functions_match(pool, c->symbols, c->runs, c->run_count, options);
    attribute_changes(c, group_rows(c));
    test_functions(c);
    select_rows(c, options);
    write_summary(c);
    write_findings(c);
    write_caveats(c, options);
    check_gates(c, options);
}

ovdiff_comparison *ovdiff_compare(const ovdiff_profiles *profiles, const ovdiff_options *options,
                                  ovdiff_error *error)
{
    struct request request = {profiles, options_or_defaults(options), NULL};
    return pool_build(compare, &request, error) ? request.result : NULL;
}

void ovdiff_comparison_free(ovdiff_comparison *c)
{
    if (c)
        pool_free(c->pool);
}
