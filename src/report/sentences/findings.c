/* Notes on what the totals and the means hide. */
#include "base/text.h"
#include "report/sentences/story.h"
#include "report/wording.h"

/* A recording does not tell sleep from waiting for a core, but repeats would. */
static void note_time_off_cpu(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    const struct remainder *outside = &d->functions->remainders.at[0];
    string_list runs = {0};
    VEC_EACH (run, d->ranking.order) {
        const struct judgement *change = &d->ranking.outcomes[*run].change;
        if ((change->verdict == VERDICT_FASTER || change->verdict == VERDICT_SLOWER) &&
            !change->by_rank_test && outside->deltas[*run] / change->delta > 0.5)
            VEC_PUSH(notes->pool, runs, e->plan.runs[*run].name);
    }
    if (runs.count)
        NOTE(notes,
             "Most of the change in %s is time %s. That may be sleep, input and output, or other "
             "work on the machine: repeats on a quiet one would tell.",
             text_list(notes->pool, &runs, 3), outside->name);
}

/* Something about a run that is no part of its build. */
struct setting {
    const char *what;
    enum fact fact;
    enum figure figure; /* where it is no fact */
};

static const char *setting_of(struct pool *pool, const struct run *run,
                              const struct setting *setting)
{
    if (setting->fact != FACT_COUNT)
        return run_fact(run, setting->fact);
    double value = run_figure(run, setting->figure);
    return is_known(value) ? pool_printf(pool, "%.0f", value) : NULL;
}

/* "1 for old, but 8 for new", or NULL where all runs are like their baselines. */
static const char *describe_difference(struct pool *pool, const struct evidence *e,
                                       const struct setting *setting)
{
    const char *base = NULL, *base_name = NULL;
    string_list others = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct run *baseline = &e->plan.runs[baseline_of(e, run)];
        const char *own =
            is_compared(e, run) ? setting_of(pool, &e->plan.runs[run], setting) : NULL;
        const char *before = own ? setting_of(pool, baseline, setting) : NULL;
        if (!before || !strcmp(own, before) || (base && strcmp(base, before) != 0))
            continue;
        base = before;
        base_name = baseline_title(e, run);
        VEC_PUSH(pool, others, pool_printf(pool, "%s for %s", own, e->plan.runs[run].name));
    }
    return base ? pool_printf(pool, "%s for %s, but %s", base, base_name,
                              text_list(pool, &others, 3))
                : NULL;
}

static void note_different_settings(struct notes *notes, const struct evidence *e)
{
    static const struct setting settings[] = {
        {"machine", FACT_HOST, FIGURE_COUNT},
        {"machine's processor", FACT_PROCESSOR, FIGURE_COUNT},
        {"number of processes", FACT_COUNT, FIGURE_PROCESSES},
        {"number of threads", FACT_COUNT, FIGURE_THREADS},
    };
    const char *previous = NULL;
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *difference = describe_difference(notes->pool, e, &settings[i]);
        /* With a thread to each process, the threads add nothing. */
        if (difference && text_order(difference, previous) != 0)
            NOTE(notes, "The runs differ in the %s, not only in the build: %s.", settings[i].what,
                 difference);
        previous = difference;
    }
}

void note_findings(struct notes *notes, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    if (e->basis.cost == METRIC_WALL_TIME)
        note_time_off_cpu(notes, d);
    note_different_settings(notes, e);
}
