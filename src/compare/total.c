#include "compare/evidence.h"

/* Returns the rate of all the listed functions together, over the profiled time. */
static double overall_gflops(const struct profile *profile)
{
    double work = ABSENT, time = profile->figures[FIGURE_PROFILED_TIME];
    for (size_t row = 0; profile_has(profile, METRIC_GFLOPS) && row < profile->symbols.count; row++)
        work = add_known(work, profile_value(profile, row, METRIC_GFLOPS) *
                                   profile_value(profile, row, METRIC_TIME));
    return time > 0 ? round_places(work / time, 2) : ABSENT;
}

static double listed_pct(const struct profile *profile)
{
    return round_places(profile_sum(profile, METRIC_COVERAGE), 2);
}

/* Makes a total with no error of its own, from one value for each repeat. It keeps the values. */
static struct total total_of_values(struct pool *pool, const struct run *run, const double *values)
{
    double *sorted = POOL_ARRAY(pool, double, run->repeats.count);
    size_t count = 0;
    for (size_t i = 0; i < run->repeats.count; i++)
        if (is_known(values[i]))
            sorted[count++] = values[i];
    double middle = median(sorted, count);
    struct sample repeats = {sorted, count},
                  typical = sample_without_outlier(repeats, LEAST_OUTLIER_GAP * middle);
    double dropped = sorted[typical.values == sorted ? count - 1 : 0];
    return (struct total){.run = run,
                          .value = middle,
                          .lowest = sorted[0],
                          .highest = sorted[count - 1],
                          .repeats = repeats,
                          .typical = typical,
                          .by_repeat = {values, run->repeats.count},
                          .outlier = typical.count < count ? dropped : ABSENT,
                          .parts = 1};
}

static struct total total_of_figure(struct pool *pool, const struct run *run, enum figure figure)
{
    double *values = POOL_ARRAY(pool, double, run->repeats.count);
    for (size_t i = 0; i < run->repeats.count; i++)
        values[i] = run->repeats.at[i]->figures[figure];
    struct total total = total_of_values(pool, run, values);
    double samples = run_figure(run, FIGURE_SAMPLES);
    if (figure == FIGURE_SPAN) /* It misses the gaps before the first sample and after the last. */
        total.rounding = samples > 0 ? round_ratio(2 * total.value / samples) : 0;
    else
        total.rounding = or_zero(run_figure(
            run, figure == FIGURE_WALL_TIME ? FIGURE_WALL_ROUNDING : FIGURE_PROFILED_ROUNDING));
    return total;
}

/*
 * Returns the factor by which the total would grow had no sample been lost, or NaN if that is
 * unknown.
 */
static double loss_factor(const struct profile *profile)
{
    double lost = profile->figures[FIGURE_LOST_SAMPLES], samples = profile->figures[FIGURE_SAMPLES];
    if (!is_known(samples))
        samples = pow(100 / profile->figures[FIGURE_SAMPLING_ERROR], 2);
    if (profile->traits[TRAIT_UNDERCOUNTED])
        return ABSENT;
    if (or_zero(lost) <= 0)
        return 1;
    return samples > 0 ? 1 + lost / samples : ABSENT;
}

static const struct total *kept(struct pool *pool, struct total total)
{
    struct total *copy = POOL_NEW(pool, struct total);
    *copy = total;
    return copy;
}

static void add_doubts(struct pool *pool, const struct run *run, const struct basis *basis,
                       struct total *total)
{
    double *completed = POOL_ARRAY(pool, double, run->repeats.count);
    size_t count = 0;
    bool any_lost = false;
    VEC_EACH (profile, run->repeats) {
        double factor = loss_factor(*profile);
        total->is_lower_bound |= !is_known(factor);
        any_lost |= factor > 1;
        completed[count++] = (*profile)->figures[basis->total] * larger(factor, 1);
    }
    if (any_lost) {
        struct total with_lost = total_of_values(pool, run, completed);
        with_lost.sampling_error =
            total->sampling_error * larger(1, with_lost.value / total->value);
        total->with_lost = kept(pool, with_lost);
    }
    if (basis->heeds_spans && is_known(run_figure(run, FIGURE_SPAN)))
        total->span = kept(pool, total_of_figure(pool, run, FIGURE_SPAN));
    if (basis->kind == BASIS_EVENTS)
        total->parts = larger(1, run_figure(run, FIGURE_PARTS));
}

struct total total_of(struct pool *pool, const struct run *run, const struct basis *basis)
{
    bool failed = run_failed(run);
    double whole = failed ? ABSENT : 100;
    struct total total = {.run = run,
                          .value = whole,
                          .lowest = whole,
                          .highest = whole,
                          .outlier = ABSENT,
                          .parts = 1};
    if (!failed && basis->kind != BASIS_SHARE) {
        total = total_of_figure(pool, run, basis->total);
        total.row_rounding = or_zero(run_figure(run, FIGURE_ROW_ROUNDING));
        total.row_error = or_zero(run_figure(run, FIGURE_SAMPLING_ERROR)) / 100 * total.value;
        total.scatter = (struct scatter){or_zero(run_figure(run, FIGURE_SERIES_NOISE)) / 100,
                                         or_zero(run_figure(run, FIGURE_SERIES_FREEDOM))};
        if (basis->kind != BASIS_WALL_TIME) {
            total.sampling_error = total.row_error;
            add_doubts(pool, run, basis, &total);
        }
    }
    double mean_part = run_figure(run, FIGURE_MEAN_PART);
    total.gflops = failed ? ABSENT : run_median(run, overall_gflops);
    total.skipped_work = run_has_remark(run, "skipped_work");
    total.listed_pct = run_median(run, listed_pct);
    total.imbalance_pct =
        round_places(fabs(percent(run_figure(run, FIGURE_LARGEST_PART) - mean_part, mean_part)), 2);
    return total;
}

index_pairs shared_rounds(struct pool *pool, const struct run *before, const struct run *after)
{
    struct map unpaired = {0};
    for (size_t i = 0; i < before->repeats.count; i++)
        if (before->repeats.at[i]->facts[FACT_ROUND])
            map_insert(pool, &unpaired, key_string(before->repeats.at[i]->facts[FACT_ROUND]), i);
    index_pairs pairs = {0};
    for (uint32_t i = 0; unpaired.count && i < after->repeats.count; i++) {
        const char *round = after->repeats.at[i]->facts[FACT_ROUND];
        uint32_t *partner = round ? map_insert(pool, &unpaired, key_string(round), NO_INDEX) : NULL;
        if (partner && *partner != NO_INDEX) {
            VEC_PUSH(pool, pairs, (struct index_pair){*partner, i});
            /* A round that was given twice is still one measurement. */
            *partner = NO_INDEX;
        }
    }
    map_clear(pool, &unpaired);
    return pairs;
}
