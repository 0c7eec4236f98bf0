/* ovdiff_compare runs the stages that turn profiles and options into a finished comparison. */
#include "report/comparison.h"

struct request {
    const ovdiff_profiles *profiles;
    const ovdiff_options *options;
    comparison *result;
};

static void compare(struct pool *pool, void *context)
{
    struct request *request = context;
    const ovdiff_options *options = request->options;
    struct plan plan = plan_choose(pool, &request->profiles->runs, options);
    const struct evidence *e = evidence_gather(pool, request->profiles->symbols, plan, options);
    comparison *c = request->result = POOL_NEW(pool, comparison);
    c->pool = pool;
    c->profiles = request->profiles;
    c->diff = diff_make(pool, e, options->grouping);
    if (options->function)
        diff_add_lines(pool, &c->diff);
    struct gate gate =
        gate_check(pool, c->diff.evidence, &c->diff.ranking, c->diff.functions, options);
    c->gate = word_gate(pool, &c->diff, &gate, options);
    c->shown = select_rows(pool, &c->diff, options);
    /*
     * Only a whole comparison, which has lost nothing that was read, may overwrite its input. A
     * history is never whole: diff_make gives it new evidence, made from only some runs.
     */
    c->is_whole = c->shown.has_all_rows && plan.count == c->profiles->runs.count && !options->sum &&
                  c->diff.evidence == e;
    overview_make(pool, c);
}

ovdiff_comparison *ovdiff_compare(const ovdiff_profiles *profiles, const ovdiff_options *options,
                                  ovdiff_error *error)
{
    struct request request = {profiles, options_or_defaults(options), NULL};
    return pool_build(compare, &request, error) ? request.result : NULL;
}

ovdiff_comparison *ovdiff_compare_whole(const ovdiff_profiles *profiles,
                                        const ovdiff_options *options, ovdiff_error *error)
{
    const ovdiff_options *defaults = options_or_defaults(NULL);
    ovdiff_options whole = *options_or_defaults(options);
    whole.function = defaults->function;
    whole.grouping = defaults->grouping;
    whole.metric = defaults->metric;
    whole.filter = defaults->filter;
    whole.top = defaults->top;
    ovdiff_error first;
    ovdiff_comparison *result = ovdiff_compare(profiles, &whole, &first);
    if (result)
        return result;
    if (first.kind != OVDIFF_ERROR_MEMORY)
        return ovdiff_compare(profiles, defaults, error);
    if (error)
        *error = first;
    return NULL;
}

void ovdiff_comparison_free(ovdiff_comparison *c)
{
    if (c)
        pool_free(c->pool);
}
