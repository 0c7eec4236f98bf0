#include "compare/diff.h"

#include "compare/findings/findings.h"

/* The finest grouping that the input allows, or GROUP_FUNCTION. */
static enum grouping finest_grouping(const struct symbols *symbols)
{
    enum grouping finest = GROUP_FUNCTION;
    VEC_EACH (symbol, symbols->list) {
        if (symbol->place && symbol->place->loop)
            return GROUP_LOOP;
        if (symbol->place && !place_is_extent(symbol->place))
            finest = GROUP_LINE;
    }
    return finest;
}

struct diff diff_make(struct pool *pool, const struct evidence *e, enum grouping grouping,
                      double threshold_pct)
{
    struct diff d = {.evidence = e,
                     .ranking = ranking_make(pool, e, threshold_pct),
                     .builds = compare_builds(pool, e)};
    enum grouping finest = finest_grouping(e->symbols);
    d.campaigns = compare_campaigns(pool, e, &d.ranking);
    d.functions = table_make(pool, e, GROUP_FUNCTION, d.ranking.threshold);
    d.spots = finest == GROUP_FUNCTION ? NULL : table_make(pool, e, finest, d.ranking.threshold);
    d.table = grouping == GROUP_FUNCTION ? d.functions
              : grouping == finest       ? d.spots
                                         : table_make(pool, e, grouping, d.ranking.threshold);
    find_causes_and_notes(pool, &d);
    return d;
}
