/* Weighs the rows, and splits each change in total into terms that add up to it. */
#include "compare/evidence.h"
#include "compare/table.h"

/* This sums the rows of one run, in long doubles so that millions of terms leave no residue. */
struct account {
    long double cost, delta;
    /* These are the costs of rows that one side has and the other does not show, but may have. */
    long double unseen_in_run, unseen_in_baseline;
    id_list compared_runs; /* These runs have this run as their baseline. */
    struct movers *movers;
    /* This is the latest row that was found in the run, and `row_cost` is its cost there. */
    const struct row *row;
    double row_cost;
};

int row_name_order(const struct row *a, const struct row *b)
{
    int order = strcmp(a->label, b->label);
    return order ? order : ORDER(b->is_listed, a->is_listed);
}

/* Sorting copies of the keys spares a large table a visit to two rows for each comparison. */
struct sort_key {
    double weight;
    const char *label;
    struct row *row;
};

static int heaviest_first(const void *left, const void *right)
{
    return ORDER(((const struct sort_key *)right)->weight, ((const struct sort_key *)left)->weight);
}

static int by_label(const void *left, const void *right)
{
    const struct sort_key *a = left, *b = right;
    int order = strcmp(a->label, b->label);
    return order ? order : row_name_order(a->row, b->row);
}

static void sort_heaviest_first(struct pool *pool, row_list *rows)
{
    VEC(struct sort_key) keys = {0};
    VEC_RESERVE(pool, keys, rows->count);
    VEC_EACH (row, *rows)
        VEC_PUSH(pool, keys, (struct sort_key){(*row)->weight, (*row)->label, *row});
    VEC_SORT(keys, heaviest_first);
    for (size_t start = 0, end = 0; start < keys.count; start = end) {
        while (end < keys.count && !heaviest_first(&keys.at[start], &keys.at[end]))
            end++;
        qsort(keys.at + start, end - start, sizeof *keys.at, by_label);
    }
    for (size_t i = 0; i < keys.count; i++)
        rows->at[i] = keys.at[i].row;
    pool_resize(pool, keys.at, 0, 0);
}

/* Keeps the two largest changes, in order. */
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

static void record_delta(struct account *account, struct row *row, double delta)
{
    if (or_zero(delta) == 0)
        return;
    row->largest_change = (float)larger(row->largest_change, fabs(delta));
    if (!row->contributes)
        return;
    account->delta += delta;
    consider_mover(delta > 0 ? account->movers->losses : account->movers->gains, row, delta);
}

/* Visits only the runs that have the row, or whose baseline has it: there may be thousands more. */
static void weigh(const struct evidence *e, struct account *accounts, struct row *row)
{
    double share = 0;
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        accounts[cell_run(e, cell)].row = row;
        accounts[cell_run(e, cell)].row_cost = cell_cost(e, cell);
    }
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t run = cell_run(e, cell), baseline = baseline_of(e, run);
        if (e->plan.entries[run].failed)
            continue;
        double cost = accounts[run].row_cost, total = e->totals[run].value,
               contribution = row->contributes ? or_zero(cost) : 0;
        row->weight = larger(row->weight, cost);
        if (100 * cost > share * total && total > 0)
            share = 100 * cost / total;
        accounts[run].cost += contribution;
        if (is_compared(e, run) && accounts[baseline].row != row) {
            if (absence_is_certain(e, row, baseline, cell))
                record_delta(&accounts[run], row, cost);
            else
                accounts[run].unseen_in_baseline += contribution;
        }
        VEC_EACH (other, accounts[run].compared_runs) {
            if (accounts[*other].row == row)
                record_delta(&accounts[*other], row, accounts[*other].row_cost - cost);
            else if (absence_is_certain(e, row, *other, cell))
                record_delta(&accounts[*other], row, -cost);
            else
                accounts[*other].unseen_in_run += contribution;
        }
    }
    row->share = (float)share;
}

static bool has_outside(const struct evidence *e)
{
    return e->basis.kind == BASIS_WALL_TIME && e->basis.costs_add_up;
}

static double time_outside_profile(const struct evidence *e, size_t run)
{
    if (!has_outside(e))
        return 0;
    return or_zero(
        difference(e->totals[run].value, covered_time(&e->plan.runs[run], e->basis.cost)));
}

/* Only where every sample has its time do the gaps between them show that nothing ran. */
static enum term_name name_of_outside(const struct evidence *e)
{
    bool is_user_only = false;
    for (size_t run = 0; run < e->plan.count; run++) {
        if (e->basis.cost != METRIC_WALL_TIME ||
            run_has_trait(&e->plan.runs[run], TRAIT_WALL_APPORTIONED))
            return NAME_OUTSIDE_PROFILE;
        is_user_only |= run_has_trait(&e->plan.runs[run], TRAIT_USER_ONLY);
    }
    return is_user_only ? NAME_OFF_CPU_OR_KERNEL : NAME_OFF_CPU;
}

static struct remainder new_unlisted(struct pool *pool, const struct evidence *e)
{
    if (!e->basis.costs_add_up)
        return remainder_new(pool, e, term_names[NAME_WAITING], REMAINDER_WAITING);
    /* The medians of the functions need not add up to the median of the totals. */
    bool has_repeats = false;
    for (size_t run = 0; run < e->plan.count; run++)
        has_repeats |= e->plan.runs[run].repeats.count > 1;
    return remainder_new(pool, e, term_names[has_repeats ? NAME_UNLISTED_AND_NOISE : NAME_UNLISTED],
                         REMAINDER_UNLISTED);
}

/*
 * A row that one side does not show belongs to that side's unlisted cost, if there is room for it.
 * If there is not, as when only its name was lost, the remainder would turn negative or show the
 * row's cost again, so such rows become terms of their own.
 */
static bool unseen_rows_fit(const struct evidence *e, const struct account *accounts,
                            const double *unlisted)
{
    for (size_t run = 0; run < e->plan.count; run++) {
        size_t base = baseline_of(e, run);
        double slack = larger(e->totals[run].value, e->totals[base].value) / 1000;
        if (accounts[run].unseen_in_run > fmax(unlisted[run], 0) + slack ||
            accounts[run].unseen_in_baseline > fmax(unlisted[base], 0) + slack)
            return false;
    }
    return true;
}

/* Returns whether the rows that one side does not show are terms of their own. */
static bool add_remainders(struct pool *pool, const struct evidence *e,
                           const struct account *accounts, struct table *table)
{
    double *outside_costs = POOL_ARRAY(pool, double, e->plan.count),
           *unlisted_costs = POOL_ARRAY(pool, double, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++) {
        outside_costs[run] = time_outside_profile(e, run);
        unlisted_costs[run] =
            (double)(e->totals[run].value - outside_costs[run] - accounts[run].cost);
    }
    bool counts_unseen = !unseen_rows_fit(e, accounts, unlisted_costs);
    struct remainder outside =
                         remainder_new(pool, e, term_names[name_of_outside(e)], REMAINDER_OUTSIDE),
                     unlisted = new_unlisted(pool, e);
    table->unattributed = new_unlisted(pool, e);
    for (size_t run = 0; run < e->plan.count; run++) {
        size_t base = baseline_of(e, run);
        double total = e->totals[base].value, scale = larger(total, e->totals[run].value);
        outside.baselines[run] = outside_costs[base];
        outside.deltas[run] = round_noise(outside_costs[run] - outside_costs[base], total);
        long double left = total_delta(e, run) - (accounts[run].delta + outside.deltas[run]);
        table->unattributed.deltas[run] = round_noise((double)left, scale);
        if (counts_unseen)
            left -= accounts[run].unseen_in_baseline - accounts[run].unseen_in_run;
        unlisted.baselines[run] = round_noise(unlisted_costs[base], total);
        unlisted.deltas[run] = round_noise((double)left, scale);
    }
    if (has_outside(e))
        VEC_PUSH(pool, table->remainders, outside);
    VEC_PUSH(pool, table->remainders, unlisted);
    return counts_unseen;
}

struct table attribute_changes(struct pool *pool, const struct evidence *e, row_list rows)
{
    /* The listed rows are filtered in place: the write index never passes the read index. */
    struct table table = {.rows = {rows.at, 0, rows.capacity},
                          .movers = POOL_ARRAY(pool, struct movers, e->plan.count)};
    struct account *accounts = POOL_ARRAY(pool, struct account, e->plan.count);
    for (uint32_t run = 0; run < e->plan.count; run++) {
        accounts[run].movers = &table.movers[run];
        if (is_compared(e, run))
            VEC_PUSH(pool, accounts[baseline_of(e, run)].compared_runs, run);
    }
    VEC_EACH (row, rows)
        weigh(e, accounts, *row);
    bool counts_unseen = add_remainders(pool, e, accounts, &table);
    sort_heaviest_first(pool, &rows);
    VEC_RESERVE(pool, table.contributors, rows.count);
    VEC_EACH (row, rows) {
        (*row)->counts_if_unseen = counts_unseen;
        if ((*row)->is_listed)
            VEC_PUSH(pool, table.rows, *row);
        if ((*row)->contributes)
            VEC_PUSH(pool, table.contributors, *row);
        if ((*row)->contributes && (*row)->share >= HOT_PCT)
            VEC_PUSH(pool, table.hot, *row);
    }
    return table;
}
