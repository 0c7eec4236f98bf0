#include "compare/diff.h"
#include "compare/history.h"

static bool has_places(const struct evidence *e, enum grouping grouping)
{
    VEC_EACH (symbol, e->symbols->list) {
        const struct place *place = symbol->place;
        if (place && (grouping == GROUP_LOOP ? place->loop != NULL : place_has_line(place)))
            return true;
    }
    return false;
}

void diff_add_lines(struct pool *pool, struct diff *d)
{
    if (d->has_lines && !d->lines)
        d->lines = table_make(pool, d->evidence, GROUP_LINE);
}

static const struct table *chosen_table(struct pool *pool, struct diff *d, enum grouping grouping)
{
    if (grouping == GROUP_LINE)
        diff_add_lines(pool, d);
    const struct table *made[] = {d->functions, d->loops, d->lines};
    for (size_t i = 0; i < COUNT_OF(made); i++)
        if (made[i] && made[i]->grouping == grouping)
            return made[i];
    return table_make(pool, d->evidence, grouping);
}

struct diff diff_make(struct pool *pool, const struct evidence *e, enum grouping grouping)
{
    if (e->plan.kind == PLAN_HISTORY)
        return history_compare(pool, e, grouping);
    static const struct history no_history;
    struct diff d = {.evidence = e,
                     .history = &no_history,
                     .ranking = ranking_make(pool, e),
                     .builds = compare_builds(pool, e),
                     .has_lines = has_places(e, GROUP_LINE)};
    if (e->plan.kind == PLAN_CAMPAIGNS)
        d.campaigns = compare_campaigns(pool, e, &d.ranking);
    else if (e->plan.kind == PLAN_GROUPS)
        d.overall = overall_make(pool, e, &d.ranking);
    else if (e->plan.kind == PLAN_SCALING)
        d.scaling = scaling_make(pool, e, &d.ranking);
    d.functions = table_make(pool, e, GROUP_FUNCTION);
    if (has_places(e, GROUP_LOOP))
        d.loops = table_make(pool, e, GROUP_LOOP);
    d.table = chosen_table(pool, &d, grouping);
    find_causes_and_notes(pool, &d);
    return d;
}

bool change_is_notable(const struct diff *d, size_t run, struct change change, enum metric metric)
{
    const struct evidence *e = d->evidence;
    if (metric != e->basis.cost)
        return metrics[metric].worse && fabs(change_pct(change)) >= d->ranking.threshold;
    if (change.significant || d->table->has_tests)
        return change.significant;
    enum verdict verdict = d->ranking.outcomes[run].change.verdict;
    return verdict != VERDICT_TIE && verdict != VERDICT_UNCLEAR &&
           fabs(change.delta) >= e->totals[baseline_of(e, run)].value * HOT_PCT / 100 &&
           exceeds_noise(e, change, run);
}
