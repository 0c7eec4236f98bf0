#include "report/baselines.h"

#include "report/plans/overview.h"

enum {
    FRAMES_PER_VISIT = 16,   /* each baseline counts the call paths again, at this rate */
    MOST_OUTCOMES = 16 * 16, /* a run against a baseline, over all the choices */
    MOST_VISITS = 4000000    /* to a profile's row, likewise: about a second */
};

const char *baseline_name(const comparison *c)
{
    return c->diff.evidence->plan.title;
}

/* Marks the choices from `first` on as affordable, if all so far are. */
static void afford_all_or_none(const struct plan *plan, baseline_list *choices, size_t first)
{
    size_t rows = 0;
    for (size_t run = 0; run < plan->count; run++)
        VEC_EACH (profile, plan->runs[run].repeats)
            rows += (*profile)->symbols.count + (*profile)->calls.frames.count / FRAMES_PER_VISIT;
    for (size_t i = first; i < choices->count; i++)
        choices->at[i].is_affordable =
            choices->count * plan->count <= MOST_OUTCOMES && choices->count * rows <= MOST_VISITS;
}

baseline_list other_baselines(struct pool *pool, const comparison *c)
{
    const struct plan *plan = &c->diff.evidence->plan;
    baseline_list choices = {0};
    if (c->overview.has_fixed_baselines)
        return choices;
    VEC_EACH (campaign, c->diff.campaigns)
        if (campaign->winner != NO_INDEX)
            VEC_PUSH(pool, choices, (struct baseline_choice){campaign->name, NO_INDEX, false});
    size_t campaigns = choices.count;
    afford_all_or_none(plan, &choices, 0);
    VEC_EACH (run, c->diff.ranking.order)
        if (!plan->entries[*run].failed && (!plan_has_one_baseline(plan) || *run != plan->baseline))
            VEC_PUSH(pool, choices, (struct baseline_choice){plan->runs[*run].name, *run, false});
    afford_all_or_none(plan, &choices, campaigns);
    return choices;
}

/* The rows of `to` that stand where `chosen` stand in `from`. */
static row_list same_rows(struct pool *pool, const row_list *chosen, const row_list *from,
                          const row_list *to)
{
    struct map position = {0};
    row_list rows = {0};
    for (size_t i = 0; i < from->count; i++)
        map_insert(pool, &position, key_number((uintptr_t)from->at[i]), i);
    VEC_EACH (row, *chosen)
        VEC_PUSH(pool, rows, to->at[map_get(&position, key_number((uintptr_t)*row))]);
    map_clear(pool, &position);
    return rows;
}

comparison comparison_against(struct pool *pool, const comparison *c,
                              const struct baseline_choice *choice)
{
    /* Totals and matched functions do not depend on the baseline. */
    struct evidence *e = POOL_NEW(pool, struct evidence);
    *e = *c->diff.evidence;
    e->plan = choice->run == NO_INDEX
                  ? plan_against_campaign(pool, e->plan.runs, e->plan.count, choice->name)
                  : plan_against(pool, e->plan.runs, e->plan.count, choice->run);
    comparison other = {.pool = pool, .profiles = c->profiles};
    other.diff = diff_make(pool, e, c->diff.table->grouping, c->diff.ranking.given_threshold);

    diff_add_lines(pool, &other.diff);
    other.shown = (struct selection){
        .metric = c->shown.metric,
        .chosen = same_rows(pool, &c->shown.chosen, &c->diff.table->rows, &other.diff.table->rows),
        .waterfall = lines_of_waterfall(pool, &other.diff),
        .shows_all = c->shown.shows_all};
    overview_make(pool, &other);
    return other;
}
