#include "write/dashboards.h"

#include <inttypes.h>

/* Bencher allows 1024 characters in a name, which joins a run's name and a function's. */
enum {
    LONGEST_PART = 480,
    HEAD_KEPT = 43,
    TAIL_KEPT = 26
};

static const char *with_hash(struct pool *pool, const char *name, const char *hashed)
{
    return pool_printf(pool, "%s #%08" PRIx32, name, (uint32_t)hash_span(span_of(hashed)));
}

static const char *unique(struct pool *pool, struct map *taken, const char *name)
{
    while (!map_add(pool, taken, key_string(name)))
        name = with_hash(pool, name, name);
    return name;
}

const char *dashboard_short_name(struct pool *pool, const char *name)
{
    struct span safe = span_of(text_printable(pool, name));
    if (safe.length <= LONGEST_PART)
        return safe.at;
    const char *tail = span_end(safe) - TAIL_KEPT;
    while (utf8_is_continuation(*tail))
        tail++;
    struct span head = utf8_head(safe, HEAD_KEPT);
    return with_hash(pool, pool_printf(pool, "%.*s...%s", SPAN_ARGS(head), tail), name);
}

/*
 * Returns a name for the row that stays the same when an overload is added or the program's file is
 * renamed. The row's label would change in both cases.
 */
static const char *stable_name(struct pool *pool, enum grouping grouping, const struct row *row)
{
    const struct function *about = row->about;
    const char *module = about->module ? about->module->key : NULL;
    if (grouping_is_coarse(grouping))
        return grouping == GROUP_MODULE && module ? module : about->name;
    const char *name = function_signature(pool, row->is_hotspot ? row->within : about);
    if (row->is_hotspot)
        name = pool_printf(pool, "%s at %s", name, about->name);
    if (module && strcmp(module, PROGRAM_MODULE) != 0)
        name = pool_printf(pool, "%s (%s)", name, module);
    return name;
}

struct dashboard_names dashboard_names(struct pool *pool, const comparison *c)
{
    const struct plan *plan = &c->diff.evidence->plan;
    struct dashboard_names names = {0};
    struct map runs = {0}, functions = {0};
    for (size_t run = 0; run < plan->count; run++)
        VEC_PUSH(pool, names.runs,
                 unique(pool, &runs, dashboard_short_name(pool, plan->runs[run].name)));
    VEC_EACH (row, c->shown.dashboard_rows) {
        const char *name = stable_name(pool, c->diff.table->grouping, *row);
        VEC_PUSH(pool, names.functions, unique(pool, &functions, dashboard_short_name(pool, name)));
    }
    return names;
}

static const char *unit_of(const struct evidence *e, enum metric metric)
{
    if (metrics[metric].unit == UNIT_SECONDS)
        return "s";
    if (metrics[metric].unit == UNIT_PERCENT)
        return "%";
    return metric == e->basis.cost ? e->basis.unit : metrics[metric].title;
}

benchmark_list list_benchmarks(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct dashboard_names names = dashboard_names(pool, c);
    /*
     * Other reports switch to the slowest thread's time if threads slept. That can vary from night
     * to night, so a dashboard's default metric never switches.
     */
    enum metric metric = c->shown.metric_was_chosen ? c->shown.metric : additive_cost(&e->basis);
    benchmark_list list = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct total *total = &e->totals[run];
        /*
         * A dashboard takes either higher or lower as better for a whole file. A lower total is
         * better, so totals are left out if the metric is one such as GFLOP/s.
         */
        if (c->diff.ranking.outcomes[run].rank && metrics[metric].worse > 0) {
            const char *name =
                pool_printf(pool, "total %s", dashboard_short_name(pool, e->basis.measure));
            struct spread repeats = {total->lowest, total->value, total->highest};
            VEC_PUSH(
                pool, list,
                (struct benchmark){run, name, figure_keys[e->basis.total], e->basis.unit, repeats});
        }
        for (size_t i = 0; !e->plan.entries[run].failed && i < names.functions.count; i++) {
            struct spread repeats =
                cell_spread(cell_at(e, c->shown.dashboard_rows.at[i], run), metric);
            if (is_known(repeats.median))
                VEC_PUSH(pool, list,
                         (struct benchmark){run, names.functions.at[i], metrics[metric].key,
                                            unit_of(e, metric), repeats});
        }
    }
    struct map taken = {0};
    VEC_EACH (one, list) {
        one->name =
            unique(pool, &taken, pool_printf(pool, "%s/%s", names.runs.at[one->run], one->name));
        if (e->plan.runs[one->run].repeats.count == 1)
            one->repeats.lowest = one->repeats.highest = ABSENT;
    }
    return list;
}
