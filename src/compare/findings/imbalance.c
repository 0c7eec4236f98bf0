/*
 * Finds work that is spread unevenly over threads, ranks or the parts of a sum, which are all
 * workers here. The others wait for the busiest worker, so a function causes as much waiting as its
 * busiest worker takes beyond the mean, but no more than the workers really waited.
 */
#include "compare/evidence.h"
#include "compare/findings/findings.h"
#include "match/functions/categories.h"

/* Imbalance is a cause if it is this share of a change, and a note if it is this share of a run. */
static const double least_share_of_change = 0.25, least_share_of_run = 0.1;
/* The busiest worker's lead must be this many times the error of sampling or rounding. */
static const double clear_lead = 3;
/* A smaller function cannot hold up a run, even if one of a thousand workers does all of it. */
static const double least_coverage_pct = 0.01;

/* A run's workers. Times are the mean worker's, in seconds if `has_seconds` is set. */
struct team {
    double size, active, elapsed;
    double waiting, in_runtime[FOLD_WAITING];
    double sample_time;
    bool has_seconds;
    bool is_of_parts; /* The input has no threads, but it is a sum. */
};

struct load {
    double workers, mean, busiest, waiting_caused;
};

/* Returns the seconds in which some thread ran. Time in which none did is nobody's waiting. */
static double elapsed_time(const struct run *run)
{
    bool is_measured = profile_has(run->repeats.at[0], METRIC_WALL_TIME) &&
                       !is_known(run_figure(run, FIGURE_PARTS));
    if (is_measured)
        return covered_time(run, METRIC_WALL_TIME);
    return larger(run_figure(run, FIGURE_WALL_TIME),
                  larger(run_figure(run, FIGURE_SPAN), run_figure(run, FIGURE_PROFILED_TIME)));
}

static struct team team_of(const struct run *run)
{
    const struct profile *first = run->repeats.at[0];
    struct team team = {.is_of_parts = !profile_has(first, METRIC_MAX_TIME)};
    team.size = run_figure(run, team.is_of_parts ? FIGURE_PARTS : FIGURE_THREADS);
    if (run_failed(run) || team.size == 1 ||
        (team.is_of_parts && !profile_has(first, METRIC_MAX_PART_EVENTS)))
        return (struct team){0};
    team.active = is_known(team.size) ? run_active_time(run) / team.size : ABSENT;
    if (!is_known(team.active))
        team.active = run_figure(run, FIGURE_PROFILED_TIME);
    team.has_seconds = is_known(team.active);
    team.active = team.has_seconds ? team.active : 1;
    team.elapsed = team.is_of_parts ? team.active * run_figure(run, FIGURE_LARGEST_PART) /
                                          run_figure(run, FIGURE_MEAN_PART)
                                    : larger(elapsed_time(run), team.active);
    team.waiting = team.elapsed - team.active;
    team.sample_time = or_zero(team.active * team.size / run_figure(run, FIGURE_SAMPLES));
    return team;
}

static double mean_time(const struct team *team, struct cell cell)
{
    return team->active * or_zero(cell_value(cell, METRIC_COVERAGE)) / 100;
}

/* Threads that spin in MPI or OpenMP are known to wait. One that sleeps may have another job. */
static bool spins_for(const struct team *team, double seconds)
{
    return larger(team->in_runtime[FOLD_MPI], team->in_runtime[FOLD_OPENMP]) >= seconds / 2;
}

static struct load load_of(const struct team *team, const struct row *row, struct cell cell)
{
    struct load load = {team->size, mean_time(team, cell), cell_value(cell, METRIC_MAX_TIME), 0};
    if (team->is_of_parts) {
        double count = larger(cell_value(cell, METRIC_EVENTS), cell_value(cell, METRIC_SAMPLES));
        load.busiest = load.mean * team->size * cell_value(cell, METRIC_MAX_PART_EVENTS) / count;
    }
    if (!team->is_of_parts && !spins_for(team, load.busiest - load.mean)) {
        /* Code without names mixes the jobs of all threads. */
        if (row->about->is_unresolved)
            return load;
        /* A thread that only reads input is no partner of those that share a function. */
        double threads = cell_value(cell, METRIC_THREADS);
        if (threads > 1 && threads < team->size) {
            load.mean *= team->size / threads;
            load.workers = threads;
        }
    }
    double lead = load.busiest - load.mean;
    double error = larger(sqrt(load.busiest * team->sample_time),
                          2 * run_figure(cell.run, FIGURE_ROW_ROUNDING));
    if (lead > clear_lead * error)
        load.waiting_caused = fmin(lead, team->waiting);
    return load;
}

/* Threads spin in a runtime or yield in the kernel while they wait. */
static bool may_be_waiting(const struct row *row)
{
    return row->about->is_waiting || row->fold != FOLD_NONE ||
           !strcmp(row->about->category, CATEGORY_KERNEL);
}

static void add_waiting(const struct evidence *e, const struct row *row, struct team *teams)
{
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        struct team *team = &teams[cell_run(e, cell)];
        double time = team->active > 0 ? mean_time(team, cell) : 0;
        team->waiting += time;
        team->in_runtime[FOLD_MPI] += !strcmp(row->about->category, CATEGORY_MPI) ? time : 0;
        team->in_runtime[FOLD_OPENMP] += !strcmp(row->about->category, CATEGORY_OPENMP) ? time : 0;
    }
}

/* The function with the largest `size` so far, with its load in the run and in the baseline. */
struct suspect {
    const struct row *row;
    double size;
    struct load load, before;
};

/*
 * Returns how much of the run's change is waiting that a different spread of the function's work
 * has caused or saved. More work, spread as unevenly as before, does not count.
 */
static double change_in_waiting(struct load before, struct load after)
{
    if (before.mean <= 0 || after.mean <= 0)
        return 0;
    return fmin(before.mean, after.mean) *
           (after.waiting_caused / after.mean - before.waiting_caused / before.mean);
}

static bool has_changed(const struct diff *d, size_t run)
{
    return verdict_is_change(d->ranking.outcomes[run].change.verdict);
}

static void consider(const struct diff *d, const struct row *row, const struct team *teams,
                     struct suspect *of_change, struct suspect *of_run)
{
    const struct evidence *e = d->evidence;
    for (struct cell cell = {0}; cell_next(e, row, &cell);) {
        size_t run = cell_run(e, cell), baseline = baseline_of(e, run);
        if (teams[run].active <= 0)
            continue;
        struct load load = load_of(&teams[run], row, cell);
        if (load.waiting_caused > of_run[run].size)
            of_run[run] = (struct suspect){row, load.waiting_caused, load, load};
        if (!has_changed(d, run) || !teams[run].has_seconds || !teams[baseline].has_seconds)
            continue;
        struct load before = load_of(&teams[baseline], row, cell_at(e, row, baseline));
        double size = change_in_waiting(before, load) * (total_delta(e, run) > 0 ? 1 : -1);
        if (size > of_change[run].size)
            of_change[run] = (struct suspect){row, size, load, before};
    }
}

static const char *kind_of_worker(const struct run *run, const struct team *team)
{
    if (team->is_of_parts)
        return "part";
    if (run_figure(run, FIGURE_PROCESSES) != team->size)
        return "thread";
    return team->in_runtime[FOLD_MPI] > 0 ? "rank" : "process";
}

/* Returns the category of the runtime in which most of that waiting was spent, or NULL. */
static const char *place_of_waiting(const struct team *team, double waiting)
{
    if (!spins_for(team, waiting))
        return NULL;
    return team->in_runtime[FOLD_MPI] > team->in_runtime[FOLD_OPENMP] ? CATEGORY_MPI
                                                                      : CATEGORY_OPENMP;
}

/* `uneven` is the run itself, or the baseline whose imbalance the run has mended. */
static void add_finding(struct pool *pool, const struct evidence *e, finding_list *list, size_t run,
                        size_t uneven, const struct team *team, const struct suspect *suspect,
                        double delta)
{
    struct load load = uneven == run ? suspect->load : suspect->before;
    double seconds = team->has_seconds ? 1 : ABSENT;
    double others = fmax(0, (load.mean * load.workers - load.busiest) / (load.workers - 1));
    findings_add(
        pool, list,
        FINDING("imbalance", run, text_value("function", suspect->row->label),
                text_value("source", suspect->row->about->source),
                number_value("delta", round_ratio(delta)),
                text_value("worker", kind_of_worker(&e->plan.runs[uneven], team)),
                number_value("workers", load.workers),
                number_value("times_mean", round_ratio(load.busiest / load.mean)),
                number_value("max_time_s", round_ratio(seconds * load.busiest)),
                number_value("others_time_s",
                             round_ratio(seconds * (is_known(team->size) ? others : load.mean))),
                number_value("waiting_s", round_ratio(seconds * load.waiting_caused)),
                text_value("waiting_in", place_of_waiting(team, load.waiting_caused))));
}

void find_imbalance(struct pool *pool, struct diff *d)
{
    const struct evidence *e = d->evidence;
    struct team *teams = POOL_ARRAY(pool, struct team, e->plan.count);
    struct suspect *of_change = POOL_ARRAY(pool, struct suspect, e->plan.count);
    struct suspect *of_run = POOL_ARRAY(pool, struct suspect, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        teams[run] = team_of(&e->plan.runs[run]);
    VEC_EACH (row, d->functions->rows)
        if ((*row)->share >= least_coverage_pct && may_be_waiting(*row))
            add_waiting(e, *row, teams);
    VEC_EACH (row, d->functions->rows)
        if ((*row)->share >= least_coverage_pct && !may_be_waiting(*row))
            consider(d, *row, teams, of_change, of_run);

    bool is_clock = e->basis.kind == BASIS_WALL_TIME || e->basis.kind == BASIS_PROFILED_TIME;
    bool has_told = false;
    for (size_t run = 0; run < e->plan.count && is_clock; run++) {
        double delta = total_delta(e, run);
        if (!of_change[run].row || of_change[run].size < least_share_of_change * fabs(delta))
            continue;
        size_t uneven = delta > 0 ? run : baseline_of(e, run);
        add_finding(pool, e, &d->causes, run, uneven, &teams[uneven], &of_change[run],
                    copysign(of_change[run].size, delta));
        has_told = true;
    }
    /* Imbalance that explains no change still shows what the best build could gain. */
    size_t best = d->ranking.order.count ? d->ranking.order.at[0] : e->plan.baseline;
    if (!has_told && of_run[best].row &&
        of_run[best].size >= least_share_of_run * teams[best].elapsed)
        add_finding(pool, e, has_changed(d, best) ? &d->notes : &d->causes, best, best,
                    &teams[best], &of_run[best], ABSENT);
}
