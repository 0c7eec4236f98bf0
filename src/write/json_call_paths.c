#include "write/json_call_paths.h"

#include "base/text.h"
#include "model/merged_tree.h"

enum {
    MOST_CALLERS = 100,
    MOST_NODES = 50000
};

link_list json_find_callers(struct pool *pool, const comparison *c)
{
    const struct table *table = c->diff.table;
    row_list hot = {0};
    if (!table->frames || grouping_has_hotspots(table->grouping))
        return (link_list){0};
    VEC_EACH (row, c->shown.chosen)
        if (c->shown.detailed.count || row_is_hot_with_callees(c->diff.evidence, *row))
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

/* Trees are saved by symbol, since functions depend on what a run is later compared with. */
struct saver {
    struct output *out;
    const struct symbol_writer *w;
    id_list frames;     /* These are the symbols that the trees mention. */
    uint32_t *frame_of; /* Each symbol has its index in those, plus 1. */
};

static int by_description(uint32_t first, uint32_t second, const void *context)
{
    const struct symbols *symbols = context;
    const struct symbol *a = &symbols->list.at[first], *b = &symbols->list.at[second];
    int order = strcmp(a->name, b->name);
    order =
        order ? order : text_order(symbols->modules.at[a->module], symbols->modules.at[b->module]);
    order = order ? order : source_order(a->source, b->source);
    return order ? order : place_order(symbols, a->place, b->place);
}

static double frame_number(struct saver *saver, uint32_t symbol)
{
    if (!saver->frame_of[symbol]) {
        VEC_PUSH(saver->out->pool, saver->frames, symbol);
        saver->frame_of[symbol] = (uint32_t)saver->frames.count;
    }
    return saver->frame_of[symbol] - 1;
}

/* Writes each node but the root as [parent, frame, weight, wall time]. */
static void write_nodes(struct saver *saver, const struct call_tree *calls)
{
    struct pool *pool = pool_child(saver->out->pool);
    struct json_tree *json = saver->w->tree;
    const struct symbols *symbols = saver->w->e->symbols;
    struct merged_tree tree =
        merge_call_trees(pool, &(struct merge_request){.trees = calls,
                                                       .columns = 1,
                                                       .frame_count = symbols->list.count,
                                                       .most_nodes = MOST_NODES,
                                                       .order = by_description,
                                                       .context = symbols});
    for (size_t i = 1; i < tree.nodes.count; i++) {
        struct call_node node = tree.nodes.at[i];
        struct call_cost cost = *merged_costs(&tree, i);
        json_t *entry = json_start(json, json_array());
        json_put_number(json, entry, NULL, node.parent ? node.parent - 1 : ABSENT);
        json_put_number(json, entry, NULL,
                        node.frame == NO_INDEX ? ABSENT : frame_number(saver, node.frame));
        json_put_number(json, entry, NULL, round_noise(cost.weight, cost.weight));
        if (cost.wall_time > 0)
            json_put_number(json, entry, NULL, round_noise(cost.wall_time, cost.wall_time));
        output_text(saver->out, i > 1 ? "," : "");
        json_flush(json);
    }
    pool_free(pool);
}

static void write_trees(struct saver *saver)
{
    const struct plan *plan = &saver->w->e->plan;
    struct json_tree *tree = saver->w->tree;
    const char *separator = "\n  {";
    for (const struct run *run = plan->runs; run < plan->runs + plan->count; run++) {
        for (size_t repeat = 0; repeat < run->repeats.count; repeat++) {
            if (!run->repeats.at[repeat]->calls.paths.count)
                continue;
            json_t *head = json_start(tree, json_object());
            json_put_text(tree, head, "run", run->name);
            json_put_number(tree, head, "repeat", (double)repeat);
            output_text(saver->out, separator);
            json_flush_members(tree);
            output_text(saver->out, ",\"nodes\":[");
            write_nodes(saver, &run->repeats.at[repeat]->calls);
            output_text(saver->out, "]}");
            separator = ",\n  {";
        }
    }
}

void json_write_call_paths(struct output *out, struct symbol_writer *w, const comparison *c)
{
    if (!c->diff.functions->frames || c->shown.chosen.count != c->diff.table->rows.count)
        return;
    const struct symbols *symbols = w->e->symbols;
    struct saver saver = {
        .out = out, .w = w, .frame_of = POOL_ARRAY(out->pool, uint32_t, symbols->list.count)};
    output_text(out, ",\n \"call_paths\":{\"trees\":[");
    write_trees(&saver);
    output_text(out, "],\n  \"frames\":[");
    VEC_EACH (frame, saver.frames) {
        const struct symbol *symbol = &symbols->list.at[*frame];
        json_t *entry = json_put_symbol(w, json_start(w->tree, json_array()), symbol);
        if (symbol->place)
            json_describe_place(w, json_put(w->tree, entry, "place", json_object()), symbol->place);
        output_text(out, frame == saver.frames.at ? "\n  " : ",\n  ");
        json_flush_members(w->tree);
    }
    output_text(out, "]}");
}
