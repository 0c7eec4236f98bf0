#include "compare/gates.h"

#include "compare/function_gate.h"

struct gate gate_from(objection_list objections)
{
    struct gate gate = {objections.count ? OVDIFF_GATE_UNDECIDED : OVDIFF_GATE_PASSED, objections};
    VEC_EACH (objection, objections)
        if (objection->kind < FIRST_UNDECIDED)
            gate.result = OVDIFF_GATE_FAILED;
    return gate;
}

struct gate gate_check(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       const struct table *functions, const ovdiff_options *options)
{
    objection_list objections = {0};
    bool by_function = is_known(options->function_threshold), any_compared = false;
    if (!options->fail_on_regression && !by_function)
        return gate_from(objections);
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct outcome *outcome = &ranking->outcomes[run];
        const struct judgement *change = &outcome->change;
        bool is_slower = change->verdict == VERDICT_SLOWER && !change->may_be_chance;
        /* Among many runs some look slower by chance, and those pass if a tie that wide would. */
        bool may_be_slower =
            change->may_be_slower ||
            (change->may_be_chance &&
             change->interval_pct.high > larger(SMALL_CHANGE_PCT, change->tie_pct));
        if (has_newly_failed(e, run))
            VEC_PUSH(pool, objections,
                     (struct objection){.kind = OBJECTION_FAILED, .run = outcome->name});
        if (options->fail_on_regression && (is_slower || may_be_slower))
            VEC_PUSH(pool, objections,
                     (struct objection){.kind = is_slower ? OBJECTION_SLOWER : OBJECTION_UNCLEAR,
                                        .run = outcome->name});
        if (by_function && is_compared(e, run) && e->basis.kind != BASIS_SHARE &&
            functions->contributors.count)
            check_functions(pool, e, functions, run, options, &objections);
        any_compared |= is_compared(e, run);
    }
    if (!any_compared || e->basis.kind == BASIS_SHARE ||
        (by_function && !functions->contributors.count))
        VEC_PUSH(pool, objections,
                 (struct objection){.kind = e->plan.count == 1 ? OBJECTION_ONE_RUN
                                            : !any_compared    ? OBJECTION_NO_PAIR
                                            : e->basis.kind == BASIS_SHARE
                                                ? OBJECTION_NOT_RANKED
                                                : OBJECTION_NO_FUNCTIONS});
    return gate_from(objections);
}
