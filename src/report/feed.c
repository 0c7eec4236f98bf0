#include "report/feed.h"

#include "base/limits.h"
#include "base/text.h"
#include "report/wording.h"

#include <inttypes.h>

/* Bencher takes 1024 characters, and a name is a run's and a function's joined. */
enum {
    LONGEST_PART = 480
};

static const char *with_hash(struct pool *pool, const char *name, uint64_t hash)
{
    return pool_printf(pool, "%s #%08" PRIx32, name, (uint32_t)hash);
}

static const char *unique(struct pool *pool, struct map *taken, const char *name)
{
    for (;;) {
        size_t count = taken->count;
        map_insert(pool, taken, key_string(name), 0);
        if (taken->count > count)
            return name;
        name = with_hash(pool, name, hash_span(span_of(name)));
    }
}

static const char *fitted(struct pool *pool, const char *name)
{
    const char *safe = text_printable(pool, name);
    return strlen(safe) <= LONGEST_PART
               ? safe
               : with_hash(pool, brief_name(pool, safe), hash_span(span_of(name)));
}

/* A short name changes when an overload turns up, and a file's name with the build. This does not.
 */
static const char *lasting_name(struct pool *pool, const comparison *c, const struct row *row)
{
    const struct function *about = row->about;
    const char *module = about->module ? about->module->key : NULL;
    if (grouping_is_coarse(c->diff.table->grouping))
        return c->diff.table->grouping == GROUP_MODULE && module ? module : about->name;
    const char *name =
        row->is_spot
            ? pool_printf(pool, "%s at %s", function_signature(pool, row->within), about->name)
            : function_signature(pool, about);
    return module && strcmp(module, PROGRAM_MODULE) != 0
               ? pool_printf(pool, "%s (%s)", name, module)
               : name;
}

struct feed feed_names(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct feed feed = {POOL_ARRAY(pool, const char *, e->plan.count),
                        POOL_ARRAY(pool, const char *, c->shown.tracked.count)};
    struct map runs = {0}, functions = {0};
    for (size_t run = 0; run < e->plan.count; run++)
        feed.runs[run] = unique(pool, &runs, fitted(pool, e->plan.runs[run].name));
    for (size_t i = 0; i < c->shown.tracked.count; i++)
        feed.functions[i] =
            unique(pool, &functions, fitted(pool, lasting_name(pool, c, c->shown.tracked.at[i])));
    return feed;
}

static const char *unit_of(const comparison *c, enum metric metric)
{
    const struct evidence *e = c->diff.evidence;
    return metrics[metric].unit == UNIT_SECONDS   ? "s"
           : metrics[metric].unit == UNIT_PERCENT ? "%"
           : metric == e->basis.cost              ? e->basis.unit
                                                  : metrics[metric].title;
}

series_list feed_series(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct feed feed = feed_names(pool, c);
    /* Whether threads slept can change from night to night, and the metric must not. */
    enum metric metric = c->shown.metric_was_chosen ? c->shown.metric : additive_cost(&e->basis);
    double *values = POOL_ARRAY(pool, double, LIMIT_REPEATS);
    series_list list = {0};
    struct map taken = {0};
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct outcome *outcome = &c->diff.ranking.outcomes[run];
        bool repeated = outcome->run->repeats.count > 1;
        /* A file holds figures that are better in one direction only. */
        if (outcome->rank && metrics[metric].worse > 0)
            VEC_PUSH(pool, list,
                     (struct series){unique(pool, &taken,
                                            pool_printf(pool, "%s/total %s", feed.runs[run],
                                                        fitted(pool, e->basis.measure))),
                                     figure_keys[e->basis.total], e->basis.unit,
                                     outcome->total->value,
                                     repeated ? outcome->total->lowest : ABSENT,
                                     repeated ? outcome->total->highest : ABSENT});
        for (size_t i = 0; !outcome->failed && i < c->shown.tracked.count; i++) {
            struct cell cell = cell_at(e, c->shown.tracked.at[i], run);
            size_t count = cell.count ? cell_repeat_values(cell, metric, values) : 0;
            double middle = median(values, count);
            if (count)
                VEC_PUSH(pool, list,
                         (struct series){
                             unique(pool, &taken,
                                    pool_printf(pool, "%s/%s", feed.runs[run], feed.functions[i])),
                             metrics[metric].key, unit_of(c, metric), middle,
                             repeated ? values[0] : ABSENT, repeated ? values[count - 1] : ABSENT});
        }
    }
    return list;
}
