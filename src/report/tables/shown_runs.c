/* Chooses which runs a table shows, and in what order. */
#include "report/tables/grid.h"

static int most_changed_first(const void *first, const void *second, void *outcomes)
{
    uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
    const struct judgement *a = &((const struct outcome *)outcomes)[i].change,
                           *b = &((const struct outcome *)outcomes)[j].change;
    int order = ORDER(a->verdict == VERDICT_TIE, b->verdict == VERDICT_TIE);
    if (!order)
        order = ORDER(or_zero(fabs(b->delta_pct)), or_zero(fabs(a->delta_pct)));
    return order ? order : ORDER(i, j);
}

void sort_most_changed_first(const struct diff *d, id_list *runs)
{
    if (runs->count > 1)
        qsort_r(runs->at, runs->count, sizeof *runs->at, most_changed_first,
                (void *)d->ranking.outcomes);
}

id_list runs_to_show(struct pool *pool, const comparison *c, size_t most)
{
    const struct evidence *e = c->diff.evidence;
    id_list others = {0}, shown = {0};
    VEC_EACH (run, c->diff.ranking.order)
        if (is_compared(e, *run))
            VEC_PUSH(pool, others, *run);
    if (!plan_has_one_baseline(&e->plan)) {
        sort_most_changed_first(&c->diff, &others);
        if (!c->shown.shows_all)
            others.count = at_most(others.count, most);
        return others;
    }
    VEC_PUSH(pool, shown, (uint32_t)e->plan.baseline);
    for (size_t i = 0; i < others.count; i++)
        if (c->shown.shows_all || others.count <= most || i < most - most / 2 ||
            i >= others.count - most / 2)
            VEC_PUSH(pool, shown, others.at[i]);
    return shown;
}

id_list runs_in_detail(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    id_list shown = runs_to_show(pool, c, SIZE_MAX), runs = {0};
    struct map listed = {0};
    VEC_EACH (run, shown) {
        if (map_add(pool, &listed, key_number(baseline_of(e, *run))))
            VEC_PUSH(pool, runs, (uint32_t)baseline_of(e, *run));
        if (is_compared(e, *run))
            VEC_PUSH(pool, runs, *run);
    }
    return runs;
}

/* Tells whether a run of the baseline campaign has a counterpart in none of the other campaigns. */
static bool is_gone(const comparison *c, size_t run)
{
    size_t campaigns = 0;
    VEC_EACH (campaign, c->diff.campaigns)
        VEC_EACH (gone, campaign->gone)
            campaigns += *gone == run;
    return campaigns == c->diff.campaigns.count;
}

const char *build_status(const comparison *c, size_t run)
{
    const struct evidence *e = c->diff.evidence;
    if (!plan_has_reference(&e->plan) || baseline_of(e, run) != run)
        return NULL;
    if (!is_reference(e, run))
        return "new";
    return is_gone(c, run) ? "gone" : NULL;
}

id_list ranking_runs(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    if (!is_ranked(e))
        return c->diff.ranking.order;
    id_list runs = {0};
    VEC_EACH (run, c->diff.ranking.order)
        if (!is_reference(e, *run))
            VEC_PUSH(pool, runs, *run);
    VEC_EACH (run, c->diff.ranking.order)
        if (is_reference(e, *run) && is_gone(c, *run))
            VEC_PUSH(pool, runs, *run);
    return runs;
}
