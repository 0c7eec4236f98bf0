/* Writes the figures of the page's table, as the JSON that assets/data.js describes. */
#include "report/tables/call_grids.h"
#include "report/wording.h"
#include "write/html/sections.h"
#include "write/json_tree.h"

enum {
    COLUMN_LABEL_WIDTH = 36,
    MOST_NEIGHBOURS = 6
};

struct table_writer {
    struct output *out;
    struct json_tree *tree;
    const struct page_view *view;
    const struct evidence *e;
    struct page_texts *texts;
    VEC(enum metric) metrics;
    struct symbol_cells symbols;
};

static struct table_writer writer_for(struct output *out, const struct page_view *view,
                                      struct page_texts *texts)
{
    struct table_writer w = {.out = out,
                             .tree = json_tree_new(out, true),
                             .view = view,
                             .e = view->c->diff.evidence,
                             .texts = texts};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w.e->basis.has_metric[metric])
            VEC_PUSH(out->pool, w.metrics, metric);
    return w;
}

/* With a key, NULL adds nothing. */
static void put_text(const struct table_writer *w, json_t *parent, const char *key,
                     const char *text)
{
    if (text || !key)
        json_put_text(w->tree, parent, key, text ? text_printable(w->out->pool, text) : NULL);
}

/* Adds the text's index among the page's texts, or null. */
static void put_shared_text(const struct table_writer *w, json_t *list, const char *text)
{
    struct page_texts *texts = w->texts;
    size_t index =
        text ? *map_insert(w->out->pool, &texts->by_text, key_string(text), texts->list.count) : 0;
    if (text && index == texts->list.count)
        VEC_PUSH(w->out->pool, texts->list, text);
    json_put_number(w->tree, list, NULL, text ? (double)index : ABSENT);
}

static void put_name(const struct table_writer *w, json_t *object, const char *name,
                     const char *label)
{
    put_text(w, object, "name", name);
    put_text(w, object, "label", strcmp(label, name) != 0 ? label : NULL);
}

static void put_metric(const struct table_writer *w, json_t *list, enum metric metric)
{
    json_t *entry = json_put(w->tree, list, NULL, json_object());
    put_text(w, entry, "key", metrics[metric].option);
    put_text(w, entry, "title", metric_title(w->out->pool, w->e, metric));
    json_put_number(w->tree, entry, "places", figure_places(w->e, metric));
    json_put_number(w->tree, entry, "worse", metrics[metric].worse);
    json_put(w->tree, entry, "isCount", json_boolean(metric_is_count(metric)));
    json_put(w->tree, entry, "isCost", json_boolean(metric == w->e->basis.cost));
    json_put(w->tree, entry, "isDefault", json_boolean(metric == w->view->c->shown.metric));
}

static void put_runs(const struct table_writer *w, json_t *list)
{
    struct pool *pool = w->out->pool;
    id_list runs = {0};
    for (uint32_t run = 0; run < w->e->plan.count; run++)
        VEC_PUSH(pool, runs, run);
    string_list titles = {run_titles(pool, w->e, &runs), runs.count, runs.count};
    const char **labels = labels_fit(pool, &titles, COLUMN_LABEL_WIDTH).at;
    VEC_EACH (run, runs) {
        json_t *entry = json_put(w->tree, list, NULL, json_object());
        put_name(w, entry, w->e->plan.runs[*run].name, labels[*run]);
        json_put(w->tree, entry, "hasAllPaths", json_boolean(run_has_all_paths(w->e, *run)));
    }
}

static void write_headings(const struct table_writer *w)
{
    json_t *root = json_start(w->tree, json_object());
    put_runs(w, json_put(w->tree, root, "runs", json_array()));
    json_t *list = json_put(w->tree, root, "metrics", json_array());
    VEC_EACH (metric, w->metrics)
        put_metric(w, list, *metric);
    json_t *features = json_put(w->tree, root, "features", json_array());
    for (size_t i = 0; i < LOOP_SHOWN_FEATURES; i++)
        put_text(w, features, NULL, loop_features[i].title);
    json_put_number(w->tree, root, "vectorization", LOOP_VECTORIZATION);
    json_put_number(w->tree, root, "vectorBits", LOOP_VECTOR_BITS);
    json_put(w->tree, root, "addsUp", json_boolean(w->view->outline.adds_up));
    json_put(w->tree, root, "hotspotsAddUp", json_boolean(w->e->basis.costs_add_up));
    json_flush_members(w->tree);
}

static void put_values(const struct table_writer *w, json_t *root, const struct row *row)
{
    json_t *runs = json_put(w->tree, root, "values", json_array());
    for (size_t run = 0; run < w->e->plan.count; run++) {
        struct cell cell = cell_at(w->e, row, run);
        json_t *values = json_put(w->tree, runs, NULL, cell.count ? json_array() : json_integer(0));
        for (size_t i = 0; cell.count && i < w->metrics.count; i++)
            json_put_number(w->tree, values, NULL, cell_value(cell, w->metrics.at[i]));
    }
}

/* A symbol that is spelt like its row says nothing more, unless there are others. */
static void put_symbols(struct table_writer *w, json_t *root, const struct row *row)
{
    bool all_alike = true;
    for (size_t i = 0; all_alike && i < row->count; i++)
        all_alike = !strcmp(reference_symbol(w->e, &row->references[i])->name, row->label);
    if (all_alike)
        return;
    json_t *list = json_put(w->tree, root, "symbols", json_array());
    struct map position = {0};
    for (struct cell cell = {0}; cell_next(w->e, row, &cell);) {
        cell_symbols(w->out->pool, w->e, cell, &w->symbols);
        VEC_EACH (symbol, w->symbols.list) {
            size_t count = json_array_size(list);
            uint32_t index =
                *map_insert(w->out->pool, &position, key_text(symbol_name(symbol->symbol)), count);
            if (index == count)
                put_text(w, json_put(w->tree, list, NULL, json_array()), NULL,
                         symbol->symbol->name);
            json_put_number(w->tree, json_array_get(list, index), NULL,
                            (double)cell_run(w->e, cell));
        }
    }
    map_clear(w->out->pool, &position);
}

static void put_hotspot_facts(const struct table_writer *w, json_t *root,
                              const struct branch *branch)
{
    json_t *runs = json_put(w->tree, root, "facts", json_array());
    for (size_t run = 0; run < w->e->plan.count; run++) {
        struct hotspot_view view =
            hotspot_view(w->e, branch->table, cell_at(w->e, branch->term.row, run));
        json_t *facts = json_put(w->tree, runs, NULL, json_array());
        put_text(w, facts, NULL, source_range_spelling(w->out->pool, view.source));
        put_shared_text(w, facts, quote_hotspot(&w->texts->quotes, w->e, branch, run));
        for (size_t i = 0; view.loop && i < LOOP_SHOWN_FEATURES; i++)
            json_put_number(w->tree, facts, NULL, view.loop->features[i]);
    }
}

static void put_neighbours(const struct table_writer *w, json_t *root, const struct row *row,
                           enum direction direction)
{
    struct pool *pool = w->out->pool;
    const link_list *links = &w->view->c->extras->links[direction];
    if (!links->count || !row_is_hot_with_callees(w->e, row))
        return;
    neighbour_list neighbours = neighbours_of(pool, w->e, links, row, MOST_NEIGHBOURS);
    json_t *list =
        json_put(w->tree, root, direction == TO_CALLERS ? "callers" : "callees", json_array());
    VEC_EACH (neighbour, neighbours) {
        json_t *entry = json_put(w->tree, list, NULL, json_object());
        uint32_t branch = outline_find(&w->view->outline, (struct term){.row = neighbour->row});
        if (branch != NO_INDEX)
            json_put_number(w->tree, entry, "row", branch);
        else
            put_text(w, entry, "name", neighbour_label(pool, neighbour, direction));
        json_t *costs = json_put(w->tree, entry, "costs", json_array());
        for (size_t run = 0; run < w->e->plan.count; run++)
            json_put_number(w->tree, costs, NULL, neighbour->costs[run]);
    }
}

static void describe_row(struct table_writer *w, json_t *root, const struct branch *branch)
{
    const struct row *row = branch->term.row;
    put_text(w, root, "source", position_text(w->out->pool, row->about));
    put_text(w, root, "module", row_module(row));
    put_text(w, root, "category", row->about->category);
    if (row->fastest != NO_INDEX) {
        json_put_number(w->tree, root, "fastest", row->fastest);
        json_put(w->tree, root, "hasClearLead", json_boolean(row->is_clearly_fastest));
    }
    put_values(w, root, row);
    if (row->is_hotspot) {
        put_text(w, root, "kind", grouping_names[branch->table->grouping]);
        put_text(w, root, "within", row->within->name);
        put_hotspot_facts(w, root, branch);
        return;
    }
    if (row->is_runtime)
        put_text(w, root, "kind", "runtime");
    else
        put_symbols(w, root, row);
    put_neighbours(w, root, row, TO_CALLERS);
    if (!row->is_runtime)
        put_neighbours(w, root, row, TO_CALLEES);
}

void write_table_rows(struct output *out, const struct page_view *view, struct page_texts *texts)
{
    struct table_writer w = writer_for(out, view, texts);
    string_list names = {0};
    VEC_EACH (branch, view->outline.branches)
        VEC_PUSH(out->pool, names, term_label(branch->term));
    const char **labels = labels_fit(out->pool, &names, TABLE_LABEL_WIDTH).at;
    output_text(out, "<script id=\"data\" type=\"application/json\">{");
    write_headings(&w);
    output_text(out, ",\"rows\":[");
    VEC_EACH (branch, view->outline.branches) {
        json_t *root = json_start(w.tree, json_object());
        put_name(&w, root, term_label(branch->term), labels[branch->id]);
        if (branch->parent != NO_INDEX)
            json_put_number(w.tree, root, "parent", branch->parent);
        if (branch->term.row)
            describe_row(&w, root, branch);
        else
            put_text(&w, root, "kind", branch->id + 1 == names.count ? "total" : "remainder");
        output_text(out, branch->id ? ",\n" : "\n");
        json_flush(w.tree);
    }
    output_text(out, "],\n");
    json_t *tail = json_start(w.tree, json_object());
    json_t *list = json_put(w.tree, tail, "texts", json_array());
    VEC_EACH (text, texts->list)
        json_put_text(w.tree, list, NULL, *text);
    json_flush_members(w.tree);
    output_text(out, "}</script>\n");
}

static void put_row_change(const struct table_writer *w, json_t *runs, struct term term, size_t run)
{
    const struct evidence *e = w->e;
    struct change cost = term_change(e, term, run, e->basis.cost);
    bool is_unknown = cost.presence == PRESENT_UNKNOWN;
    if (!is_compared(e, run) || cost.presence == PRESENT_IN_NEITHER ||
        (is_unknown && !is_known(cost.delta))) {
        json_put_number(w->tree, runs, NULL, is_unknown);
        return;
    }
    const char *status = is_unknown ? "?" : presence_names[cost.presence];
    json_t *change = json_put(w->tree, runs, NULL, json_array());
    put_text(w, change, NULL, status ? status : "");
    json_put_number(w->tree, change, NULL, cost.significant);
    VEC_EACH (metric, w->metrics)
        json_put_number(w->tree, change, NULL, term_change(e, term, run, *metric).delta);
}

static void put_sum_change(const struct table_writer *w, json_t *runs, struct term term, size_t run)
{
    struct change change = term_change(w->e, term, run, w->e->basis.cost);
    json_t *pair = json_put(w->tree, runs, NULL, json_array());
    json_put_number(w->tree, pair, NULL, change.value);
    json_put_number(w->tree, pair, NULL, change.delta);
}

static void put_line_code(const struct table_writer *w, json_t *line,
                          const struct side_by_side *both, const struct line_code *code,
                          enum side side)
{
    json_t *entry = json_put(w->tree, line, NULL, code->is_present ? json_array() : json_null());
    if (!code->is_present)
        return;
    struct text listing = {.pool = w->out->pool};
    VEC_EACH (instruction, code->instructions)
        text_printf(&listing, "%s%s", listing.bytes.count ? "\n" : "",
                    text_printable(w->out->pool, *instruction));
    json_put_number(w->tree, entry, NULL, code->line);
    json_put_number(w->tree, entry, NULL, code->cost);
    put_shared_text(
        w, entry,
        quote_line(&w->texts->quotes, w->e, both->runs[side], both->files[side], code->line));
    put_shared_text(w, entry, listing.bytes.count ? text_string(&listing) : NULL);
}

static void put_loop(const struct table_writer *w, json_t *loops, const struct branch *branch,
                     size_t run)
{
    size_t left_out = 0;
    struct side_by_side both = quote_loop(&w->texts->quotes, w->e, branch, run, &left_out);
    if (!both.lines.count)
        return;
    json_t *loop = json_put(w->tree, loops, NULL, json_object());
    json_put_number(w->tree, loop, "row", branch->id);
    json_put_number(w->tree, loop, "run", (double)run);
    json_put_number(w->tree, loop, "leftOut", (double)left_out);
    json_put(w->tree, loop, "isSame", json_boolean(both.has_same_instructions));
    json_t *lines = json_put(w->tree, loop, "lines", json_array());
    VEC_EACH (aligned, both.lines) {
        json_t *line = json_put(w->tree, lines, NULL, json_array());
        for (enum side side = 0; side < SIDE_COUNT; side++)
            put_line_code(w, line, &both, &aligned->sides[side], side);
    }
}

static void write_columns_and_loops(const struct table_writer *w)
{
    json_t *root = json_start(w->tree, json_object());
    json_t *columns = json_put(w->tree, root, "columns", json_array());
    id_list runs = outline_columns(w->out->pool, w->view->c);
    VEC_EACH (run, runs) {
        json_t *column = json_put(w->tree, columns, NULL, json_object());
        json_put_number(w->tree, column, "run", *run);
        if (is_compared(w->e, *run))
            json_put_number(w->tree, column, "baseline", (double)baseline_of(w->e, *run));
    }
    id_list compared = runs_by_interest(w->out->pool, w->view->c);
    const id_list *shown = compared.count ? &compared : &runs;
    json_t *order = json_put(w->tree, root, "byInterest", json_array());
    VEC_EACH (run, *shown)
        json_put_number(w->tree, order, NULL, *run);
    json_t *loops = json_put(w->tree, root, "loops", json_array());
    VEC_EACH (branch, w->view->outline.branches)
        for (size_t i = 0; i < shown->count && json_array_size(loops) < w->view->most_loops; i++)
            put_loop(w, loops, branch, shown->at[i]);
    json_flush_members(w->tree);
}

void write_table_changes(struct output *out, const struct page_view *view, struct page_texts *texts)
{
    struct table_writer w = writer_for(out, view, texts);
    output_text(out, "<script class=\"changes\" type=\"application/json\">{");
    write_columns_and_loops(&w);
    output_text(out, ",\"rows\":{");
    const char *separator = "";
    VEC_EACH (branch, view->outline.branches) {
        struct term term = branch->term;
        if (term.row && term.row->weight < view->least_weight)
            continue;
        json_t *changes = json_start(w.tree, json_array());
        for (size_t run = 0; run < w.e->plan.count; run++) {
            if (term.row)
                put_row_change(&w, changes, term, run);
            else
                put_sum_change(&w, changes, term, run);
        }
        output_printf(out, "%s\n\"%u\":", separator, branch->id);
        json_flush(w.tree);
        separator = ",";
    }
    output_text(out, "}}</script>\n");
}
