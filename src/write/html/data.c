/* Writes the figures of the page's table and flame graph, as the JSON that assets/data.js reads. */
#include "report/wording.h"
#include "write/html/html.h"
#include "write/json_writer.h"

enum {
    COLUMN_LABEL_WIDTH = 36,
    WIDEST_FLAME_LABEL = 48,
    NARROWEST_FLAME_LABEL = 12,
    MOST_NEIGHBOURS = 6
};

struct data_writer {
    struct pool *pool;
    struct json *json;
    const comparison *c;
    const struct evidence *e;
    struct quotes *quotes;
    VEC(enum metric) metrics;
    struct symbol_cells symbols;
    /* Symbol names, source lines and instructions recur often, so the page stores each only once.
     */
    string_list texts;
    struct map texts_by_content;
};

static void write_printable(const struct data_writer *w, const char *key, const char *text)
{
    if (text)
        json_text(w->json, key, text_printable(w->pool, text));
}

static void write_figure(const struct data_writer *w, double value)
{
    if (isfinite(value))
        json_figure(w->json, NULL, value);
    else
        json_text(w->json, NULL, NULL);
}

static void write_figures(const struct data_writer *w, const char *key, const double *values,
                          size_t count)
{
    json_open(w->json, key, '[');
    for (size_t i = 0; i < count; i++)
        write_figure(w, values[i]);
    json_close(w->json);
}

static void write_ids(const struct data_writer *w, const char *key, const id_list *ids)
{
    json_open(w->json, key, '[');
    VEC_EACH (id, *ids)
        write_figure(w, *id);
    json_close(w->json);
}

/* Writes a text's index in the list of shared texts, or null for NULL. */
static void write_shared_text(struct data_writer *w, const char *text)
{
    if (!text) {
        json_text(w->json, NULL, NULL);
        return;
    }
    size_t index = *map_insert(w->pool, &w->texts_by_content, key_string(text), w->texts.count);
    if (index == w->texts.count)
        VEC_PUSH(w->pool, w->texts, text);
    write_figure(w, (double)index);
}

static void write_name(const struct data_writer *w, const char *name, const char *label)
{
    write_printable(w, "name", name);
    write_printable(w, "label", strcmp(label, name) != 0 ? label : NULL);
}

static void write_runs(const struct data_writer *w)
{
    const struct frame_index *frames = w->c->diff.functions->frames;
    id_list runs = {0};
    for (uint32_t run = 0; run < w->e->plan.count; run++)
        VEC_PUSH(w->pool, runs, run);
    string_list titles = {run_titles(w->pool, w->e, &runs), runs.count, runs.count};
    const char **labels = labels_fit(w->pool, &titles, COLUMN_LABEL_WIDTH).at;
    json_open(w->json, "runs", '[');
    VEC_EACH (run, runs) {
        json_open(w->json, NULL, '{');
        write_name(w, w->e->plan.runs[*run].name, labels[*run]);
        json_flag(w->json, "hasAllPaths", frames && frames->has_all_paths[*run]);
        json_close(w->json);
    }
    json_close(w->json);
}

static void write_metrics(const struct data_writer *w)
{
    json_open(w->json, "metrics", '[');
    VEC_EACH (metric, w->metrics) {
        json_open(w->json, NULL, '{');
        json_text(w->json, "key", metrics[*metric].option);
        write_printable(w, "title", metric_title(w->pool, w->e, *metric));
        json_number(w->json, "places", figure_places(w->e, *metric));
        json_number(w->json, "worse", metrics[*metric].worse);
        json_flag(w->json, "isCount", metric_is_count(*metric));
        json_flag(w->json, "isCost", *metric == w->e->basis.cost);
        json_flag(w->json, "isDefault", *metric == w->c->shown.metric);
        json_close(w->json);
    }
    json_close(w->json);
    json_open(w->json, "features", '[');
    for (size_t i = 0; i < LOOP_SHOWN_FEATURES; i++)
        json_text(w->json, NULL, loop_features[i].title);
    json_close(w->json);
    json_number(w->json, "vectorization", LOOP_VECTORIZATION);
    json_number(w->json, "vectorBits", LOOP_VECTOR_BITS);
}

static void write_values(const struct data_writer *w, const struct row *row)
{
    json_open(w->json, "values", '[');
    for (size_t run = 0; run < w->e->plan.count; run++) {
        struct cell cell = cell_at(w->e, row, run);
        json_open(w->json, NULL, '[');
        for (size_t i = 0; cell.count && i < w->metrics.count; i++)
            write_figure(w, cell_value(cell, w->metrics.at[i]));
        json_close(w->json);
    }
    json_close(w->json);
}

/* Lists a row's symbols in each run, unless they are all spelt like the row's own name. */
static void write_symbols(struct data_writer *w, const struct row *row)
{
    bool all_alike = true;
    for (size_t i = 0; all_alike && i < row->count; i++)
        all_alike = !strcmp(reference_symbol(w->e, &row->references[i])->name, row->label);
    if (all_alike)
        return;
    json_open(w->json, "symbols", '[');
    for (size_t run = 0; run < w->e->plan.count; run++) {
        cell_symbols(w->pool, w->e, cell_at(w->e, row, run), &w->symbols);
        json_open(w->json, NULL, '[');
        VEC_EACH (symbol, w->symbols.list)
            write_shared_text(w, text_printable(w->pool, symbol->symbol->name));
        json_close(w->json);
    }
    json_close(w->json);
}

static void write_hotspot(struct data_writer *w, const struct table *table, const struct row *row)
{
    json_text(w->json, "kind", grouping_names[table->grouping]);
    write_printable(w, "within", row->within->name);
    json_open(w->json, "facts", '[');
    for (size_t run = 0; run < w->e->plan.count; run++) {
        struct hotspot_view view = hotspot_view(w->e, table, cell_at(w->e, row, run));
        const char *source = source_range_spelling(w->pool, view.source);
        bool is_quoted = source && row->share >= HOT_LINE_PCT;
        json_open(w->json, NULL, '[');
        json_text(w->json, NULL, source ? text_printable(w->pool, source) : NULL);
        write_shared_text(w, is_quoted ? quote_hotspot(w->quotes, w->e, run, view) : NULL);
        for (size_t i = 0; view.loop && i < LOOP_SHOWN_FEATURES; i++)
            write_figure(w, view.loop->features[i]);
        json_close(w->json);
    }
    json_close(w->json);
}

static void write_neighbours(const struct data_writer *w, const struct row *row,
                             enum direction direction)
{
    neighbour_list neighbours =
        main_neighbours(w->pool, w->e, &w->c->calls[direction], row, MOST_NEIGHBOURS);
    json_open_optional(w->json, direction == TO_CALLERS ? "callers" : "callees", '[');
    VEC_EACH (neighbour, neighbours) {
        uint32_t id = page_row_id(&w->c->page->views.at[0], (struct term){.row = neighbour->row});
        json_open(w->json, NULL, '{');
        if (id != NO_INDEX)
            json_number(w->json, "row", id);
        else
            write_printable(w, "name", neighbour_label(w->pool, neighbour, direction));
        write_figures(w, "costs", neighbour->costs, w->e->plan.count);
        json_close(w->json);
    }
    json_close(w->json);
}

static void describe_row(struct data_writer *w, const struct table *table, const struct row *row)
{
    write_printable(w, "source", position_text(w->pool, row->about));
    write_printable(w, "module", row_module(row));
    write_printable(w, "category", row->about->category);
    json_optional_number(w->json, "fastest", row->fastest == NO_INDEX ? ABSENT : row->fastest);
    json_flag(w->json, "isClearlyFastest", row->is_clearly_fastest);
    write_values(w, row);
    write_neighbours(w, row, TO_CALLERS);
    if (row->is_hotspot) {
        write_hotspot(w, table, row);
    } else if (row->is_runtime) {
        json_text(w->json, "kind", "runtime");
    } else {
        write_symbols(w, row);
        write_neighbours(w, row, TO_CALLEES);
    }
}

static void write_rows(struct data_writer *w, const struct page_view *view)
{
    string_list names = {0};
    VEC_EACH (row, view->rows)
        VEC_PUSH(w->pool, names, term_label(row->term));
    const char **labels = labels_fit(w->pool, &names, TABLE_LABEL_WIDTH).at;
    json_open(w->json, "rows", '[');
    VEC_EACH (row, view->rows) {
        json_new_line(w->json, 0);
        json_open(w->json, NULL, '{');
        write_name(w, term_label(row->term), labels[row->id]);
        json_optional_number(w->json, "parent", row->parent == NO_INDEX ? ABSENT : row->parent);
        if (row->term.row)
            describe_row(w, row->table, row->term.row);
        else
            json_text(w->json, "kind", row == &VEC_LAST(view->rows) ? "total" : "remainder");
        json_close(w->json);
    }
    json_close(w->json);
}

static void write_change(const struct data_writer *w, const struct evidence *e, struct term term,
                         size_t run)
{
    struct change cost = term_change(e, term, run, e->basis.cost);
    bool is_unknown = cost.presence == PRESENT_UNKNOWN;
    if (term.row && (!is_compared(e, run) || cost.presence == PRESENT_IN_NEITHER ||
                     (is_unknown && !is_known(cost.delta)))) {
        write_figure(w, is_unknown);
        return;
    }
    json_open(w->json, NULL, '[');
    if (term.row) {
        json_text(w->json, NULL, is_unknown ? "?" : span_of(presence_names[cost.presence]).at);
        write_figure(w, cost.significant);
        VEC_EACH (metric, w->metrics)
            write_figure(w, term_change(e, term, run, *metric).delta);
    } else {
        write_figure(w, cost.value);
        write_figure(w, cost.delta);
    }
    json_close(w->json);
}

static void write_line_code(struct data_writer *w, const struct side_by_side *both,
                            const struct line_code *code, enum side side)
{
    if (!code->is_present) {
        json_text(w->json, NULL, NULL);
        return;
    }
    struct text listing = {.pool = w->pool};
    VEC_EACH (instruction, code->instructions)
        text_printf(&listing, "%s%s", listing.bytes.count ? "\n" : "",
                    text_printable(w->pool, *instruction));
    w->quotes->has_instructions |= code->instructions.count > 0;
    json_open(w->json, NULL, '[');
    write_figure(w, code->line);
    write_figure(w, code->cost);
    write_shared_text(w,
                      quote_line(w->quotes, w->e, both->runs[side], both->files[side], code->line));
    write_shared_text(w, text_string(&listing));
    json_close(w->json);
}

static void write_loop(struct data_writer *w, const struct page_loop *loop)
{
    json_open(w->json, NULL, '{');
    json_number(w->json, "row", loop->row);
    json_number(w->json, "run", (double)loop->code.runs[SIDE_RUN]);
    json_number(w->json, "leftOut", (double)loop->lines_left_out);
    json_flag(w->json, "isSame", loop->code.has_same_instructions);
    json_open(w->json, "lines", '[');
    VEC_EACH (line, loop->code.lines) {
        json_open(w->json, NULL, '[');
        for (enum side side = 0; side < SIDE_COUNT; side++)
            write_line_code(w, &loop->code, &line->sides[side], side);
        json_close(w->json);
    }
    json_close(w->json);
    json_close(w->json);
}

static void write_view(struct data_writer *w, const struct page_view *view)
{
    const struct evidence *e = view->c->diff.evidence;
    json_open(w->json, NULL, '{');
    json_open(w->json, "columns", '[');
    VEC_EACH (run, view->columns) {
        json_open(w->json, NULL, '{');
        json_number(w->json, "run", *run);
        if (is_compared(e, *run))
            json_number(w->json, "baseline", (double)baseline_of(e, *run));
        json_close(w->json);
    }
    json_close(w->json);
    write_ids(w, "byInterest", &view->by_interest);
    json_open(w->json, "loops", '[');
    VEC_EACH (loop, view->loops)
        write_loop(w, loop);
    json_close(w->json);
    json_open(w->json, "changes", '{');
    VEC_EACH (row, view->rows) {
        json_new_line(w->json, 0);
        json_open(w->json, pool_printf(w->pool, "%u", row->id), '[');
        for (size_t run = 0; run < e->plan.count; run++)
            write_change(w, e, row->term, run);
        json_close(w->json);
    }
    json_close(w->json);
    json_close(w->json);
}

static void write_flame_tree(struct data_writer *w, const char *key, const struct merged_tree *tree)
{
    const row_list *rows = w->c->page->flame.rows;
    json_open(w->json, key, '[');
    for (size_t i = 0; i < tree->nodes.count; i++) {
        struct call_node node = tree->nodes.at[i];
        write_figure(w, i ? node.parent : ABSENT);
        write_shared_text(w, node.frame == NO_INDEX
                                 ? NULL
                                 : text_printable(w->pool, rows->at[node.frame]->label));
        for (size_t column = 0; column < tree->columns; column++)
            write_figure(w, round_ratio(merged_costs(tree, i)[column].weight));
    }
    json_close(w->json);
}

/*
 * Writes the flame graph, and must come before any other call of write_shared_text. It writes short
 * labels for all of `w->texts`, which should hold only the flame graph's names.
 */
static void write_flame(struct data_writer *w, const struct flame *flame)
{
    enum metric cost = additive_cost(&w->e->basis);
    json_open(w->json, "flame", '{');
    write_printable(w, "title",
                    pool_printf(w->pool, "%s%s", metric_title(w->pool, w->e, cost),
                                cost == METRIC_WALL_TIME ? " on the CPU" : ""));
    write_printable(w, "unit", metric_is_count(cost) ? NULL : w->e->basis.unit);
    json_number(w->json, "places", figure_places(w->e, cost));
    write_ids(w, "runs", &flame->runs);
    write_figures(w, "noise", flame->noise, flame->runs.count);
    write_flame_tree(w, "topDown", &flame->top_down);
    write_flame_tree(w, "bottomUp", &flame->bottom_up);
    json_open(w->json, "labels", '[');
    for (size_t width = WIDEST_FLAME_LABEL; width >= NARROWEST_FLAME_LABEL; width /= 2) {
        const char **labels = labels_fit(w->pool, &w->texts, width).at;
        for (size_t i = 0; i < w->texts.count; i++)
            labels[i] = strcmp(labels[i], w->texts.at[i]) != 0 ? labels[i] : NULL;
        json_texts(w->json, NULL, &(string_list){labels, w->texts.count, w->texts.count});
    }
    json_close(w->json);
    json_close(w->json);
}

void write_page_data(struct output *out, const comparison *c, struct quotes *quotes)
{
    struct json *json = &(struct json){.out = out, .in_script = true};
    struct data_writer w = {out->pool, json, c, c->diff.evidence, .quotes = quotes};
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w.e->basis.has_metric[metric])
            VEC_PUSH(out->pool, w.metrics, metric);
    output_text(out, "<script id=\"data\" type=\"application/json\">");
    json_open(json, NULL, '{');
    if (c->page->flame.top_down.nodes.count)
        write_flame(&w, &c->page->flame);
    write_runs(&w);
    write_metrics(&w);
    json_flag(json, "addsUp", c->page->adds_up);
    json_flag(json, "hotspotsAddUp", w.e->basis.costs_add_up);
    write_rows(&w, &c->page->views.at[0]);
    json_open(json, "views", '[');
    VEC_EACH (view, c->page->views)
        write_view(&w, view);
    json_close(json);
    json_texts(json, "texts", &w.texts);
    json_close(json);
    output_text(out, "</script>\n");
}
