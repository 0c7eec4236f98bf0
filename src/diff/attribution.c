/* Weighs the rows, and splits each change in total into terms that add up to it. */
#include "diff/row_order.h"
#include "diff/steps.h"

/* Sums of very many terms would show their binary noise in plain doubles. */
struct account {
    long double baseline;
    long double *deltas;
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

static void record_delta(comparison *c, struct account *account, struct row *row, size_t run,
                         double delta)
{
    if (!(fabs(delta) > 0))
        return;
    row->swing = (float)larger(row->swing, fabs(delta));
    if (!row->contributes)
        return;
    account->deltas[run] += delta;
    struct outcome *outcome = &c->outcomes[run];
    consider_mover(delta > 0 ? outcome->losses : outcome->gains, row, delta);
}

static void weigh(comparison *c, struct account *account, struct row *row)
{
    double base = cell_cost(c, cell_at(c, row, c->baseline)), share = 0;
    account->baseline += row->contributes ? or_zero(base) : 0;
    size_t next = 0;
    for (size_t offset = 0; offset <= row->count;) {
        struct cell cell =
            offset < row->count ? cell_from(c, row, offset) : (struct cell){.count = 1};
        size_t run = cell.run ? cell.entries->run : c->run_count;
        /* The runs in between lack the row, which matters only if the baseline has it. */
        for (; base > 0 && next < run; next++)
            record_delta(c, account, row, next, c->outcomes[next].is_cut ? ABSENT : -base);
        if (cell.run && !c->outcomes[run].failed) {
            double cost = cell_cost(c, cell), total = c->outcomes[run].total;
            row->weight = larger(row->weight, cost);
            if (100 * cost > share * total && total > 0)
                share = 100 * cost / total;
            record_delta(c, account, row, run, cost - base);
        }
        next = run + 1;
        offset += cell.count;
    }
    row->share = (float)share;
}

static struct remainder *add_remainder(comparison *c, const char *name, const char *kind)
{
    VEC_PUSH(c->pool, c->remainders,
             (struct remainder){name, kind, 0, POOL_ARRAY(c->pool, double, c->run_count)});
    return &VEC_LAST(c->remainders);
}

static double time_outside_profile(const comparison *c, size_t run)
{
    return or_zero(
        difference(c->outcomes[run].total, run_figure(&c->runs[run], FIGURE_PROFILED_TIME)));
}

static void settle_remainders(comparison *c, struct account *account)
{
    bool has_repeats = false;
    for (size_t run = 0; run < c->run_count; run++)
        has_repeats |= c->runs[run].repeats.count > 1;
    double base = c->outcomes[c->baseline].total;
    if (c->basis == BASIS_WALL_TIME && c->cost == METRIC_TIME) {
        struct remainder *outside = add_remainder(c, "outside the profile", "outside");
        account->baseline += outside->baseline = time_outside_profile(c, c->baseline);
        for (size_t run = 0; run < c->run_count; run++)
            account->deltas[run] += outside->deltas[run] =
                round_noise(time_outside_profile(c, run) - outside->baseline, base);
    }
    /* The medians of the functions need not add up to the median of the totals. */
    struct remainder *rest =
        c->cost == METRIC_MAX_TIME ? add_remainder(c, "waiting and the rest", "waiting")
        : has_repeats              ? add_remainder(c, "unlisted functions and noise", "unlisted")
                                   : add_remainder(c, "unlisted functions", "unlisted");
    rest->baseline = round_noise((double)(base - account->baseline), base);
    for (size_t run = 0; run < c->run_count; run++)
        rest->deltas[run] = round_noise((double)(c->outcomes[run].delta - account->deltas[run]),
                                        larger(base, c->outcomes[run].total));
}

void attribute_changes(comparison *c, row_list rows)
{
    struct account account = {0, POOL_ARRAY(c->pool, long double, c->run_count)};
    VEC_EACH (row, rows)
        weigh(c, &account, *row);
    settle_remainders(c, &account);
    rows_sort_heaviest_first(c->pool, &rows);
    VEC_RESERVE(c->pool, c->contributors, rows.count);
    /* The listed rows take the place of all rows, which they never outrun. */
    c->rows = (row_list){rows.at, 0, rows.capacity};
    VEC_EACH (row, rows) {
        if ((*row)->is_listed)
            VEC_PUSH(c->pool, c->rows, *row);
        if ((*row)->contributes)
            VEC_PUSH(c->pool, c->contributors, *row);
        if ((*row)->contributes && (*row)->share >= HOT_PCT)
            VEC_PUSH(c->pool, c->hot, *row);
    }
}
