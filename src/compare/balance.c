#include "compare/table.h"

#include "match/functions/categories.h"

struct balance balance_open(const struct evidence *e, size_t run)
{
    double value = e->totals[run].value, baseline = e->totals[baseline_of(e, run)].value;
    return (struct balance){value, baseline, total_delta(e, run), larger(value, baseline)};
}

void balance_take(struct balance *balance, struct change term)
{
    balance->value -= or_zero(term.value);
    balance->baseline -= or_zero(term.baseline);
    balance->delta -= or_zero(term.delta);
}

struct change balance_left(const struct balance *balance)
{
    return (struct change){
        .presence = PRESENT_IN_BOTH,
        .value = cost_or_absent(round_noise((double)balance->value, balance->scale)),
        .baseline = cost_or_absent(round_noise((double)balance->baseline, balance->scale)),
        .delta = round_noise((double)balance->delta, balance->scale)};
}

bool row_is_kernel(const struct row *row)
{
    return row->about->category && !strcmp(row->about->category, CATEGORY_KERNEL);
}

const struct remainder *kernel_sum(struct pool *pool, const struct evidence *e,
                                   const struct table *table)
{
    if (table->grouping != GROUP_FUNCTION)
        return NULL;
    double *costs = POOL_ARRAY(pool, double, e->plan.count);
    bool has_any = false;
    VEC_EACH (row, table->contributors) {
        for (struct cell cell = {0}; row_is_kernel(*row) && cell_next(e, *row, &cell);) {
            costs[cell_run(e, cell)] += or_zero(cell_cost(e, cell));
            has_any = true;
        }
    }
    if (!has_any || costs[e->plan.baseline] > e->totals[e->plan.baseline].value / 2)
        return NULL;
    struct remainder *sum = POOL_NEW(pool, struct remainder);
    *sum = remainder_new(pool, e, "OS kernel", REMAINDER_KERNEL);
    for (size_t run = 0; run < e->plan.count; run++) {
        sum->baselines[run] = costs[baseline_of(e, run)];
        sum->deltas[run] = difference(costs[run], sum->baselines[run]);
    }
    return sum;
}
