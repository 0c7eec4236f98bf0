#include "compare/evidence.h"

const char *const basis_names[] = {
    [BASIS_WALL_TIME] = "wall_time",
    [BASIS_PROFILED_TIME] = "profiled_time",
    [BASIS_EVENTS] = "events",
    [BASIS_SHARE] = "share",
};

/* These are the runs that did not fail, with the baseline first. */
typedef VEC(const struct run *) working_runs;

static working_runs list_working_runs(struct pool *pool, const struct plan *plan)
{
    working_runs runs = {0};
    VEC_PUSH(pool, runs, &plan->runs[plan->baseline]);
    for (size_t run = 0; run < plan->count; run++)
        if (!plan->entries[run].failed && run != plan->baseline)
            VEC_PUSH(pool, runs, &plan->runs[run]);
    return runs;
}

/* Returns the name of the first run that has the figure in none of its repeats, or NULL. */
static const char *first_without(const working_runs *runs, enum figure figure)
{
    for (size_t i = 0; i < runs->count; i++)
        if (!is_known(run_figure(runs->at[i], figure)))
            return runs->at[i]->name;
    return NULL;
}

static bool units_agree(struct pool *pool, const working_runs *runs)
{
    const char *unit = profile_unit(pool, runs->at[0]->repeats.at[0]);
    for (size_t i = 1; i < runs->count; i++)
        if (strcmp(unit, profile_unit(pool, runs->at[i]->repeats.at[0])) != 0)
            return false;
    return true;
}

/* Tells whether the rows' own times are parts of the time on the clock, not sums over threads. */
static bool rows_are_in_clock_time(const working_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = runs->at[i];
        const struct profile *profile = run->repeats.at[0];
        enum figure own = profile_measure(profile).total;
        bool fits = !profile->facts[FACT_MEASURE] ||
                    run_figure(run, FIGURE_PROFILED_TIME) <= run_figure(run, FIGURE_WALL_TIME);
        if (own != FIGURE_WALL_TIME && !(own == FIGURE_PROFILED_TIME && fits))
            return false;
    }
    return true;
}

static struct basis by_total(enum basis_kind kind, struct measure measure, const char *words)
{
    const char *unit = metrics[measure.cost].unit == UNIT_SECONDS ? "s" : words;
    return (struct basis){.kind = kind,
                          .total = measure.total,
                          .cost = measure.cost,
                          .unit = kind == BASIS_SHARE ? "%" : unit,
                          .measure = words};
}

static struct basis by_share(void)
{
    return by_total(BASIS_SHARE, (struct measure){FIGURE_COUNT, METRIC_COVERAGE}, "share");
}

static struct basis by_own_total(struct pool *pool, const working_runs *runs)
{
    const struct profile *first = runs->at[0]->repeats.at[0];
    struct measure own = profile_measure(first);
    if (!units_agree(pool, runs) || own.total == FIGURE_COUNT || first_without(runs, own.total))
        return by_share();
    if (own.total == FIGURE_PROFILED_TIME)
        return by_total(BASIS_PROFILED_TIME, own,
                        first->facts[FACT_MEASURE] ? first->facts[FACT_MEASURE] : "profiled time");
    return by_total(BASIS_EVENTS, own,
                    own.total == FIGURE_CPU_TIME ? "CPU time" : profile_unit(pool, first));
}

/* perf cannot see into a setuid program, so the CPU time of a run that has one means nothing. */
static bool any_lacks_a_program(const working_runs *runs)
{
    VEC_EACH (run, *runs)
        if (run_has_remark(*run, "setuid"))
            return true;
    return false;
}

static struct basis choose_total(struct pool *pool, const working_runs *runs, enum rank_by rank_by)
{
    const char *untimed = first_without(runs, FIGURE_WALL_TIME);
    bool lacks_a_program = any_lacks_a_program(runs);
    if (lacks_a_program && untimed && rank_by != RANK_BY_WALL)
        return by_share();
    if ((rank_by != RANK_BY_CPU || lacks_a_program) && !untimed)
        return by_total(BASIS_WALL_TIME,
                        (struct measure){FIGURE_WALL_TIME, rows_are_in_clock_time(runs)
                                                               ? METRIC_TIME
                                                               : METRIC_WALL_TIME},
                        "wall time");
    if (rank_by == RANK_BY_WALL && !first_without(runs, FIGURE_SPAN))
        return by_total(BASIS_WALL_TIME, (struct measure){FIGURE_SPAN, METRIC_WALL_TIME},
                        "sampled span");
    if (rank_by == RANK_BY_WALL)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--rank-by wall: %s has no wall time", untimed);
    for (size_t i = 0; rank_by == RANK_BY_CPU && i < runs->count; i++)
        if (profile_measure(runs->at[i]->repeats.at[0]).total == FIGURE_WALL_TIME)
            pool_fail(pool, OVDIFF_ERROR_OPTION, "--rank-by cpu: %s has a wall time alone",
                      runs->at[i]->name);
    struct basis basis = by_own_total(pool, runs);
    basis.heeds_spans = rank_by == RANK_BY_DEFAULT;
    return basis;
}

struct basis basis_choose(struct pool *pool, const struct plan *plan, enum rank_by rank_by)
{
    working_runs runs = list_working_runs(pool, plan);
    struct basis basis = choose_total(pool, &runs, rank_by);
    for (size_t run = 0; run < plan->count; run++)
        VEC_EACH (profile, plan->runs[run].repeats)
            for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
                basis.has_metric[metric] |= profile_has(*profile, metric);
    basis.has_metric[METRIC_WALL_TIME] |=
        basis.cost == METRIC_WALL_TIME && basis.has_metric[METRIC_COVERAGE];
    bool all_have_maxima = true;
    VEC_EACH (run, runs) {
        basis.threads_slept |= run_has_trait(*run, TRAIT_THREADS_SLEPT);
        VEC_EACH (profile, (*run)->repeats)
            all_have_maxima &= profile_has(*profile, METRIC_MAX_TIME) || !(*profile)->symbols.count;
    }
    if (basis.threads_slept && all_have_maxima && plan->count > 1 && basis.cost == METRIC_TIME)
        basis.cost = METRIC_MAX_TIME;
    basis.costs_add_up = basis.cost != METRIC_MAX_TIME;
    return basis;
}
