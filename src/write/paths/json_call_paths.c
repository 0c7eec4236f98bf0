/* Saves each profile's tree by symbol, since functions depend on what it is later compared with. */
#include "base/text.h"
#include "report/paths/hot_tree.h"
#include "write/paths/json_paths.h"

enum {
    MOST_NODES = 50000
};

enum {
    COLUMN_WEIGHT,
    COLUMN_WALL_TIME
};

struct saver {
    struct output *out;
    const struct symbol_writer *w;
    id_list frames;     /* the symbols that the trees mention */
    uint32_t *frame_of; /* by symbol: its index in those, plus 1 */
    size_t written;     /* of the current tree's entries */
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

static struct chains chains_of(struct pool *pool, const struct symbols *symbols,
                               const struct call_tree *tree)
{
    struct call_path sum = call_tree_sum(tree);
    struct chains chains = {.id_count = symbols->list.count,
                            .columns = sum.wall_time > 0 ? 2 : 1,
                            .order = by_description,
                            .context = symbols};
    for (size_t i = 0; i < tree->paths.count; i++) {
        struct call_path path = call_tree_path(tree, i);
        uint32_t start = (uint32_t)chains.ids.count, length = (uint32_t)path.depth;
        for (size_t frame = path.depth; frame--;)
            VEC_PUSH(pool, chains.ids, path.frames[frame]);
        VEC_PUSH(pool, chains.list,
                 (struct chain){start, length, COLUMN_WEIGHT, path.is_pruned,
                                sum.weight > 0 ? path.weight / sum.weight : 0, path.weight});
        if (path.wall_time > 0)
            VEC_PUSH(pool, chains.list,
                     (struct chain){start, length, COLUMN_WALL_TIME, path.is_pruned,
                                    path.wall_time / sum.wall_time, path.wall_time});
    }
    return chains;
}

static double frame_number(struct saver *saver, uint32_t symbol)
{
    if (!saver->frame_of[symbol]) {
        VEC_PUSH(saver->out->pool, saver->frames, symbol);
        saver->frame_of[symbol] = (uint32_t)saver->frames.count;
    }
    return saver->frame_of[symbol] - 1;
}

/* [parent, frame, weight, wall time]. Returns its index. */
static double write_entry(struct saver *saver, double parent, double frame, double weight,
                          double wall_time)
{
    struct json_tree *tree = saver->w->tree;
    json_t *entry = json_start(tree, json_array());
    json_put_number(tree, entry, NULL, parent);
    json_put_number(tree, entry, NULL, frame);
    json_put_number(tree, entry, NULL, round_noise(weight, weight));
    if (wall_time > 0)
        json_put_number(tree, entry, NULL, round_noise(wall_time, wall_time));
    output_text(saver->out, saver->written ? "," : "");
    json_flush(tree);
    return (double)saver->written++;
}

static void write_nodes(struct saver *saver, const struct call_tree *calls)
{
    struct pool *pool = pool_child(saver->out->pool);
    struct chains chains = chains_of(pool, saver->w->e->symbols, calls);
    hot_tree tree = hot_tree_build(pool, &chains, 0, MOST_NODES);
    double *entry_of = POOL_ARRAY(pool, double, tree.count);
    saver->written = 0;
    for (size_t i = 0; i < tree.count; i++) {
        const struct hot_node *node = &tree.at[i];
        struct hot_costs weight = node->costs[COLUMN_WEIGHT],
                         wall = chains.columns > 1 ? node->costs[COLUMN_WALL_TIME]
                                                   : (struct hot_costs){0};
        entry_of[i] = i ? write_entry(saver, entry_of[node->parent], frame_number(saver, node->id),
                                      weight.self, wall.self)
                        : ABSENT;
        if (weight.pruned > 0 || wall.pruned > 0)
            write_entry(saver, entry_of[i], ABSENT, weight.pruned, wall.pruned);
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
