#include "write/paths/json_paths.h"

enum {
    MOST_CALLERS = 100
};

static bool is_hot(const struct evidence *e, const struct row *row)
{
    for (struct cell cell = {0}; cell_next(e, row, &cell);)
        if (cell_value(cell, METRIC_INCLUSIVE) >= HOT_PCT)
            return true;
    return row->share >= HOT_PCT;
}

link_list json_find_callers(struct pool *pool, const comparison *c)
{
    const struct table *table = c->diff.table;
    row_list hot = {0};
    if (!table->frames || grouping_has_hotspots(table->grouping))
        return (link_list){0};
    VEC_EACH (row, c->shown.chosen)
        if (c->shown.detailed.count || is_hot(c->diff.evidence, *row))
            VEC_PUSH(pool, hot, *row);
    return find_links(pool, table->frames, &hot, TO_CALLERS);
}

void json_put_callers(struct json_tree *tree, json_t *entry, const link_list *callers,
                      const struct row *row, size_t run)
{
    link_list own = links_of(callers, row, run);
    json_t *list = own.count ? json_put(tree, entry, "callers", json_array()) : NULL;
    VEC_EACH (link, own) {
        if (!link->other || json_array_size(list) == MOST_CALLERS)
            continue;
        json_t *caller = json_put(tree, list, NULL, json_object());
        json_put_text(tree, caller, "name", link->other->about->name);
        if (link->other->about->shares_name)
            json_offer_text(tree, caller, "module", row_module(link->other));
        json_put_number(tree, caller, "cost", link->cost);
    }
}
