#include "compare/cell.h"

const char *const presence_names[] = {[PRESENT_NEW] = "new",
                                      [PRESENT_GONE] = "gone",
                                      [PRESENT_UNKNOWN] = "unknown",
                                      [PRESENT_IN_NEITHER] = NULL};

double cell_cost(const struct evidence *e, struct cell cell)
{
    if (cell.count)
        return cell_value(cell, e->basis.cost);
    return e->plan.entries[cell_run(e, cell)].is_truncated ? ABSENT : 0;
}

bool name_may_be_lost(const struct evidence *e, const struct row *row, size_t run,
                      struct cell other)
{
    if (!e->unnamed[run].count || !other.count || row->about->is_unresolved)
        return false;
    double more = unnamed_cost(&e->unnamed[run], row->about->module) -
                  unnamed_cost(&e->unnamed[cell_run(e, other)], row->about->module);
    return more > 0 && 10 * more >= cell_cost(e, other);
}

bool absence_is_certain(const struct evidence *e, const struct row *row, size_t run,
                        struct cell other)
{
    return !e->plan.entries[run].is_truncated && !name_may_be_lost(e, row, run, other);
}

/* Where the runs count in different units, only shares, rates and threads compare. */
static bool metric_compares(const struct evidence *e, enum metric metric)
{
    return is_ranked(e) || metrics[metric].unit == UNIT_PERCENT ||
           metrics[metric].unit == UNIT_RATE || metric == METRIC_THREADS;
}

struct change cell_change(const struct evidence *e, const struct row *row, struct cell cell,
                          struct cell base, enum metric metric)
{
    size_t run = cell_run(e, cell), baseline = cell_run(e, base);
    struct change change = {PRESENT_IN_BOTH, cell_value(cell, metric), cell_value(base, metric),
                            ABSENT,
                            row->tests && row->tests[run].significant && metric == e->basis.cost};
    if ((!cell.count && !absence_is_certain(e, row, run, base)) ||
        (!base.count && !absence_is_certain(e, row, baseline, cell)))
        change.presence = PRESENT_UNKNOWN;
    else if (!cell.count && !base.count)
        change.presence = PRESENT_IN_NEITHER;
    else if (!cell.count || !base.count)
        change.presence = cell.count ? PRESENT_NEW : PRESENT_GONE;
    if (run == baseline || e->plan.entries[run].failed || e->plan.entries[baseline].failed ||
        !metric_compares(e, metric) || change.presence == PRESENT_UNKNOWN)
        return change;
    if (change.presence == PRESENT_IN_BOTH)
        change.delta = difference(change.value, change.baseline);
    else if (metrics[metric].merge == MERGE_ADD && change.presence != PRESENT_IN_NEITHER)
        change.delta = cell.count ? change.value : 0 - change.baseline;
    return change;
}

struct change row_change(const struct evidence *e, const struct row *row, size_t run,
                         enum metric metric)
{
    return cell_change(e, row, cell_at(e, row, run), cell_at(e, row, baseline_of(e, run)), metric);
}

double change_pct(struct change change)
{
    return change.presence == PRESENT_IN_BOTH ? percent(change.delta, change.baseline) : ABSENT;
}

double row_noise(const struct evidence *e, double first, double second, size_t run)
{
    const struct total *total = &e->totals[run];
    /* The error of a count grows as its square root. */
    double sampling =
        total->value > 0 ? total->row_error * sqrt((first + second) / total->value) : 0;
    return larger(2 * total->row_rounding, NORMAL_QUANTILE * sampling);
}

struct repeated_cost {
    struct sample by_repeat;
    double mean, sampling_variance; /* The variance is that of the mean. */
};

static struct repeated_cost repeated_cost(struct pool *pool, const struct evidence *e,
                                          struct cell cell)
{
    const struct total *total = &e->totals[cell_run(e, cell)];
    double *values = POOL_ARRAY(pool, double, cell.run->repeats.count), sum = 0, count = 0;
    for (size_t repeat = 0; repeat < cell.run->repeats.count; repeat++) {
        values[repeat] = cell_value_or_zero(cell, repeat, e->basis.cost);
        sum += or_zero(values[repeat]);
        count += is_known(values[repeat]);
    }
    double mean = fmax(sum / count, 0),
           variance = total->value > 0 ? pow(total->row_error, 2) * mean / total->value : 0;
    return (struct repeated_cost){{values, cell.run->repeats.count}, mean, variance / count};
}

struct estimate estimate_cost_change(struct pool *parent, const struct evidence *e,
                                     struct cell base, struct cell cell)
{
    if (base.run->repeats.count < LEAST_FOR_INTERVAL ||
        cell.run->repeats.count < LEAST_FOR_INTERVAL)
        return (struct estimate){.difference = ABSENT};
    struct pool *pool = pool_child(parent);
    struct repeated_cost before = repeated_cost(pool, e, base),
                         after = repeated_cost(pool, e, cell);
    index_pairs rounds = shared_rounds(pool, base.run, cell.run);
    /* A small function often has no sample at all, so costs are not compared as logarithms. */
    struct estimate estimate =
        estimate_difference(pool, before.by_repeat, after.by_repeat, &rounds,
                            LEAST_OUTLIER_GAP * fmax(before.mean, after.mean));
    pool_free(pool);
    estimate.least_half_width =
        fmax(e->totals[cell_run(e, base)].row_rounding + e->totals[cell_run(e, cell)].row_rounding,
             NORMAL_QUANTILE * sqrt(before.sampling_variance + after.sampling_variance));
    return estimate;
}
