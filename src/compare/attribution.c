/* Weighs the rows, and splits each change in total into terms that add up to it. */
#include "compare/row_order.h"
#include "compare/table_steps.h"
#include "compare/wall_time.h"

/* What the rows explain of each run. Very many terms would show binary noise in plain doubles. */
struct account {
    long double *costs, *deltas;
    struct movers *movers;
    id_list *compared_with; /* for each run, the runs whose baseline it is */
};

static void consider_mover(struct mover movers[2], const struct row *row, double delta)
{
    for (size_t i = 0; i < 2; i++) {
        double size = fabs(delta), kept = fabs(movers[i].delta);
        if (size > kept || (size == kept && row_name_order(row, movers[i].row) < 0)) {
            movers[1] = movers[i];
            movers[i] = (struct mover){row, delta};
            return;
        }
    }
}

static void record_delta(struct account *account, struct row *row, size_t run, double delta)
{
    if (!(fabs(delta) > 0))
        return;
    row->swing = (float)larger(row->swing, fabs(delta));
    if (!row->contributes)
        return;
    account->deltas[run] += delta;
    struct movers *movers = &account->movers[run];
    consider_mover(delta > 0 ? movers->losses : movers->gains, row, delta);
}

/* Visits only the runs that have the row, or whose baseline has it: there may be thousands more. */
static void weigh(const struct evidence *e, struct account *account, struct row *row)
{
    double share = 0;
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t run = cell_run(e, cell);
        if (e->plan.entries[run].failed)
            continue;
        double cost = cell_cost(e, cell), total = e->totals[run].value;
        row->weight = larger(row->weight, cost);
        if (100 * cost > share * total && total > 0)
            share = 100 * cost / total;
        account->costs[run] += row->contributes ? or_zero(cost) : 0;
        if (is_compared(e, run) && !cell_at(e, row, baseline_of(e, run)).count)
            record_delta(account, row, run,
                         absence_is_certain(e, row, baseline_of(e, run), cell) ? cost : ABSENT);
        VEC_EACH (other, account->compared_with[run]) {
            struct cell own = cell_at(e, row, *other);
            record_delta(account, row, *other,
                         own.count                                  ? cell_cost(e, own) - cost
                         : absence_is_certain(e, row, *other, cell) ? -cost
                                                                    : ABSENT);
        }
    }
    row->share = (float)share;
}

static double time_outside_profile(const struct evidence *e, size_t run)
{
    return or_zero(
        difference(e->totals[run].value, covered_time(&e->plan.runs[run], e->basis.cost)));
}

/* Only where every sample has its time do the gaps between them show that nothing ran. */
static const char *name_of_outside(const struct evidence *e)
{
    bool is_measured = e->basis.cost == METRIC_WALL_TIME, is_user_only = false;
    for (size_t run = 0; run < e->plan.count; run++) {
        is_measured &= !run_has_trait(&e->plan.runs[run], TRAIT_WALL_APPORTIONED);
        is_user_only |= run_has_trait(&e->plan.runs[run], TRAIT_USER_ONLY);
    }
    return !is_measured   ? "outside the profile"
           : is_user_only ? "off the CPU or in the kernel"
                          : "off the CPU";
}

static struct remainder outside_profile(struct pool *pool, const struct evidence *e)
{
    struct remainder outside = remainder_new(pool, e, name_of_outside(e), REMAINDER_OUTSIDE);
    for (size_t run = 0; run < e->plan.count; run++) {
        size_t base = baseline_of(e, run);
        outside.baselines[run] = time_outside_profile(e, base);
        outside.deltas[run] = round_noise(time_outside_profile(e, run) - outside.baselines[run],
                                          e->totals[base].value);
    }
    return outside;
}

/* What the rows and `outside`, which may be NULL, leave unexplained. */
static struct remainder unexplained(struct pool *pool, const struct evidence *e,
                                    const struct account *account, const struct remainder *outside)
{
    bool has_repeats = false;
    for (size_t run = 0; run < e->plan.count; run++)
        has_repeats |= e->plan.runs[run].repeats.count > 1;
    /* The medians of the functions need not add up to the median of the totals. */
    struct remainder rest =
        e->basis.cost == METRIC_MAX_TIME
            ? remainder_new(pool, e, "waiting and the rest", REMAINDER_WAITING)
            : remainder_new(pool, e,
                            has_repeats ? "unlisted functions and noise" : "unlisted functions",
                            REMAINDER_UNLISTED);
    for (size_t run = 0; run < e->plan.count; run++) {
        double base = e->totals[baseline_of(e, run)].value;
        long double cost =
            account->costs[baseline_of(e, run)] + (outside ? outside->baselines[run] : 0);
        long double delta = account->deltas[run] + (outside ? outside->deltas[run] : 0);
        rest.baselines[run] = round_noise((double)(base - cost), base);
        rest.deltas[run] =
            round_noise((double)(total_delta(e, run) - delta), larger(base, e->totals[run].value));
    }
    return rest;
}

struct table attribute_changes(struct pool *pool, const struct evidence *e, row_list rows)
{
    size_t count = e->plan.count;
    struct account account = {
        POOL_ARRAY(pool, long double, count), POOL_ARRAY(pool, long double, count),
        POOL_ARRAY(pool, struct movers, count), POOL_ARRAY(pool, id_list, count)};
    for (uint32_t run = 0; run < count; run++)
        if (is_compared(e, run))
            VEC_PUSH(pool, account.compared_with[baseline_of(e, run)], run);
    VEC_EACH (row, rows)
        weigh(e, &account, *row);
    /* The listed rows take the place of all rows, which they never outrun. */
    struct table table = {.rows = {rows.at, 0, rows.capacity}, .movers = account.movers};
    if (e->basis.kind == BASIS_WALL_TIME && e->basis.cost != METRIC_MAX_TIME)
        VEC_PUSH(pool, table.remainders, outside_profile(pool, e));
    struct remainder rest = unexplained(pool, e, &account, table.remainders.at);
    VEC_PUSH(pool, table.remainders, rest);
    rows_sort_heaviest_first(&rows);
    VEC_RESERVE(pool, table.contributors, rows.count);
    VEC_EACH (row, rows) {
        if ((*row)->is_listed)
            VEC_PUSH(pool, table.rows, *row);
        if ((*row)->contributes)
            VEC_PUSH(pool, table.contributors, *row);
        if ((*row)->contributes && (*row)->share >= HOT_PCT)
            VEC_PUSH(pool, table.hot, *row);
    }
    return table;
}
