/*
 * Makes a table: weighs the rows, splits each run's change in total into terms that add up to it,
 * and tests the changes of the hot rows.
 */
#include "compare/table.h"

#include "compare/paths/paths.h"
#include "compare/ranking.h"
#include "match/functions/categories.h"

const char *const remainder_kinds[] = {[REMAINDER_OUTSIDE] = "outside",
                                       [REMAINDER_WAITING] = "waiting",
                                       [REMAINDER_UNLISTED] = "unlisted",
                                       [REMAINDER_KERNEL] = "kernel",
                                       [REMAINDER_REST] = "rest"};

/* An account sums one run's rows. Long doubles keep millions of terms from leaving a residue. */
struct account {
    long double cost, delta;
    /*
     * A row that only the baseline lists may be hidden in the run, and `hidden_in_run` sums the
     * baseline's costs of such rows. `hidden_in_baseline` is the same with the two runs swapped.
     */
    long double hidden_in_run, hidden_in_baseline;
    /*
     * `outside` is the wall time that the profile does not cover. `unlisted` is the rest of the
     * total that no row holds.
     */
    double outside, unlisted;
    id_list compared_runs; /* `compared_runs` have the account's run as their baseline. */
    struct movers *movers;
    /*
     * While a row is being weighed, `row` points to it if this run has it, at the cost `row_cost`.
     */
    const struct row *row;
    double row_cost;
};

int row_name_order(const struct row *a, const struct row *b)
{
    int order = strcmp(a->label, b->label);
    return order ? order : ORDER(b->is_listed, a->is_listed);
}

struct sort_key {
    double weight;
    const char *label;
    struct row *row;
};

static int heaviest_first(const void *a, const void *b)
{
    return ORDER(((const struct sort_key *)b)->weight, ((const struct sort_key *)a)->weight);
}

static int by_label(const void *first, const void *second)
{
    const struct sort_key *a = first, *b = second;
    int order = strcmp(a->label, b->label);
    return order ? order : row_name_order(a->row, b->row);
}

/*
 * Sorts the rows by weight, and then each stretch of equal weight by label. The keys are copied
 * first, since reading them from the rows would miss the cache at nearly every step.
 */
static void sort_rows(struct pool *pool, const row_list *rows)
{
    VEC(struct sort_key) keys = {0};
    VEC_RESERVE(pool, keys, rows->count);
    VEC_EACH (row, *rows)
        keys.at[keys.count++] = (struct sort_key){(*row)->weight, (*row)->label, *row};
    VEC_SORT(keys, heaviest_first);
    for (size_t first = 0, end = 0; first < keys.count; first = end) {
        while (end < keys.count && keys.at[end].weight == keys.at[first].weight)
            end++;
        qsort(keys.at + first, end - first, sizeof *keys.at, by_label);
    }
    for (size_t i = 0; i < keys.count; i++)
        rows->at[i] = keys.at[i].row;
    pool_resize(pool, keys.at, 0, 0);
}

/* Keeps the two largest changes that it is given, with the largest first. */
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

/*
 * Sets a row's weight and share, and adds its cost and its change to each run's account. There may
 * be thousands of runs, so only those that have the row, or whose baseline has it, are visited.
 */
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
                accounts[run].hidden_in_baseline += contribution;
        }
        VEC_EACH (other, accounts[run].compared_runs) {
            if (accounts[*other].row == row)
                record_delta(&accounts[*other], row, accounts[*other].row_cost - cost);
            else if (absence_is_certain(e, row, *other, cell))
                record_delta(&accounts[*other], row, -cost);
            else
                accounts[*other].hidden_in_run += contribution;
        }
    }
    row->share = (float)share;
}

struct remainder remainder_new(struct pool *pool, const struct evidence *e, const char *name,
                               enum remainder_kind kind)
{
    return (struct remainder){name, kind, POOL_ARRAY(pool, double, e->plan.count),
                              POOL_ARRAY(pool, double, e->plan.count)};
}

/*
 * Names the wall time that the profiles do not cover. That time is known to be off the CPU only if
 * the rows' wall times were measured from time stamps, and not estimated from shares.
 */
static const char *name_of_outside(const struct evidence *e)
{
    bool is_user_only = false;
    for (size_t run = 0; run < e->plan.count; run++) {
        if (e->basis.cost != METRIC_WALL_TIME ||
            run_has_trait(&e->plan.runs[run], TRAIT_WALL_APPORTIONED))
            return "outside the profile";
        is_user_only |= run_has_trait(&e->plan.runs[run], TRAIT_USER_ONLY);
    }
    return is_user_only ? "off the CPU or in the kernel" : "off the CPU";
}

static struct remainder new_unlisted(struct pool *pool, const struct evidence *e)
{
    if (!e->basis.costs_add_up)
        return remainder_new(pool, e, "waiting and the rest", REMAINDER_WAITING);
    /* With repeats, the functions' medians need not add up to the median of the totals. */
    bool has_repeats = false;
    for (size_t run = 0; run < e->plan.count; run++)
        has_repeats |= e->plan.runs[run].repeats.count > 1;
    return remainder_new(pool, e,
                         has_repeats ? "unlisted functions and noise" : "unlisted functions",
                         REMAINDER_UNLISTED);
}

/*
 * Tells whether each run's unlisted cost is large enough to contain the rows that the run may be
 * hiding. It is too small if, for example, a row only lost its name and is counted as "[unknown]".
 * Such rows must then be terms of their own, or the remainder would turn negative.
 */
static bool hidden_rows_fit(const struct evidence *e, const struct account *accounts)
{
    for (size_t run = 0; run < e->plan.count; run++) {
        size_t base = baseline_of(e, run);
        double slack = larger(e->totals[run].value, e->totals[base].value) / 1000;
        if (accounts[run].hidden_in_run > fmax(accounts[run].unlisted, 0) + slack ||
            accounts[run].hidden_in_baseline > fmax(accounts[base].unlisted, 0) + slack)
            return false;
    }
    return true;
}

/* Adds the remainders, and returns whether the rows that a run may be hiding are terms too. */
static bool add_remainders(struct pool *pool, const struct evidence *e, struct account *accounts,
                           struct table *table)
{
    bool has_outside = e->basis.kind == BASIS_WALL_TIME && e->basis.costs_add_up;
    for (size_t run = 0; run < e->plan.count; run++) {
        double total = e->totals[run].value;
        if (has_outside)
            accounts[run].outside =
                or_zero(difference(total, covered_time(&e->plan.runs[run], e->basis.cost)));
        accounts[run].unlisted = (double)(total - accounts[run].outside - accounts[run].cost);
    }
    bool counts_hidden = !hidden_rows_fit(e, accounts);
    struct remainder outside = remainder_new(pool, e, name_of_outside(e), REMAINDER_OUTSIDE),
                     unlisted = new_unlisted(pool, e);
    table->unattributed = new_unlisted(pool, e);
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct account *own = &accounts[run], *base = &accounts[baseline_of(e, run)];
        double total = e->totals[baseline_of(e, run)].value,
               scale = larger(total, e->totals[run].value);
        outside.baselines[run] = base->outside;
        outside.deltas[run] = round_noise(own->outside - base->outside, total);
        long double left = total_delta(e, run) - (own->delta + outside.deltas[run]);
        table->unattributed.deltas[run] = round_noise((double)left, scale);
        if (counts_hidden)
            left -= own->hidden_in_baseline - own->hidden_in_run;
        unlisted.baselines[run] = round_noise(base->unlisted, total);
        unlisted.deltas[run] = round_noise((double)left, scale);
    }
    if (has_outside)
        VEC_PUSH(pool, table->remainders, outside);
    VEC_PUSH(pool, table->remainders, unlisted);
    return counts_hidden;
}

bool row_is_kernel(const struct row *row)
{
    return row->about->category && !strcmp(row->about->category, CATEGORY_KERNEL);
}

static const struct remainder *kernel_sum(struct pool *pool, const struct evidence *e,
                                          const row_list *rows)
{
    double *costs = POOL_ARRAY(pool, double, e->plan.count);
    bool has_any = false;
    VEC_EACH (row, *rows) {
        for (struct cell cell = {0}; row_is_kernel(*row) && cell_next(e, *row, &cell);) {
            costs[cell_run(e, cell)] += or_zero(cell_cost(e, cell));
            has_any = true;
        }
    }
    /* If the kernel is most of the profile, its functions are what the user is studying. */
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

/* A batch holds the t-tests of all rows in all runs, to correct them for their number together. */
struct test_batch {
    VEC(double) p_values;
    /*
     * `tests` has the test that each p-value belongs to. A change under LEAST_CHANGE_PCT has NULL,
     * so that it counts in the correction but is never marked as significant.
     */
    VEC(struct function_test *) tests;
};

static void test_row(struct pool *pool, const struct evidence *e, struct test_batch *batch,
                     struct row *row, size_t run)
{
    size_t baseline = baseline_of(e, run);
    struct cell cell = cell_at(e, row, run), base = cell_at(e, row, baseline);
    double base_cost = or_zero(cell_cost(e, base)),
           share = larger(percent(base_cost, e->totals[baseline].value),
                          percent(cell_cost(e, cell), e->totals[run].value));
    if (or_zero(share) < HOT_PCT)
        return;
    struct estimate estimate = estimate_cost_change(pool, e, base, cell);
    if (!is_known(estimate.difference))
        return;
    if (!row->tests) {
        row->tests = POOL_ARRAY(pool, struct function_test, e->plan.count);
        for (size_t i = 0; i < e->plan.count; i++)
            row->tests[i].p_value = ABSENT;
    }
    double p = estimate_p_value(&estimate);
    row->tests[run].p_value = p < SMALLEST_NUMBER ? 0 : round_ratio(p);
    bool is_large = 100 * fabs(estimate.difference) >= LEAST_CHANGE_PCT * base_cost;
    VEC_PUSH(pool, batch->p_values, p);
    VEC_PUSH(pool, batch->tests, is_large ? &row->tests[run] : NULL);
}

/* Returns whether any row had enough repeats to be tested. */
static bool test_rows(struct pool *pool, const struct evidence *e, const row_list *rows)
{
    struct test_batch batch = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        if (is_compared(e, run) && e->plan.runs[run].repeats.count >= LEAST_FOR_INTERVAL)
            VEC_EACH (row, *rows)
                test_row(pool, e, &batch, *row, run);
    adjust_benjamini_hochberg(pool, batch.p_values.at, batch.p_values.count);
    for (size_t i = 0; i < batch.tests.count; i++)
        if (batch.tests.at[i])
            batch.tests.at[i]->significant = batch.p_values.at[i] <= SIGNIFICANCE_LEVEL;
    return batch.tests.count;
}

/*
 * Finds the run in which a row costs least, and whether its lead is clear. `tests` is the number of
 * rows that are tested in this way, for Bonferroni's correction.
 */
static void find_fastest(struct pool *pool, const struct evidence *e, struct row *row, size_t tests)
{
    struct contender {
        struct cell cell;
        double cost;
    } best = {.cost = INFINITY}, next = best;
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t run = cell_run(e, cell);
        if (e->plan.entries[run].failed)
            continue;
        double cost = cell_cost(e, cell);
        /*
         * If the function costs next to nothing in some build, it may have been inlined there
         * rather than sped up, so no run is named fastest.
         */
        if (percent(cost, e->totals[run].value) < row->share * NEXT_TO_NOTHING)
            return;
        if (cost < best.cost) {
            next = best;
            best = (struct contender){cell, cost};
        } else if (cost < next.cost) {
            next = (struct contender){cell, cost};
        }
    }
    double margin = next.cost - best.cost;
    if (!next.cell.count || margin == 0)
        return;
    struct estimate test = estimate_cost_change(pool, e, best.cell, next.cell);
    bool fails_test =
        is_known(test.difference) &&
        (test.difference < 0 || estimate_p_value(&test) * (double)tests > SIGNIFICANCE_LEVEL);
    row->fastest = (uint32_t)cell_run(e, best.cell);
    row->is_clearly_fastest =
        percent(margin, next.cost) >= threshold_or_default(e->threshold_pct) &&
        margin > row_noise(e, best.cost, next.cost, row->fastest) && !fails_test;
}

static bool costs_show_fastest(const struct evidence *e)
{
    for (size_t run = 0; run < e->plan.count; run++) {
        /*
         * A function's wall time that was only estimated from its share of the samples cannot show
         * which build runs the function fastest.
         */
        bool is_estimated = e->basis.cost == METRIC_WALL_TIME &&
                            run_has_trait(&e->plan.runs[run], TRAIT_WALL_APPORTIONED);
        if (!e->plan.entries[run].failed &&
            (is_estimated || total_lost_many(&e->totals[run]) ||
             e->totals[run].parts != e->totals[e->plan.baseline].parts))
            return false;
    }
    return is_ranked(e) && plan_has_one_baseline(&e->plan);
}

/* Weighs and sorts the rows, and fills the table's lists of rows and of remainders. */
static void add_rows(struct pool *pool, const struct evidence *e, struct table *table,
                     row_list rows)
{
    struct account *accounts = POOL_ARRAY(pool, struct account, e->plan.count);
    table->movers = POOL_ARRAY(pool, struct movers, e->plan.count);
    for (uint32_t run = 0; run < e->plan.count; run++) {
        accounts[run].movers = &table->movers[run];
        if (is_compared(e, run))
            VEC_PUSH(pool, accounts[baseline_of(e, run)].compared_runs, run);
    }
    VEC_EACH (row, rows)
        weigh(e, accounts, *row);
    bool counts_hidden = add_remainders(pool, e, accounts, table);
    sort_rows(pool, &rows);
    row_list all_hot = {0};
    VEC_EACH (row, rows) {
        (*row)->counts_if_hidden = counts_hidden;
        if ((*row)->is_listed)
            VEC_PUSH(pool, table->rows, *row);
        if ((*row)->contributes)
            VEC_PUSH(pool, table->contributors, *row);
        if ((*row)->contributes && (*row)->share >= HOT_PCT)
            VEC_PUSH(pool, table->hot, *row);
        if ((*row)->share >= HOT_PCT)
            VEC_PUSH(pool, all_hot, *row);
    }
    table->has_tests = test_rows(pool, e, &all_hot);
}

const struct table *table_make(struct pool *pool, const struct evidence *e, enum grouping grouping)
{
    struct table *table = POOL_NEW(pool, struct table);
    table->grouping = grouping;
    struct run_set set = runs_to_match(e->symbols, &e->plan);
    if (grouping_has_hotspots(grouping))
        table->hotspots = hotspots_match(pool, grouping == GROUP_LOOP ? HOTSPOT_LOOP : HOTSPOT_LINE,
                                         &set, &e->functions, e->sources);
    add_rows(pool, e, table, group_rows(pool, e, table));
    if (grouping == GROUP_FUNCTION)
        table->kernel = kernel_sum(pool, e, &table->contributors);
    table->frames = index_frames(pool, e, table);
    if (costs_show_fastest(e))
        VEC_EACH (row, table->hot)
            if (!(*row)->is_runtime)
                find_fastest(pool, e, *row, table->hot.count);
    return table;
}

struct change term_change(const struct evidence *e, struct term term, size_t run,
                          enum metric metric)
{
    if (term.row) {
        struct change change = row_change(e, term.row, run, metric);
        if (change.presence == PRESENT_UNKNOWN && term.row->counts_if_hidden &&
            metric == e->basis.cost && is_compared(e, run) &&
            is_known(change.value) != is_known(change.baseline))
            change.delta = or_zero(change.value) - or_zero(change.baseline);
        return change;
    }
    double baseline = term.sum->baselines[run],
           delta = is_compared(e, run) ? term.sum->deltas[run] : ABSENT;
    return (struct change){PRESENT_IN_BOTH, cost_or_absent(difference(baseline, -or_zero(delta))),
                           cost_or_absent(baseline), delta, false};
}
