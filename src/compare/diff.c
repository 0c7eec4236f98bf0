#include "compare/diff.h"

#include "compare/findings/findings.h"

/* Returns the table by loop or by line, or NULL if no input has any. */
static const struct table *detail_table(struct pool *pool, const struct evidence *e,
                                        enum grouping grouping, double threshold_pct)
{
    VEC_EACH (symbol, e->symbols->list) {
        const struct place *place = symbol->place;
        if (place && (grouping == GROUP_LOOP ? place->loop != NULL : place_has_line(place)))
            return table_make(pool, e, grouping, threshold_pct);
    }
    return NULL;
}

struct diff diff_make(struct pool *pool, const struct evidence *e, enum grouping grouping,
                      double threshold_pct)
{
    struct diff d = {.evidence = e,
                     .ranking = ranking_make(pool, e, threshold_pct),
                     .builds = compare_builds(pool, e)};
    d.campaigns = compare_campaigns(pool, e, &d.ranking);
    d.overall = overall_make(pool, e, &d.ranking);
    d.scaling = scaling_make(pool, e, &d.ranking);
    d.functions = table_make(pool, e, GROUP_FUNCTION, d.ranking.threshold);
    d.loops = detail_table(pool, e, GROUP_LOOP, d.ranking.threshold);
    d.lines = detail_table(pool, e, GROUP_LINE, d.ranking.threshold);
    d.spots = d.loops ? d.loops : d.lines;
    const struct table *made[] = {d.functions, d.loops, d.lines};
    for (size_t i = 0; i < COUNT_OF(made); i++)
        if (made[i] && made[i]->grouping == grouping)
            d.table = made[i];
    if (!d.table)
        d.table = table_make(pool, e, grouping, d.ranking.threshold);
    find_causes_and_notes(pool, &d);
    return d;
}
