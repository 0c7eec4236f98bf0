/*
 * Finds work that is spread unevenly over threads, ranks or the parts of a sum, which are all
 * workers here. The others wait for the busiest worker, so a function causes as much waiting as its
 * busiest worker takes beyond the mean, but no more than the workers really waited.
 */
#include "compare/findings/finders.h"
#include "match/functions/categories.h"

/*
 * Imbalance is reported if it explains a quarter of a run's change. If it explains no run's change,
 * it is reported if it takes a tenth of the best run's time.
 */
static const double least_share_of_change = 0.25, least_share_of_run = 0.1;
/* The busiest worker must exceed the mean by this many times the error of sampling or rounding. */
static const double least_errors = 3;
/*
 * A function with a smaller share is skipped. Even if one of 1,000 workers did all its work, it
 * would delay the run by under 10%.
 */
static const double least_coverage_pct = 0.01;

/* A team is a run's workers. Times are the mean worker's, in seconds if `has_seconds` is set. */
struct team {
    double size, active, elapsed;
    double waiting, in_mpi, in_openmp;
    double sample_time;
    bool has_seconds;
    bool is_of_parts; /* The workers are the parts of a sum, as the input has no times by thread. */
};

/* A load says how one function's work is spread over the threads or ranks of a run. */
struct load {
    double workers, mean, busiest, waiting_caused;
};

/* Returns the seconds in which some thread ran. While none runs, no thread waits for another. */
static double elapsed_time(const struct run *run)
{
    if (profile_has(run->repeats.at[0], METRIC_WALL_TIME) &&
        !is_known(run_figure(run, FIGURE_PARTS)))
        return covered_time(run, METRIC_WALL_TIME);
    return larger(run_figure(run, FIGURE_WALL_TIME),
                  larger(run_figure(run, FIGURE_SPAN), run_figure(run, FIGURE_PROFILED_TIME)));
}

static double mean_time(const struct team *team, struct cell cell)
{
    return team->active * or_zero(cell_value(cell, METRIC_COVERAGE)) / 100;
}

/*
 * Measures a run's workers. `waits` are the rows in which threads wait, such as barriers. A run
 * with only one worker has no imbalance, and its team is left zeroed.
 */
static struct team team_of(struct search s, const row_list *waits)
{
    const struct run *run = s.own;
    const struct profile *first = run->repeats.at[0];
    struct team team = {.is_of_parts = !profile_has(first, METRIC_MAX_TIME)};
    team.size = run_figure(run, team.is_of_parts ? FIGURE_PARTS : FIGURE_THREADS);
    if (run_failed(run) || team.size == 1 ||
        (team.is_of_parts && !profile_has(first, METRIC_MAX_PART_EVENTS)))
        return (struct team){0};
    team.active = run_active_time(run) / team.size;
    if (!is_known(team.active))
        team.active = run_figure(run, FIGURE_PROFILED_TIME);
    team.has_seconds = is_known(team.active);
    team.active = team.has_seconds ? team.active : 1;
    team.elapsed = team.is_of_parts ? team.active * run_figure(run, FIGURE_LARGEST_PART) /
                                          run_figure(run, FIGURE_MEAN_PART)
                                    : larger(elapsed_time(run), team.active);
    team.waiting = team.elapsed - team.active;
    team.sample_time = or_zero(team.active * team.size / run_figure(run, FIGURE_SAMPLES));
    VEC_EACH (row, *waits) {
        double time = mean_time(&team, cell_at(s.e, *row, s.run));
        team.waiting += time;
        team.in_mpi += !strcmp((*row)->about->category, CATEGORY_MPI) ? time : 0;
        team.in_openmp += !strcmp((*row)->about->category, CATEGORY_OPENMP) ? time : 0;
    }
    return team;
}

/*
 * Returns the runtime in which the team spins for at least half of `seconds`, or NULL. A thread
 * that spins in MPI or OpenMP is known to wait, but one that sleeps may have another job.
 */
static const char *spinning_in(const struct team *team, double seconds)
{
    const char *runtime = team->in_mpi > team->in_openmp ? CATEGORY_MPI : CATEGORY_OPENMP;
    return larger(team->in_mpi, team->in_openmp) >= seconds / 2 ? runtime : NULL;
}

static struct load load_of(const struct team *team, const struct row *row, struct cell cell)
{
    struct load load = {team->size, mean_time(team, cell), cell_value(cell, METRIC_MAX_TIME), 0};
    if (team->is_of_parts) {
        double count = larger(cell_value(cell, METRIC_EVENTS), cell_value(cell, METRIC_SAMPLES));
        load.busiest = load.mean * team->size * cell_value(cell, METRIC_MAX_PART_EVENTS) / count;
    } else if (!spinning_in(team, load.busiest - load.mean)) {
        /* Code without names mixes the jobs of all threads, so its spread proves nothing. */
        if (row->about->is_unresolved)
            return load;
        /* Threads that never run the function, such as one that reads input, are not counted. */
        double threads = cell_value(cell, METRIC_THREADS);
        if (threads > 1 && threads < team->size) {
            load.mean *= team->size / threads;
            load.workers = threads;
        }
    }
    double excess = load.busiest - load.mean;
    double error = larger(sqrt(load.busiest * team->sample_time),
                          2 * run_figure(cell.run, FIGURE_ROW_ROUNDING));
    if (excess > least_errors * error)
        load.waiting_caused = fmin(excess, team->waiting);
    return load;
}

/*
 * An imbalance names the function whose uneven work costs most time. `size` is that time, and
 * `load` is how the work is spread in `uneven_run`.
 */
struct imbalance {
    const struct row *row;
    double size;
    size_t uneven_run;
    struct load load;
};

static struct imbalance worst_in_run(struct search s, const struct team *team, const row_list *work)
{
    struct imbalance worst = {0};
    for (size_t i = 0; i < work->count && team->active > 0; i++) {
        struct load load = load_of(team, work->at[i], cell_at(s.e, work->at[i], s.run));
        if (load.waiting_caused > worst.size)
            worst = (struct imbalance){work->at[i], load.waiting_caused, s.run, load};
    }
    return worst;
}

/*
 * Finds the function whose work the slower of a run and its baseline spreads less evenly. More
 * work, spread as unevenly as before, does not count.
 */
static struct imbalance worst_in_change(struct search s, const struct team *teams,
                                        const row_list *work)
{
    bool is_loss = total_delta(s.e, s.run) > 0;
    size_t slower = is_loss ? s.run : s.baseline, faster = is_loss ? s.baseline : s.run;
    struct imbalance worst = {0};
    VEC_EACH (row, *work) {
        struct load slow = load_of(&teams[slower], *row, cell_at(s.e, *row, slower));
        struct load fast = load_of(&teams[faster], *row, cell_at(s.e, *row, faster));
        double mean = fmin(slow.mean, fast.mean);
        double size = mean * (slow.waiting_caused / slow.mean - fast.waiting_caused / fast.mean);
        if (mean > 0 && size > worst.size)
            worst = (struct imbalance){*row, size, slower, slow};
    }
    return worst;
}

static const char *kind_of_worker(const struct run *run, const struct team *team)
{
    if (team->is_of_parts)
        return "part";
    if (run_figure(run, FIGURE_PROCESSES) != team->size)
        return "thread";
    return team->in_mpi > 0 ? "rank" : "process";
}

static void add_imbalance(struct search s, finding_list *list, const struct team *teams,
                          struct imbalance found, double delta)
{
    const struct team *team = &teams[found.uneven_run];
    struct load load = found.load;
    double seconds = team->has_seconds ? 1 : ABSENT, others = load.mean;
    if (is_known(team->size))
        others = fmax(0, (load.mean * load.workers - load.busiest) / (load.workers - 1));
    ADD_FINDING(s, list, "imbalance", text_value("function", found.row->label),
                text_value("source", found.row->about->source),
                number_value("delta", round_ratio(delta)),
                text_value("worker", kind_of_worker(&s.e->plan.runs[found.uneven_run], team)),
                number_value("workers", load.workers),
                number_value("times_mean", round_ratio(load.busiest / load.mean)),
                number_value("max_time_s", round_ratio(seconds * load.busiest)),
                number_value("others_time_s", round_ratio(seconds * others)),
                number_value("waiting_s", round_ratio(seconds * load.waiting_caused)),
                text_value("waiting_in", spinning_in(team, load.waiting_caused)));
}

void find_imbalance(struct search s)
{
    const struct evidence *e = s.e;
    row_list work = {0}, waits = {0};
    VEC_EACH (row, s.d->functions->rows) {
        if ((*row)->share < least_coverage_pct)
            continue;
        /* Threads spin in a runtime, or yield in the kernel, while they wait. */
        bool is_wait =
            (*row)->about->is_waiting || (*row)->fold != FOLD_NONE || row_is_kernel(*row);
        row_list *list = is_wait ? &waits : &work;
        VEC_PUSH(s.pool, *list, *row);
    }
    struct team *teams = POOL_ARRAY(s.pool, struct team, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        teams[run] = team_of(search_run(s, run), &waits);

    bool is_clock = e->basis.kind == BASIS_WALL_TIME || e->basis.kind == BASIS_PROFILED_TIME;
    for (size_t run = 0; run < e->plan.count && is_clock; run++) {
        s = search_run(s, run);
        if (!verdict_is_change(s.change->verdict) || !teams[run].has_seconds ||
            !teams[s.baseline].has_seconds)
            continue;
        struct imbalance worst = worst_in_change(s, teams, &work);
        double delta = total_delta(e, run);
        if (worst.row && worst.size >= least_share_of_change * fabs(delta))
            add_imbalance(s, &s.d->causes, teams, worst, copysign(worst.size, delta));
        s.d->main_terms[run].is_mostly_imbalance = worst.size >= fabs(delta) / 2;
    }
    if (findings_have(&s.d->causes, "imbalance", NO_INDEX))
        return;
    /* Imbalance that explains no change still shows what the best build could gain. */
    s = search_run(s, s.d->ranking.order.at[0]);
    struct imbalance worst = worst_in_run(s, &teams[s.run], &work);
    if (worst.row && worst.size >= least_share_of_run * teams[s.run].elapsed)
        add_imbalance(s, verdict_is_change(s.change->verdict) ? &s.d->notes : &s.d->causes, teams,
                      worst, ABSENT);
}
