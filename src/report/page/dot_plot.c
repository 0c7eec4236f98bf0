#include "report/page/dot_plot.h"

enum {
    MOST_TICKS = 5
};

static struct dot dot_of(const comparison *c, size_t run)
{
    const struct evidence *e = c->diff.evidence;
    const struct outcome *outcome = &c->diff.ranking.outcomes[run];
    double base = e->totals[baseline_of(e, run)].value, band = outcome->change.tie_band_pct;
    bool has_dot = is_compared(e, run) ||
                   (outcome->change.verdict == VERDICT_BASELINE && plan_has_one_baseline(&e->plan));
    if (!has_dot)
        return (struct dot){outcome->change.verdict, ABSENT, ABSENT, ABSENT, {0, 0}};
    return (struct dot){.verdict = outcome->change.verdict,
                        .change = percent(outcome->total->value - base, base),
                        .lowest = percent(outcome->total->lowest - base, base),
                        .highest = percent(outcome->total->highest - base, base),
                        .tie = {fmax(-100, -band), band}};
}

static void add_ticks(struct pool *pool, struct dot_plot *plot)
{
    double rough = (plot->scale.high - plot->scale.low) / (MOST_TICKS - 0.5);
    double step = pow(10, floor(log10(rough)));
    step *= rough > 5 * step ? 10 : rough > 2 * step ? 5 : rough > step ? 2 : 1;
    for (int i = 0; i < MOST_TICKS; i++) {
        double tick = (ceil(plot->scale.low / step) + i) * step;
        if (tick <= plot->scale.high)
            VEC_PUSH(pool, plot->ticks, tick == 0 ? 0 : tick);
    }
}

struct dot_plot dot_plot_make(struct pool *pool, const comparison *c)
{
    const double margin = 1.2;
    size_t count = c->diff.evidence->plan.count;
    struct dot_plot plot = {.dots = POOL_ARRAY(pool, struct dot, count), .scale = {-0.5, 0.5}};
    for (size_t run = 0; run < count; run++) {
        struct dot dot = plot.dots[run] = dot_of(c, run);
        scale_include(&plot.scale, dot.lowest);
        scale_include(&plot.scale, dot.highest);
        scale_include(&plot.scale, fmax(-100, margin * dot.tie.low));
        scale_include(&plot.scale, margin * dot.tie.high);
        plot.has_ties |= dot.tie.high > 0;
        plot.has_repeats |= dot.highest > dot.lowest;
    }
    /* A baseline has the narrowest band of those compared with it, so the shading has no hole. */
    for (size_t run = 0; run < count; run++) {
        struct scale tie = plot.dots[run].tie,
                     *shared = &plot.dots[baseline_of(c->diff.evidence, run)].tie;
        if (tie.high > 0 && (shared->high == 0 || tie.high < shared->high))
            *shared = tie;
    }
    add_ticks(pool, &plot);
    return plot;
}
