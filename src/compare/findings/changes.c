/* Finds what the totals and the rows of a change hide. */
#include "compare/findings/findings.h"
#include "compare/table.h"

void find_inlining(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    for (size_t run = 0; run < e->plan.count; run++) {
        struct move move = find_move(e, d->functions, run);
        if (move.from)
            ADD_CAUSE(
                pool, d, "inlining", run, text_value("function", move.to->label),
                number_value("delta", row_change(e, move.to, run, e->basis.cost).delta),
                text_value("from_function", move.from->label),
                number_value("from_delta", row_change(e, move.from, run, e->basis.cost).delta));
    }
}

static bool is_clearly_more(const struct diff *d, double more, double less)
{
    return percent(more - less, more) >= d->ranking.threshold;
}

/* Finds the pair whose order by profiled time is most at odds with its order by wall time. */
void find_flipped_order(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (e->basis.kind != BASIS_WALL_TIME || e->basis.cost == METRIC_WALL_TIME ||
        !plan_has_one_baseline(&e->plan))
        return;
    size_t busiest = NO_INDEX, faster = NO_INDEX, slower = NO_INDEX;
    double most = 0, widest = 0;
    VEC_EACH (run, d->ranking.order) {
        double profiled = run_figure(&e->plan.runs[*run], FIGURE_PROFILED_TIME);
        if (d->ranking.outcomes[*run].failed || !is_known(profiled))
            continue;
        if (profiled > most) {
            most = profiled;
            busiest = *run;
        } else if (most - profiled > widest && is_clearly_more(d, most, profiled) &&
                   is_clearly_more(d, e->totals[*run].value, e->totals[busiest].value)) {
            widest = most - profiled;
            faster = busiest;
            slower = *run;
        }
    }
    if (slower == NO_INDEX)
        return;
    double profiled = run_figure(&e->plan.runs[slower], FIGURE_PROFILED_TIME);
    ADD_NOTE(pool, d, "flipped_order", slower, text_value("other_run", e->plan.runs[faster].name),
             number_value("cost", profiled), number_value("other_cost", profiled + widest),
             number_value("outside_cost", difference(e->totals[slower].value, profiled)));
}

/* A recording does not tell sleep from waiting for a core, but repeats would. */
void find_time_off_cpu(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    for (size_t run = 0; run < e->plan.count && e->basis.cost == METRIC_WALL_TIME; run++) {
        const struct judgement *change = &d->ranking.outcomes[run].change;
        double delta = d->functions->remainders.at[0].deltas[run];
        if (verdict_is_change(change->verdict) && !findings_have(&d->causes, "imbalance", run) &&
            change->rule != RULE_INTERVAL && delta / change->delta > 0.5)
            ADD_NOTE(pool, d, "change_off_cpu", run, number_value("delta", delta));
    }
}
