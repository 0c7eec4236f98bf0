#include "compare/gates.h"

static void object(struct pool *pool, struct gate *gate, enum objection_kind kind, const char *run)
{
    VEC_PUSH(pool, gate->objections, (struct objection){.kind = kind, .run = run});
}

static void check_total(struct pool *pool, struct gate *gate, const struct outcome *outcome)
{
    const struct judgement *change = &outcome->change;
    /* Among many runs some look slower by chance, and those pass if a tie as wide would. */
    bool is_wide = change->interval_pct.high > larger(SMALL_CHANGE_PCT, change->tie_pct);
    if (change->verdict == VERDICT_SLOWER && !change->may_be_chance)
        object(pool, gate, OBJECTION_SLOWER, outcome->name);
    else if (change->may_be_slower || (change->may_be_chance && is_wide))
        object(pool, gate, OBJECTION_UNCLEAR, outcome->name);
}

static bool lists_functions(const struct run *run)
{
    VEC_EACH (profile, run->repeats)
        if ((*profile)->symbols.count)
            return true;
    return false;
}

struct gate gate_check(struct pool *pool, const struct evidence *e, const struct ranking *ranking,
                       const struct table *functions, const ovdiff_options *options)
{
    struct gate gate = {.result = OVDIFF_GATE_PASSED};
    bool by_function = is_known(options->function_threshold);
    if (!options_have_gate(options))
        return gate;
    if (e->plan.is_arbitrary) {
        object(pool, &gate, OBJECTION_NO_COUNTERPART, e->plan.runs[e->plan.baseline].campaign);
        gate.result = OVDIFF_GATE_UNDECIDED;
        return gate;
    }
    /* A build that works where its baseline failed needs no comparison to be an improvement. */
    bool any_compared = e->failed_baseline;
    for (size_t run = 0; run < e->plan.count; run++)
        any_compared |= is_compared(e, run);
    if (!any_compared)
        object(pool, &gate, e->plan.count == 1 ? OBJECTION_ONE_RUN : OBJECTION_NO_PAIR, NULL);
    else if (!is_ranked(e))
        object(pool, &gate, OBJECTION_NOT_RANKED, NULL);
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct outcome *outcome = &ranking->outcomes[run];
        if (has_newly_failed(e, run))
            object(pool, &gate, OBJECTION_FAILED, outcome->name);
        else if (any_compared && baseline_of(e, run) == run && !e->plan.entries[run].is_baseline)
            object(pool, &gate, OBJECTION_NO_BASELINE, outcome->name);
        if (run_left_out(outcome->run))
            object(pool, &gate, OBJECTION_LEFT_OUT, run_left_out(outcome->run));
        if (!is_compared(e, run) || !is_ranked(e))
            continue;
        if (options->fail_on_regression)
            check_total(pool, &gate, outcome);
        if (by_function && lists_functions(outcome->run) &&
            lists_functions(&e->plan.runs[baseline_of(e, run)]))
            check_functions(pool, e, functions, run, options, &gate.objections);
        else if (by_function)
            object(pool, &gate, OBJECTION_NO_FUNCTIONS, outcome->name);
    }
    VEC_EACH (objection, gate.objections)
        if (gate.result != OVDIFF_GATE_FAILED)
            gate.result =
                objection->kind < FIRST_UNDECIDED ? OVDIFF_GATE_FAILED : OVDIFF_GATE_UNDECIDED;
    return gate;
}
