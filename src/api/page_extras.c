#include "api/page_extras.h"

#include "report/comparison.h"

enum {
    /* Together, the other baselines judge at most this many runs... */
    MOST_OUTCOMES = 16 * 16,
    /* ...and visit at most this many rows of profiles, which takes about half a second. */
    MOST_VISITS = 2000000,
    FRAMES_PER_VISIT = 16,
    MOST_LINKED_ROWS = 300,
    MOST_CATEGORIES = 7 /* assets/charts.css has a fill for each. */
};

static size_t affordable_baselines(const struct plan *plan)
{
    size_t visits = 1;
    for (size_t run = 0; run < plan->count; run++)
        VEC_EACH (profile, plan->runs[run].repeats)
            visits += (*profile)->symbols.count + (*profile)->calls.frames.count / FRAMES_PER_VISIT;
    return plan->count ? at_most(MOST_OUTCOMES / plan->count, MOST_VISITS / visits) : 0;
}

/* Totals and matched functions do not depend on the baseline, so the evidence is reused. */
static const comparison *compare_by(struct pool *pool, const comparison *c, struct plan plan)
{
    struct evidence *e = POOL_NEW(pool, struct evidence);
    *e = *c->diff.evidence;
    e->plan = plan;
    comparison *other = POOL_NEW(pool, comparison);
    *other = (comparison){
        .pool = pool, .profiles = c->profiles, .diff = diff_make(pool, e, c->diff.table->grouping)};
    diff_add_lines(pool, &other->diff);
    other->shown = (struct selection){.metric = c->shown.metric,
                                      .waterfall = lines_of_waterfall(pool, &other->diff),
                                      .shows_all = c->shown.shows_all,
                                      .was_asked_for = c->shown.was_asked_for};
    overview_make(pool, other);
    return other;
}

static bool takes_another(struct page_extras *extras, size_t most)
{
    bool has_room = extras->other_baselines.count < most;
    extras->baselines_left_out += !has_room;
    return has_room;
}

/* The other campaigns come first, and then the other runs from the fastest on. */
static void add_other_baselines(struct pool *pool, const comparison *c, struct page_extras *extras)
{
    const struct plan *plan = &c->diff.evidence->plan;
    size_t most = affordable_baselines(plan);
    VEC_EACH (campaign, c->diff.campaigns)
        if (campaign->winner != NO_INDEX && takes_another(extras, most))
            VEC_PUSH(
                pool, extras->other_baselines,
                compare_by(pool, c,
                           plan_against_campaign(pool, plan->runs, plan->count, campaign->name)));
    VEC_EACH (run, c->diff.ranking.order) {
        bool is_current = plan_has_one_baseline(plan) && *run == plan->baseline;
        if (!is_current && !plan->entries[*run].failed && takes_another(extras, most))
            VEC_PUSH(pool, extras->other_baselines,
                     compare_by(pool, c, plan_against(pool, plan->runs, plan->count, *run)));
    }
}

static void add_links(struct pool *pool, const comparison *c, struct page_extras *extras)
{
    const struct table *table = c->diff.table;
    if (!table->frames || grouping_has_hotspots(table->grouping))
        return;
    row_list hot = {0};
    VEC_EACH (row, table->frames->rows)
        if (hot.count < MOST_LINKED_ROWS && row_is_hot_with_callees(c->diff.evidence, *row))
            VEC_PUSH(pool, hot, *row);
    for (enum direction direction = TO_CALLERS; direction <= TO_CALLEES; direction++)
        extras->links[direction] = find_links(pool, table->frames, &hot, direction);
}

const struct page_extras *page_extras_make(struct pool *pool, const comparison *c)
{
    const struct diff *d = &c->diff;
    struct page_extras *extras = POOL_NEW(pool, struct page_extras);
    extras->flame = flame_make(pool, d->evidence, d->functions);
    extras->categories = break_down(pool, d->evidence, d->functions, MOST_CATEGORIES);
    add_links(pool, c, extras);
    if (!c->overview.has_fixed_baselines)
        add_other_baselines(pool, c, extras);
    return extras;
}
