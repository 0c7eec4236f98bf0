#include "report/page/ranking.h"

static struct dot dot_of(const comparison *c, size_t run)
{
    const struct evidence *e = c->diff.evidence;
    const struct judgement *change = &c->diff.ranking.outcomes[run].change;
    struct dot dot = {change->verdict, ABSENT, {ABSENT, ABSENT}, {ABSENT, ABSENT}};
    if (change->verdict == VERDICT_BASELINE && !is_reference(e, run))
        dot.change = 0;
    if (!is_compared(e, run))
        return dot;
    dot.change = change->delta_pct;
    dot.interval = change->interval_pct;
    if (!is_known(dot.interval.low) && change->tie_band_pct > 0)
        dot.tie = (struct interval){fmax(-100, -change->tie_band_pct), change->tie_band_pct};
    return dot;
}

struct dot_plot dot_plot_make(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    const double margin = 1.2;
    struct dot_plot plot = {.axis = {.low = -0.5, .high = 0.5}};
    if (c->overview.table || !is_ranked(e) || e->plan.count == 1)
        return plot;
    double narrowest_tie = ABSENT;
    bool has_intervals = false;
    id_list runs = ranking_runs(pool, c);
    VEC_EACH (run, runs) {
        struct dot dot = dot_of(c, *run);
        const double values[] = {dot.change, dot.interval.low, dot.interval.high,
                                 margin * dot.tie.low, margin * dot.tie.high};
        for (size_t i = 0; i < COUNT_OF(values); i++)
            axis_include(&plot.axis, values[i]);
        narrowest_tie = fmin(narrowest_tie, dot.tie.high);
        has_intervals |= is_known(dot.interval.low);
        VEC_PUSH(pool, plot.dots, dot);
    }
    /* The baseline has the narrowest band of the others, so that the shading has no hole. */
    VEC_EACH (dot, plot.dots)
        if (dot->verdict == VERDICT_BASELINE && plan_has_one_baseline(&e->plan))
            dot->tie = (struct interval){-narrowest_tie, narrowest_tie};
    plot.axis.low = fmax(plot.axis.low, -100);
    plot.ticks = axis_ticks(pool, plot.axis);
    plot.caption = pool_printf(
        pool, "Left is faster.%s%s",
        has_intervals ? " A bar is the 95% interval of the change." : "",
        is_known(narrowest_tie) ? " In the shaded band a change is too close to call." : "");
    return plot;
}

const char *column_meaning(const char *title)
{
    static const char *const meanings[][2] = {
        {"Wall time", "The time on the clock from start to end. With repeats, it is their median."},
        {"Profiled time", "The time that the profiler saw the program's functions run."},
        {"Profiled", "The time that the profiler saw the program's functions run."},
        {"CPU time", "The time that all threads spent on a processor, added up."},
        {"Range", "The lowest and the highest of the repeats."},
        {"Change", "The difference from the baseline, in percent of the baseline."},
        {"95% interval", "The true figure lies in this range, with 95% confidence."},
        {"Verdict", "A tie is too close to call. Unclear means that the measurements cannot tell."},
        {"GFLOP/s", "Billions of floating-point operations a second."},
        {"Compiled with", "The compiler and the flags that set this build apart."},
        {"Speed-up", "How many times as fast as at the first value."},
        {"Efficiency", "The speed-up, in percent of what perfect scaling would give."},
        {"Since first", "The change from the first point to the latest."},
        {"Noise", "How far the points usually lie from their level: one standard deviation."},
        {"Before", "The level before the newest point, which is its baseline."},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (!strcmp(title, meanings[i][0]))
            return meanings[i][1];
    return NULL;
}
