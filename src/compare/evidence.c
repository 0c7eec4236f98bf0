/* Chooses the basis of a comparison, and works out each run's total on that basis. */
#include "compare/evidence.h"

#include "base/text.h"

const char *const basis_names[] = {
    [BASIS_WALL_TIME] = "wall_time",
    [BASIS_PROFILED_TIME] = "profiled_time",
    [BASIS_EVENTS] = "events",
    [BASIS_SHARE] = "share",
};

/* A survey lists what the runs that did not fail have or lack, which limits the basis. */
struct survey {
    const struct profile *baseline;
    const char *untimed;    /* `untimed` names the first run that has no wall time. */
    const char *only_timed; /* `only_timed` names the first run with only a wall time. */
    bool lacks_span, lacks_common_total, lacks_slowest_threads;
    /*
     * perf misses the work of a setuid program, so a total that is counted from samples cannot
     * rank.
     */
    bool has_setuid;
    /*
     * The rows' times or counts cannot be read as parts of the wall time, as when they are summed
     * over threads.
     */
    bool exceeds_clock;
    bool threads_slept;
};

static void survey_run(struct pool *pool, struct survey *survey, const struct run *run)
{
    const struct profile *first = run->repeats.at[0];
    enum figure own = profile_measure(first).total,
                common = profile_measure(survey->baseline).total;
    double wall_time = run_figure(run, FIGURE_WALL_TIME);
    if (!survey->untimed && !is_known(wall_time))
        survey->untimed = run->name;
    if (!survey->only_timed && own == FIGURE_WALL_TIME)
        survey->only_timed = run->name;
    bool fits = !first->facts[FACT_MEASURE] || run_figure(run, FIGURE_PROFILED_TIME) <= wall_time;
    survey->exceeds_clock |= own != FIGURE_WALL_TIME && !(own == FIGURE_PROFILED_TIME && fits);
    survey->lacks_span |= !is_known(run_figure(run, FIGURE_SPAN));
    survey->lacks_common_total |=
        common == FIGURE_COUNT || !is_known(run_figure(run, common)) ||
        strcmp(profile_unit(pool, first), profile_unit(pool, survey->baseline)) != 0;
    survey->has_setuid |= run_has_remark(run, "setuid");
    survey->threads_slept |= run_has_trait(run, TRAIT_THREADS_SLEPT);
    VEC_EACH (profile, run->repeats)
        survey->lacks_slowest_threads |=
            (*profile)->symbols.count && !profile_has(*profile, METRIC_MAX_TIME);
}

static struct basis basis_of(enum basis_kind kind, enum figure total, enum metric cost,
                             const char *measure)
{
    const char *unit = metrics[cost].unit == UNIT_SECONDS ? "s" : measure;
    return (struct basis){kind, total, cost, kind == BASIS_SHARE ? "%" : unit, .measure = measure};
}

static struct basis choose_total(struct pool *pool, const struct survey *survey,
                                 enum rank_by rank_by)
{
    if (!survey->untimed && (rank_by != RANK_BY_CPU || survey->has_setuid))
        return basis_of(BASIS_WALL_TIME, FIGURE_WALL_TIME,
                        survey->exceeds_clock ? METRIC_WALL_TIME : METRIC_TIME, "wall time");
    if (rank_by == RANK_BY_WALL && survey->lacks_span)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--rank-by wall: %s has no wall time",
                  survey->untimed);
    if (rank_by == RANK_BY_WALL)
        return basis_of(BASIS_WALL_TIME, FIGURE_SPAN, METRIC_WALL_TIME, "sampled span");
    if (rank_by == RANK_BY_CPU && survey->only_timed && !survey->has_setuid)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--rank-by cpu: %s has a wall time alone",
                  survey->only_timed);
    if (survey->has_setuid || survey->lacks_common_total)
        return basis_of(BASIS_SHARE, FIGURE_COUNT, METRIC_COVERAGE, "share");
    struct measure own = profile_measure(survey->baseline);
    const char *name = survey->baseline->facts[FACT_MEASURE];
    if (own.total == FIGURE_PROFILED_TIME)
        return basis_of(BASIS_PROFILED_TIME, own.total, own.cost, name ? name : "profiled time");
    return basis_of(BASIS_EVENTS, own.total, own.cost,
                    own.total == FIGURE_CPU_TIME ? "CPU time"
                                                 : profile_unit(pool, survey->baseline));
}

static struct basis choose_basis(struct pool *pool, const struct plan *plan, enum rank_by rank_by)
{
    struct survey survey = {.baseline = plan->runs[plan->baseline].repeats.at[0]};
    survey_run(pool, &survey, &plan->runs[plan->baseline]);
    for (size_t run = 0; run < plan->count; run++)
        if (!plan->entries[run].failed)
            survey_run(pool, &survey, &plan->runs[run]);
    struct basis basis = choose_total(pool, &survey, rank_by);
    for (size_t run = 0; run < plan->count; run++)
        VEC_EACH (profile, plan->runs[run].repeats)
            for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
                basis.has_metric[metric] |= profile_has(*profile, metric);
    basis.has_metric[METRIC_WALL_TIME] |=
        basis.cost == METRIC_WALL_TIME && basis.has_metric[METRIC_COVERAGE];
    if (survey.threads_slept && !survey.lacks_slowest_threads && plan->count > 1 &&
        basis.cost == METRIC_TIME)
        basis.cost = METRIC_MAX_TIME;
    basis.costs_add_up = basis.cost != METRIC_MAX_TIME;
    basis.threads_slept = survey.threads_slept;
    basis.checks_spans = rank_by == RANK_BY_DEFAULT;
    return basis;
}

/* Returns a copy of the profile that divides `wall_time` among the rows by their shares. */
static struct profile *apportioned(struct pool *pool, const struct profile *profile,
                                   double wall_time)
{
    /* Wall time beyond the sampled time was spent off the CPU, unless samples are missing. */
    struct measure own = profile_measure(profile);
    if (own.cost == METRIC_TIME && or_zero(profile->figures[FIGURE_LOST_SAMPLES]) == 0 &&
        !profile->traits[TRAIT_UNDERCOUNTED])
        wall_time = fmin(wall_time, profile->figures[own.total]);
    double *times = POOL_ARRAY(pool, double, profile->symbols.count);
    for (size_t row = 0; row < profile->symbols.count; row++)
        times[row] =
            round_places(wall_time * profile_value(profile, row, METRIC_COVERAGE) / 100, 9);
    struct profile *view = profile_with_metric(pool, profile, METRIC_WALL_TIME, times);
    view->traits[TRAIT_WALL_APPORTIONED] = true;
    return view;
}

/* Copies the runs, and estimates a wall time for the rows of each profile that measured none. */
static const struct run *with_wall_times(struct pool *pool, const struct run *runs, size_t count,
                                         enum figure clock)
{
    struct run *copies = POOL_ARRAY(pool, struct run, count);
    for (size_t run = 0; run < count; run++) {
        double usual = run_figure(&runs[run], clock);
        copies[run] = runs[run];
        memset(&copies[run].repeats, 0, sizeof copies[run].repeats);
        VEC_EACH (repeat, runs[run].repeats) {
            struct profile *profile = *repeat;
            double own = profile->figures[clock];
            if (profile_has(profile, METRIC_COVERAGE) && !profile_has(profile, METRIC_WALL_TIME))
                profile = apportioned(pool, profile, is_known(own) ? own : usual);
            VEC_PUSH(pool, copies[run].repeats, profile);
        }
    }
    return copies;
}

static double covered_wall_time(const struct profile *profile)
{
    double listed =
        profile->traits[TRAIT_TRUNCATED] ? profile_sum(profile, METRIC_COVERAGE) / 100 : 1;
    return listed > 0 ? profile_sum(profile, METRIC_WALL_TIME) / listed : ABSENT;
}

double covered_time(const struct run *run, enum metric cost)
{
    return cost == METRIC_WALL_TIME ? run_median(run, covered_wall_time)
                                    : run_figure(run, FIGURE_PROFILED_TIME);
}

/* Returns the GFLOP/s of a whole profile, from the rate and the time of each function. */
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

/* `values` has one value for each repeat of the run, and must live as long as the total. */
static struct total total_of_values(struct pool *pool, const struct run *run, const double *values)
{
    struct sample by_repeat = {values, run->repeats.count}, sorted = sample_sorted(pool, by_repeat);
    double middle = sorted_median(sorted), lowest = sorted.values[0],
           highest = sorted.values[sorted.count - 1];
    struct sample typical = sample_without_outlier(sorted, LEAST_OUTLIER_GAP * middle);
    double dropped = typical.values == sorted.values ? highest : lowest;
    return (struct total){.run = run,
                          .value = middle,
                          .lowest = lowest,
                          .highest = highest,
                          .by_repeat = by_repeat,
                          .repeats = sorted,
                          .typical = typical,
                          .outlier = typical.count < sorted.count ? dropped : ABSENT,
                          .parts = 1};
}

static struct total total_of_figure(struct pool *pool, const struct run *run, enum figure figure)
{
    double *values = POOL_ARRAY(pool, double, run->repeats.count);
    for (size_t i = 0; i < run->repeats.count; i++)
        values[i] = run->repeats.at[i]->figures[figure];
    struct total total = total_of_values(pool, run, values);
    double samples = run_figure(run, FIGURE_SAMPLES);
    /* The time from the first sample to the last misses up to one sampling period at each end. */
    if (figure == FIGURE_SPAN)
        total.rounding = samples > 0 ? round_ratio(2 * total.value / samples) : 0;
    else
        total.rounding = or_zero(run_figure(
            run, figure == FIGURE_WALL_TIME ? FIGURE_WALL_ROUNDING : FIGURE_PROFILED_ROUNDING));
    return total;
}

/* Returns how many times larger the total would be with its lost samples, or NaN if unknown. */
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

/* Notes what can make a total wrong if it was counted from samples, and not read from a clock. */
static void add_sampling_doubts(struct pool *pool, const struct basis *basis, struct total *total)
{
    const struct run *run = total->run;
    double *completed = POOL_ARRAY(pool, double, run->repeats.count);
    bool any_lost = false;
    for (size_t i = 0; i < run->repeats.count; i++) {
        double factor = loss_factor(run->repeats.at[i]);
        total->is_lower_bound |= !is_known(factor);
        any_lost |= factor > 1;
        completed[i] = total->by_repeat.values[i] * larger(factor, 1);
    }
    total->sampling_error = total->row_error;
    if (any_lost) {
        struct total *with_lost = POOL_NEW(pool, struct total);
        *with_lost = total_of_values(pool, run, completed);
        with_lost->sampling_error = total->row_error * larger(1, with_lost->value / total->value);
        with_lost->scatter = total->scatter;
        total->with_lost = with_lost;
    }
    if (basis->checks_spans && is_known(run_figure(run, FIGURE_SPAN))) {
        total->span = POOL_NEW(pool, struct total);
        *total->span = total_of_figure(pool, run, FIGURE_SPAN);
    }
    if (basis->kind == BASIS_EVENTS)
        total->parts = larger(1, run_figure(run, FIGURE_PARTS));
}

static struct total total_of(struct pool *pool, const struct evidence *e, const struct run *run)
{
    bool failed = run_failed(run);
    double whole = failed ? ABSENT : 100, mean_part = run_figure(run, FIGURE_MEAN_PART);
    struct total total = {run, whole, whole, whole, .outlier = ABSENT, .parts = 1};
    if (!failed && is_ranked(e)) {
        total = total_of_figure(pool, run, e->basis.total);
        total.row_rounding = or_zero(run_figure(run, FIGURE_ROW_ROUNDING));
        total.row_error = or_zero(run_figure(run, FIGURE_SAMPLING_ERROR)) / 100 * total.value;
        total.scatter = (struct scatter){or_zero(run_figure(run, FIGURE_SERIES_NOISE)) / 100,
                                         or_zero(run_figure(run, FIGURE_SERIES_FREEDOM))};
        if (e->basis.kind != BASIS_WALL_TIME)
            add_sampling_doubts(pool, &e->basis, &total);
    }
    total.gflops = failed ? ABSENT : run_median(run, overall_gflops);
    total.skipped_work = run_has_remark(run, "skipped_work");
    total.listed_pct = run_median(run, listed_pct);
    total.imbalance_pct =
        round_places(fabs(percent(run_figure(run, FIGURE_LARGEST_PART) - mean_part, mean_part)), 2);
    return total;
}

bool total_lost_many(const struct total *total)
{
    const struct total *full = total->with_lost;
    return total->is_lower_bound || (full && percent(full->value - total->value, full->value) >= 5);
}

index_pairs shared_rounds(struct pool *pool, const struct run *before, const struct run *after)
{
    struct map repeats = {0}, paired = {0};
    for (size_t i = 0; i < before->repeats.count; i++)
        if (before->repeats.at[i]->facts[FACT_ROUND])
            map_insert(pool, &repeats, key_string(before->repeats.at[i]->facts[FACT_ROUND]), i);
    index_pairs pairs = {0};
    for (uint32_t i = 0; i < after->repeats.count; i++) {
        uint32_t partner = map_get(&repeats, key_string(after->repeats.at[i]->facts[FACT_ROUND]));
        /*
         * If `after` has the same round twice, that is still one measurement, and makes one pair.
         */
        if (partner != NO_INDEX && map_add(pool, &paired, key_number(partner)))
            VEC_PUSH(pool, pairs, (struct index_pair){partner, i});
    }
    return pairs;
}

static int largest_first(const void *first, const void *second)
{
    const struct unnamed *a = first, *b = second;
    int order = ORDER(b->share_pct, a->share_pct);
    return order ? order : text_order(a->module->name, b->module->name);
}

static unnamed_list find_unnamed(struct pool *pool, const struct evidence *e, const struct run *run)
{
    unnamed_list list = {0};
    struct map by_module = {0};
    double profiles = 0;
    VEC_EACH (profile, run->repeats)
        profiles += (*profile)->symbols.count > 0;
    VEC_EACH (profile, run->repeats) {
        for (size_t row = 0; row < (*profile)->symbols.count; row++) {
            const struct function *function = function_of(e, (*profile)->symbols.at[row]);
            if (!function->is_unresolved)
                continue;
            uint32_t at =
                *map_insert(pool, &by_module, key_number((uintptr_t)function->module), list.count);
            if (at >= list.count)
                VEC_PUSH(pool, list, (struct unnamed){.module = function->module});
            list.at[at].cost += or_zero(profile_value(*profile, row, e->basis.cost)) / profiles;
            list.at[at].share_pct +=
                or_zero(profile_value(*profile, row, METRIC_COVERAGE)) / profiles;
        }
    }
    map_clear(pool, &by_module);
    VEC_SORT(list, largest_first);
    return list;
}

double unnamed_cost(const unnamed_list *list, const struct module *module)
{
    double cost = 0;
    VEC_EACH (unnamed, *list)
        if (!module || unnamed->module == module || unnamed->module->kind == MODULE_NONE ||
            unnamed->module->kind == MODULE_OTHER)
            cost += unnamed->cost;
    return cost;
}

struct evidence *evidence_regroup(struct pool *pool, const struct evidence *e, struct plan plan)
{
    struct total *totals = POOL_ARRAY(pool, struct total, plan.count);
    unnamed_list *unnamed = POOL_ARRAY(pool, unnamed_list, plan.count);
    double shortest = INFINITY, coarsest = 0;
    for (size_t run = 0; run < plan.count; run++) {
        totals[run] = total_of(pool, e, &plan.runs[run]);
        unnamed[run] = find_unnamed(pool, e, &plan.runs[run]);
        if (totals[run].value > 0)
            shortest = fmin(shortest, totals[run].value);
        coarsest = fmax(coarsest, totals[run].row_rounding);
    }
    struct run_set set = runs_to_match(e->symbols, &plan);
    struct evidence *regrouped = POOL_NEW(pool, struct evidence);
    *regrouped = *e;
    regrouped->plan = plan;
    regrouped->failed_baseline = NULL;
    regrouped->totals = totals;
    regrouped->unnamed = unnamed;
    regrouped->sources = source_files_load(pool, &set);
    regrouped->decimals =
        coarsest > 0.001 || shortest >= 2 ? 2 : (int)fmin(9, 3 - floor(log10(shortest * 5)));
    return regrouped;
}

const struct evidence *evidence_gather(struct pool *pool, const struct symbols *symbols,
                                       struct plan plan, const ovdiff_options *options)
{
    struct basis basis = choose_basis(pool, &plan, options->rank_by);
    if (basis.cost == METRIC_WALL_TIME)
        plan.runs = with_wall_times(pool, plan.runs, plan.count, basis.total);
    struct run_set set = runs_to_match(symbols, &plan);
    struct evidence matched = {.symbols = symbols,
                               .basis = basis,
                               .wants_paths = options->keeps_paths,
                               .threshold_pct = options->threshold,
                               .functions = functions_match(pool, &set, options)};
    struct evidence *e = evidence_regroup(pool, &matched, plan);
    if (plan.failed_baseline != NO_INDEX)
        e->failed_baseline = &plan.runs[plan.failed_baseline];
    return e;
}
