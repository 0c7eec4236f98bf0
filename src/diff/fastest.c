/* The best build for each hot function, since flags can be set per file. */
#include "base/limits.h"
#include "diff/change.h"
#include "diff/statistics.h"

/* Every hot function has a lead to test, so each gets its part of the level (Bonferroni). */
static bool repeats_disagree(const comparison *c, struct cell best, struct cell next)
{
    double first[LIMIT_REPEATS], second[LIMIT_REPEATS];
    double p = welch_test((struct sample){first, cell_repeat_values(best, c->cost, first)},
                          (struct sample){second, cell_repeat_values(next, c->cost, second)});
    return p * (double)c->hot.count > SIGNIFICANCE_LEVEL;
}

struct fastest row_fastest(const comparison *c, const struct row *row)
{
    struct fastest fastest = {0};
    if (c->basis == BASIS_SHARE || !row->contributes || row->is_runtime || !(row->share >= HOT_PCT))
        return fastest;
    struct contender {
        struct cell cell;
        double cost;
    } best = {.cost = INFINITY}, next = best;
    for (size_t offset = 0; offset < row->count;) {
        struct cell cell = cell_from(c, row, offset);
        const struct outcome *outcome = &c->outcomes[cell.entries->run];
        double cost = outcome->failed ? ABSENT : cell_cost(c, cell);
        /* A build that has next to nothing in a function may have inlined it, not sped it up. */
        if (percent(cost, outcome->total) < row->share * NEXT_TO_NOTHING)
            return fastest;
        if (cost < best.cost) {
            next = best;
            best = (struct contender){cell, cost};
        } else if (cost < next.cost) {
            next = (struct contender){cell, cost};
        }
        offset += cell.count;
    }
    double lead = next.cost - best.cost;
    if (!next.cell.count || lead == 0)
        return fastest;
    size_t winner = (size_t)(best.cell.run - c->runs);
    fastest.outcome = &c->outcomes[winner];
    fastest.is_clear = percent(lead, next.cost) >= c->threshold &&
                       lead > row_noise(c, best.cost, next.cost, winner) &&
                       !repeats_disagree(c, best.cell, next.cell);
    return fastest;
}
