#include "report/page/waterfalls.h"

#include "report/page/outline.h"

enum {
    MOST_WATERFALLS = 100
};

static bool has_room(struct waterfalls *all, const comparison *c)
{
    bool is_full = all->list.count >= MOST_WATERFALLS && !c->shown.shows_all;
    all->left_out += is_full;
    return !is_full;
}

static void add_waterfall(struct pool *pool, struct waterfalls *all, struct waterfall waterfall,
                          const line_list *lines)
{
    const struct evidence *e = waterfall.diff->evidence;
    double position = 0;
    VEC_EACH (line, *lines) {
        struct change change = term_change(e, line->term, waterfall.run, e->basis.cost);
        struct waterfall_bar bar = {line->term, change, position, position + or_zero(change.delta)};
        VEC_PUSH(pool, waterfall.bars, bar);
        axis_include(&all->axis, position = bar.to);
        all->has_significant_bar |= change.significant;
    }
    axis_include(&all->axis, total_delta(e, waterfall.run));
    if (lines->count)
        VEC_PUSH(pool, all->list, waterfall);
}

struct waterfalls waterfalls_of_runs(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct waterfalls all = {0};
    id_list runs = runs_by_interest(pool, c);
    VEC_EACH (run, runs)
        if (has_room(&all, c))
            add_waterfall(
                pool, &all,
                (struct waterfall){.title = e->plan.runs[*run].name,
                                   .diff = &c->diff,
                                   .run = *run,
                                   .verdict = c->diff.ranking.outcomes[*run].change.verdict},
                &c->shown.waterfall);
    return all;
}

struct series_step {
    const struct history_series *series;
    const struct step *step;
};

static int latest_first(const void *first, const void *second)
{
    const struct series_step *a = first, *b = second;
    int order = ORDER(b->step->point, a->step->point);
    return order ? order : ORDER(a->series, b->series);
}

struct waterfalls waterfalls_of_steps(struct pool *pool, const comparison *c)
{
    struct waterfalls all = {0};
    VEC(struct series_step) steps = {0};
    VEC_EACH (series, c->history->series)
        VEC_EACH (step, series->steps)
            VEC_PUSH(pool, steps, (struct series_step){series, step});
    VEC_SORT(steps, latest_first);
    VEC_EACH (at, steps) {
        if (!has_room(&all, c))
            continue;
        line_list lines = lines_of_waterfall(pool, &at->step->diff);
        const char *title =
            pool_printf(pool, "%s at %s", at->series->name, c->history->points.at[at->step->point]);
        /* The series has shown that the step is real, whatever its two levels alone would. */
        enum verdict verdict = step_change(at->step)->delta > 0 ? VERDICT_SLOWER : VERDICT_FASTER;
        add_waterfall(
            pool, &all,
            (struct waterfall){
                .title = title, .diff = &at->step->diff, .run = STEP_AFTER, .verdict = verdict},
            &lines);
    }
    return all;
}
