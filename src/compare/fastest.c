/* The best build for each hot function, since flags can be set per file. */
#include "compare/table_steps.h"

/* Every hot function has a lead to test, so each gets its part of the level (Bonferroni). */
static bool repeats_disagree(struct pool *pool, const struct evidence *e, struct cell best,
                             struct cell next, size_t tests)
{
    struct estimate lead = estimate_cost_change(pool, e, best, next);
    return is_known(lead.difference) &&
           (lead.difference < 0 || estimate_p_value(&lead) * (double)tests > SIGNIFICANCE_LEVEL);
}

static void find_for_row(struct pool *pool, const struct evidence *e, struct row *row, size_t tests,
                         double threshold_pct)
{
    struct contender {
        struct cell cell;
        double cost;
    } best = {.cost = INFINITY}, next = best;
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t run = cell_run(e, cell);
        double cost = e->plan.entries[run].failed ? ABSENT : cell_cost(e, cell);
        /* A build that has next to nothing in a function may have inlined it, not sped it up. */
        if (percent(cost, e->totals[run].value) < row->share * NEXT_TO_NOTHING)
            return;
        if (cost < best.cost) {
            next = best;
            best = (struct contender){cell, cost};
        } else if (cost < next.cost) {
            next = (struct contender){cell, cost};
        }
    }
    double lead = next.cost - best.cost;
    if (!next.cell.count || lead == 0)
        return;
    row->fastest = (uint32_t)cell_run(e, best.cell);
    row->has_clear_lead = percent(lead, next.cost) >= threshold_pct &&
                          lead > row_noise(e, best.cost, next.cost, row->fastest) &&
                          !repeats_disagree(pool, e, best.cell, next.cell, tests);
}

/* A wall time that only follows a function's share cannot tell which build runs it fastest. */
static bool is_estimated(const struct evidence *e, size_t run)
{
    return e->basis.cost == METRIC_WALL_TIME &&
           run_has_trait(&e->plan.runs[run], TRAIT_WALL_APPORTIONED);
}

void find_fastest(struct pool *pool, const struct evidence *e, const row_list *hot,
                  double threshold_pct)
{
    bool costs_compare = is_ranked(e) && plan_has_one_baseline(&e->plan);
    for (size_t run = 0; run < e->plan.count; run++)
        costs_compare &= e->plan.entries[run].failed ||
                         (e->totals[run].parts == e->totals[e->plan.baseline].parts &&
                          !total_lost_many(&e->totals[run]) && !is_estimated(e, run));
    VEC_EACH (row, *hot)
        if (costs_compare && !(*row)->is_runtime)
            find_for_row(pool, e, *row, hot->count, threshold_pct);
}
