/* Calls all finders, in the order in which their findings are reported. */
#include "compare/findings/finders.h"

struct search search_run(struct search s, size_t run)
{
    s.run = run;
    s.baseline = baseline_of(s.e, run);
    s.own = &s.e->plan.runs[run];
    s.base = &s.e->plan.runs[s.baseline];
    s.change = &s.d->ranking.outcomes[run].change;
    return s;
}

void for_each_run(struct search s, finder *find)
{
    for (size_t run = 0; run < s.e->plan.count; run++)
        find(search_run(s, run));
}

static void find_inlining(struct search s)
{
    struct move move = find_move(s.e, s.d->functions, s.run);
    if (move.from)
        ADD_CAUSE(s, "inlining", text_value("function", move.to->label),
                  number_value("delta", cost_change(s, move.to).delta),
                  text_value("from_function", move.from->label),
                  number_value("from_delta", cost_change(s, move.from).delta));
}

static struct winner find_winner(struct search s, const uint32_t *run)
{
    const struct ranking *ranking = &s.d->ranking;
    const uint32_t *next = run + 1;
    if (!is_first_in_group(s.e, ranking, run) || run == &VEC_LAST(ranking->order) ||
        is_first_in_group(s.e, ranking, next) || !ranking->outcomes[*next].rank)
        return (struct winner){.runner_up = NO_INDEX};
    return (struct winner){*next, judge_runs(s.pool, s.e, *next, *run),
                           ranking_rivals(s.pool, s.e, ranking, *run)};
}

void find_causes_and_notes(struct pool *pool, struct diff *d)
{
    struct search s = {pool, d, d->evidence, .run = NO_INDEX};
    d->winners = POOL_ARRAY(pool, struct winner, s.e->plan.count);
    d->main_terms = POOL_ARRAY(pool, struct main_terms, s.e->plan.count);
    d->reasons = POOL_ARRAY(pool, reason_list, s.e->plan.count);
    VEC_EACH (run, d->ranking.order) {
        d->winners[*run] = find_winner(s, run);
        d->main_terms[*run] = find_main_terms(search_run(s, *run));
    }

    find_limits_of_inputs(s);
    find_limits_of_verdicts(s);
    find_imbalance(s);
    for_each_run(s, find_time_off_cpu);
    for_each_run(s, find_reasons);
    find_vector_headroom(s);
    for_each_run(s, find_inlining);
    find_flipped_order(s);

    /* Finders for one kind of plan come last, as some drop earlier findings that do not apply. */
    if (s.e->plan.kind == PLAN_RANKING)
        find_parameter_effects(s);
    else if (s.e->plan.kind == PLAN_SCALING)
        find_scaling_limits(s);
    else if (s.e->plan.has_levels)
        find_limits_of_history(s);
}
