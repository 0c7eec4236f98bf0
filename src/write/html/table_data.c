#include "write/html/table_data.h"

#include "base/text.h"
#include "report/fit/labels.h"
#include "report/wording.h"
#include "write/html/markup.h"
#include "write/json_tree.h"

enum {
    COLUMN_LABEL_WIDTH = 36
};

struct table_writer {
    struct output *out;
    struct json_tree *tree;
    const struct evidence *e;
    VEC(enum metric) metrics;
    struct symbol_cells symbols;
};

static struct table_writer writer_for(struct output *out, const comparison *c)
{
    struct table_writer w = {.out = out, .tree = json_tree_new(out, true), .e = c->diff.evidence};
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

static void put_name(const struct table_writer *w, json_t *object, const char *name,
                     const char *label)
{
    put_text(w, object, "name", name);
    put_text(w, object, "label", strcmp(label, name) != 0 ? label : NULL);
}

static void put_metric(const struct table_writer *w, const comparison *c, json_t *list,
                       enum metric metric)
{
    json_t *entry = json_put(w->tree, list, NULL, json_object());
    put_text(w, entry, "key", metrics[metric].option);
    put_text(w, entry, "title", metric_title(w->out->pool, w->e, metric));
    json_put_number(w->tree, entry, "places", figure_places(w->e, metric));
    json_put_number(w->tree, entry, "worse", metrics[metric].worse);
    json_put(w->tree, entry, "isCount", json_boolean(metric_is_count(metric)));
    json_put(w->tree, entry, "isCost", json_boolean(metric == w->e->basis.cost));
    json_put(w->tree, entry, "isDefault", json_boolean(metric == c->shown.metric));
}

static void write_headings(const struct table_writer *w, const comparison *c,
                           const struct page_outline *outline)
{
    json_t *root = json_start(w->tree, json_object());
    json_t *runs = json_put(w->tree, root, "runs", json_array()),
           *list = json_put(w->tree, root, "metrics", json_array()),
           *features = json_put(w->tree, root, "features", json_array());
    const char **labels = run_labels(w->out->pool, w->e, COLUMN_LABEL_WIDTH);
    for (size_t run = 0; run < w->e->plan.count; run++)
        put_name(w, json_put(w->tree, runs, NULL, json_object()), w->e->plan.runs[run].name,
                 labels[run]);
    VEC_EACH (metric, w->metrics)
        put_metric(w, c, list, *metric);
    for (size_t i = 0; i < LOOP_SHOWN_FEATURES; i++)
        put_text(w, features, NULL, loop_features[i].title);
    json_put_number(w->tree, root, "vectorization", LOOP_VECTORIZATION);
    put_text(w, root, "spot", c->diff.hotspots ? grouping_names[c->diff.hotspots->grouping] : NULL);
    json_put(w->tree, root, "addsUp", json_boolean(outline->adds_up));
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
        for (size_t i = 0; view.loop && i < LOOP_SHOWN_FEATURES; i++)
            json_put_number(w->tree, facts, NULL, view.loop->features[i]);
    }
}

static void describe_row(struct table_writer *w, json_t *root, const struct branch *branch)
{
    const struct row *row = branch->term.row;
    put_text(w, root, "kind", row->is_runtime ? "runtime" : row->is_hotspot ? "spot" : NULL);
    put_text(w, root, "source", row->about->source);
    put_text(w, root, "within", row->is_hotspot ? row->within->name : NULL);
    put_text(w, root, "module", row_module(row));
    put_text(w, root, "category", row->about->category);
    if (branch->hotspots_left_out)
        json_put_number(w->tree, root, "spotsLeftOut", branch->hotspots_left_out);
    if (row->fastest != NO_INDEX) {
        json_put_number(w->tree, root, "fastest", row->fastest);
        json_put(w->tree, root, "hasClearLead", json_boolean(row->has_clear_lead));
    }
    put_values(w, root, row);
    if (row->is_hotspot)
        put_hotspot_facts(w, root, branch);
    else if (!row->is_runtime)
        put_symbols(w, root, row);
}

void write_table_rows(struct output *out, const comparison *c, const struct page_outline *outline)
{
    struct table_writer w = writer_for(out, c);
    string_list names = {0};
    VEC_EACH (branch, outline->branches)
        VEC_PUSH(out->pool, names, term_label(branch->term));
    const char **labels = labels_fit(out->pool, &names, TABLE_LABEL_WIDTH).at;
    output_text(out, "<script id=\"data\" type=\"application/json\">{");
    write_headings(&w, c, outline);
    output_text(out, ",\"rows\":[");
    for (size_t i = 0; i < outline->branches.count; i++) {
        const struct branch *branch = &outline->branches.at[i];
        json_t *root = json_start(w.tree, json_object());
        put_name(&w, root, term_label(branch->term), labels[i]);
        if (branch->parent != NO_INDEX)
            json_put_number(w.tree, root, "parent", branch->parent);
        if (branch->term.row)
            describe_row(&w, root, branch);
        else
            put_text(&w, root, "kind", branch->term.sum == outline->total ? "total" : "remainder");
        output_text(out, i ? ",\n" : "\n");
        json_flush(w.tree);
    }
    output_text(out, "]}</script>\n");
}

static void put_row_change(const struct table_writer *w, json_t *runs, const struct row *row,
                           size_t run)
{
    const struct evidence *e = w->e;
    struct cell own = cell_at(e, row, run), base = cell_at(e, row, baseline_of(e, run));
    struct change cost = cell_change(e, row, own, base, e->basis.cost);
    bool has_deltas = is_compared(e, run) && cost.presence != PRESENT_IN_NEITHER &&
                      cost.presence != PRESENT_UNKNOWN;
    if (!has_deltas) {
        json_put_number(w->tree, runs, NULL, cost.presence == PRESENT_UNKNOWN);
        return;
    }
    json_t *change = json_put(w->tree, runs, NULL, json_array());
    put_text(w, change, NULL, presence_names[cost.presence] ? presence_names[cost.presence] : "");
    json_put_number(w->tree, change, NULL, cost.significant);
    VEC_EACH (metric, w->metrics)
        json_put_number(w->tree, change, NULL, cell_change(e, row, own, base, *metric).delta);
}

static void put_sum_change(const struct table_writer *w, json_t *runs, struct term term, size_t run)
{
    struct change change = term_change(w->e, term, run, w->e->basis.cost);
    json_t *pair = json_put(w->tree, runs, NULL, json_array());
    json_put_number(w->tree, pair, NULL, change.value);
    json_put_number(w->tree, pair, NULL, change.delta);
}

void write_table_changes(struct output *out, const comparison *c,
                         const struct page_outline *outline, double least_weight)
{
    struct table_writer w = writer_for(out, c);
    json_t *root = json_start(w.tree, json_object());
    json_t *columns = json_put(w.tree, root, "columns", json_array());
    id_list runs = outline_columns(out->pool, c);
    VEC_EACH (run, runs) {
        json_t *column = json_put(w.tree, columns, NULL, json_object());
        json_put_number(w.tree, column, "run", *run);
        if (is_compared(w.e, *run))
            json_put_number(w.tree, column, "baseline", (double)baseline_of(w.e, *run));
    }

    output_text(out, "<script class=\"changes\" type=\"application/json\">{");
    json_flush_members(w.tree);
    output_text(out, ",\"rows\":{");
    for (size_t i = 0, written = 0; i < outline->branches.count; i++) {
        struct term term = outline->branches.at[i].term;
        if (term.row && term.row->weight < least_weight)
            continue;
        json_t *changes = json_start(w.tree, json_array());
        for (size_t run = 0; run < w.e->plan.count; run++) {
            if (term.row)
                put_row_change(&w, changes, term.row, run);
            else
                put_sum_change(&w, changes, term, run);
        }
        output_printf(out, "%s\n\"%zu\":", written++ ? "," : "", i);
        json_flush(w.tree);
    }
    output_text(out, "}}</script>\n");
}
