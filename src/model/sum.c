#include "model/sum.h"

#include "model/busiest.h"

struct sum_row {
    uint32_t symbol;
    struct values values;
};

struct sum {
    struct profile *totals;
    const char *unit;
    double weight, size, variance, smallest;
    VEC(struct sum_row) rows;
    struct map by_symbol;
    struct busiest *by_time, *by_count;
    double active_time;
    bool keeps_paths;
    /*
     * `lacks_threshold` is set if some truncated part does not say below what percentage it omits
     * symbols.
     */
    bool lacks_threshold;
};

/*
 * Counts and CPU time add up over the parts. Other figures take the maximum, since the parts ran at
 * once.
 */
static const bool figure_adds[FIGURE_COUNT] = {
    [FIGURE_CPU_TIME] = true,     [FIGURE_EVENTS] = true,  [FIGURE_SAMPLES] = true,
    [FIGURE_LOST_SAMPLES] = true, [FIGURE_THREADS] = true, [FIGURE_PROCESSES] = true,
    [FIGURE_PARTS] = true,
};

struct sum *sum_new(struct pool *pool, const struct symbols *symbols, bool keeps_paths)
{
    struct sum *sum = POOL_NEW(pool, struct sum);
    sum->totals = profile_new(pool);
    sum->smallest = INFINITY;
    sum->by_time = busiest_new(sum->totals->pool, symbols);
    sum->by_count = busiest_new(sum->totals->pool, symbols);
    sum->keeps_paths = keeps_paths;
    return sum;
}

/*
 * Returns a part's figure. Only an earlier sum has the figures from FIGURE_PARTS on, so any other
 * profile counts as one part, with its total, `size`, as the smallest, mean and largest.
 */
static double part_figure(const struct profile *part, enum figure figure, double size)
{
    if (figure < FIGURE_PARTS || is_known(part->figures[figure]))
        return part->figures[figure];
    return figure == FIGURE_PARTS ? 1 : size;
}

static void add_tree(struct sum *sum, const struct profile *part, double weight)
{
    struct profile *totals = sum->totals;
    double own = call_tree_sum(&part->calls).weight;
    if (own > 0)
        call_tree_add_tree(totals->pool, &totals->calls, &part->calls, NULL, weight / own,
                           sum->keeps_paths);
    else
        call_tree_drop(totals->pool, &totals->calls);
}

static void add_totals(struct sum *sum, const struct profile *part, double size, bool first)
{
    struct profile *totals = sum->totals;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        double value = part_figure(part, figure, size), *total = &totals->figures[figure];
        if (figure == FIGURE_LOST_SAMPLES)
            *total = add_known(*total, value);
        else if (figure == FIGURE_TRUNCATED_BELOW)
            *total = larger(*total, value);
        else if (first || !is_known(value))
            *total = value;
        else if (is_known(*total))
            *total = figure_adds[figure] ? *total + value : larger(*total, value);
    }
    for (enum fact fact = 0; fact < FACT_COUNT; fact++) {
        if (first || (fact == FACT_REMARK && !totals->facts[fact]))
            profile_set_fact(totals, fact, span_of(part->facts[fact]));
        else if (fact == FACT_HOST && !span_is(span_of(part->facts[fact]), totals->facts[fact]))
            totals->facts[fact] = NULL;
    }
    VEC_EACH (remark, part->remarks)
        if (!findings_have(&totals->remarks, remark->kind, NO_INDEX))
            findings_add(totals->pool, &totals->remarks, remark);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        totals->traits[trait] |= part->traits[trait];
    sum->size += part_figure(part, FIGURE_PARTS, size) * part_figure(part, FIGURE_MEAN_PART, size);
    sum->smallest = fmin(sum->smallest, part_figure(part, FIGURE_SMALLEST_PART, size));
    sum->active_time += profile_active_time(part);
    sum->variance += pow(part->figures[FIGURE_SAMPLING_ERROR] * size, 2);
}

static void add_row(struct sum *sum, const struct profile *part, size_t row, double size,
                    double weight)
{
    struct pool *pool = sum->totals->pool;
    uint32_t symbol = part->symbols.at[row];
    uint32_t at = *map_insert(pool, &sum->by_symbol, key_number(symbol), sum->rows.count);
    if (at == sum->rows.count) {
        VEC_PUSH(pool, sum->rows, (struct sum_row){.symbol = symbol});
        values_clear(&sum->rows.at[at].values);
    }
    struct values own = profile_row(part, row);
    double events = own.of[METRIC_MAX_PART_EVENTS];
    if (!is_known(events))
        events = own.of[profile_has(part, METRIC_EVENTS) ? METRIC_EVENTS : METRIC_SAMPLES];
    busiest_add(sum->by_count, symbol, events);
    busiest_add(sum->by_time, symbol, own.of[METRIC_MAX_TIME]);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        double value = own.of[metric], *total = &sum->rows.at[at].values.of[metric];
        const double factors[] = {
            [PARTS_ADD] = 1,
            [PARTS_LARGEST] = ABSENT,
            [PARTS_SHARE] = weight,
            [PARTS_TIME] = size > 0 ? weight / size : 0,
            [PARTS_RATE] = own.of[METRIC_TIME],
            [PARTS_MEAN] = part_figure(part, FIGURE_PARTS, size),
            [PARTS_DROP] = ABSENT,
        };
        *total = add_known(*total, value * factors[metrics[metric].parts]);
    }
}

void sum_add(struct sum *sum, const struct profile *part, const char *origin)
{
    struct pool *pool = sum->totals->pool;
    const char *unit = profile_unit(part->pool, part);
    struct measure measure = profile_measure(part);
    if (part->traits[TRAIT_FAILED]) {
        sum->totals->traits[TRAIT_FAILED] = true;
        return;
    }
    if (measure.total == FIGURE_COUNT)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: it has shares but no total, so it cannot be added",
                  origin);
    if (sum->unit && strcmp(unit, sum->unit) != 0)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: it counts %s, but the parts before it count %s",
                  origin, unit, sum->unit);
    double size = part->figures[measure.total];
    add_totals(sum, part, size, !sum->unit);
    if (!sum->unit)
        sum->unit = pool_printf(pool, "%s", unit);
    /* MAQAO's time is per thread, so a part with more threads stands for more samples. */
    double threads = larger(part->figures[FIGURE_THREADS], part_figure(part, FIGURE_PARTS, size));
    double weight = figure_adds[measure.total]
                        ? size
                        : part_figure(part, FIGURE_MEAN_PART, size) * larger(threads, 1);
    sum->weight += weight;
    sum->lacks_threshold |=
        part->traits[TRAIT_TRUNCATED] && !is_known(part->figures[FIGURE_TRUNCATED_BELOW]);
    add_tree(sum, part, weight);
    for (size_t row = 0; row < part->symbols.count; row++)
        add_row(sum, part, row, size, weight);
    busiest_end_worker(sum->by_time);
    busiest_end_worker(sum->by_count);
}

static void finish_row(const struct sum *sum, const struct sum_row *row, struct profile *whole)
{
    double size = whole->figures[profile_measure(whole).total];
    double per_weight = sum->weight > 0 ? 1 / sum->weight : 0;
    double time = row->values.of[METRIC_TIME] * per_weight * size;
    struct values values = row->values;
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        double *value = &values.of[metric];
        if (metrics[metric].parts == PARTS_SHARE)
            *value = round_ratio(*value * per_weight);
        else if (metrics[metric].parts == PARTS_TIME)
            *value = round_ratio(time);
        else if (metrics[metric].parts == PARTS_RATE)
            *value = time > 0 ? round_ratio(*value / time) : ABSENT;
        else if (metrics[metric].parts == PARTS_MEAN)
            *value = round_ratio(*value / whole->figures[FIGURE_PARTS]);
        else if (metrics[metric].parts == PARTS_ADD)
            *value = round_noise(*value, *value);
    }
    double samples = whole->figures[FIGURE_SAMPLES];
    values.of[METRIC_MAX_TIME] =
        busiest_cost(sum->by_time, row->symbol, or_zero(sum->active_time / samples));
    values.of[METRIC_MAX_PART_EVENTS] = busiest_cost(
        sum->by_count, row->symbol, larger(whole->figures[FIGURE_EVENTS] / samples, 1));
    profile_derive_from_counts(whole, &values);
    profile_add_row(whole, row->symbol, &values);
}

void sum_finish(const struct sum *sum, struct profile *whole)
{
    const struct profile *totals = sum->totals;
    profile_copy_totals(whole, totals);
    if (!sum->unit)
        return;
    double *figures = whole->figures;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        if (figure_adds[figure])
            figures[figure] = round_noise(figures[figure], figures[figure]);
    if (is_known(figures[FIGURE_CPU_TIME]))
        profile_set_events(whole, figures[FIGURE_EVENTS], true);
    if (profile_measure(whole).total == FIGURE_COUNT)
        pool_fail(whole->pool, OVDIFF_ERROR_INPUT,
                  "some parts have wall time alone and others profiled time alone");
    if (is_known(figures[FIGURE_ACTIVITY]))
        figures[FIGURE_ACTIVITY] = round_ratio(100 * sum->active_time / figures[FIGURE_THREADS] /
                                               figures[FIGURE_WALL_TIME]);
    figures[FIGURE_SMALLEST_PART] = sum->smallest;
    figures[FIGURE_MEAN_PART] = round_ratio(sum->size / larger(figures[FIGURE_PARTS], 1));
    figures[FIGURE_SAMPLING_ERROR] = percent(sqrt(sum->variance) / 100, sum->size);
    if (sum->lacks_threshold)
        figures[FIGURE_TRUNCATED_BELOW] = ABSENT;
    VEC_EACH (row, sum->rows)
        finish_row(sum, row, whole);
    call_tree_add_tree(whole->pool, &whole->calls, &totals->calls, NULL, 1, true);
    call_tree_seal(whole->pool, &whole->calls);
}
