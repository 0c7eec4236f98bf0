/* ovdiff's own JSON, a row to a line. data/ovdiff.schema.json describes it. */
#include "write/json_tree.h"

struct writer {
    struct output *out;
    struct json_tree *tree;
    const comparison *c;
    struct symbol_cells symbols;
};

static void put_measurement(struct json_tree *tree, json_t *list, const struct profile *profile)
{
    json_t *object = json_put(tree, list, NULL, json_object());
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        json_offer_number(tree, object, figure_keys[figure], profile->figures[figure]);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        json_offer_text(tree, object, fact_keys[fact], profile->facts[fact]);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (profile->traits[trait])
            json_put(tree, object, trait_keys[trait], json_true());
}

static void put_verdict(struct json_tree *tree, json_t *object, const comparison *c, size_t run)
{
    const struct outcome *outcome = &c->outcomes[run];
    json_put_number(tree, object, "rank", outcome->rank ? (double)outcome->rank : ABSENT);
    json_put_text(tree, object, "verdict", verdict_names[outcome->verdict]);
    json_put_number(tree, object, "total", ovdiff_run_total(c, run));
    json_put_number(tree, object, "delta", ovdiff_run_delta(c, run));
    json_put_number(tree, object, "delta_pct", round_places(outcome->delta_pct, 4));
    if (is_compared(c, run) && c->basis != BASIS_SHARE) {
        json_put_text(tree, object, "decided_by",
                      outcome->by_rank_test ? "rank_test" : "threshold");
        json_put(tree, object, "probable", json_boolean(outcome->is_probable));
        json_offer_number(tree, object, "threshold_pct", outcome->tie_pct);
        json_put_number(tree, object, "noise", outcome->noise);
        json_offer_number(tree, object, "p_value", outcome->p_value);
        json_offer_number(tree, object, "adjusted_p_value", outcome->adjusted_p_value);
    }
    if (outcome->rank && outcome->run->repeats.count > 1) {
        json_put_number(tree, object, "min_total", outcome->lowest);
        json_put_number(tree, object, "max_total", outcome->highest);
    }
}

static void write_contributions(struct writer *w, size_t run)
{
    struct pool *pool = pool_child(w->out->pool);
    contribution_list contributions = run_contributions(pool, w->c, run);
    output_text(w->out, ",\n   \"contributions\":[");
    VEC_EACH (contribution, contributions) {
        const struct row *row = contribution->row;
        json_t *object = json_start(w->tree, json_object());
        json_put_text(w->tree, object, "name",
                      row ? row->about->name : contribution->remainder->name);
        json_put_number(w->tree, object, "delta", contribution->delta);
        json_put_text(w->tree, object, "kind",
                      !row              ? contribution->remainder->kind
                      : row->is_runtime ? "runtime"
                                        : "row");
        if (row) {
            struct change change = row_change(w->c, row, run, w->c->cost);
            json_offer_text(w->tree, object, "module", row_module(row));
            json_offer_text(w->tree, object, "category",
                            row->is_runtime ? row->about->category : NULL);
            json_offer_text(w->tree, object, "status", presence_names[change.presence]);
            if (change.significant)
                json_put(w->tree, object, "significant", json_true());
        }
        output_text(w->out, contribution == contributions.at ? "\n    " : ",\n    ");
        json_flush(w->tree);
    }
    output_text(w->out, "]");
    pool_free(pool);
}

static void write_run(struct writer *w, size_t run)
{
    static const enum figure optional[] = {FIGURE_CPU_TIME, FIGURE_EVENTS,    FIGURE_SAMPLES,
                                           FIGURE_THREADS,  FIGURE_PROCESSES, FIGURE_PARTS};
    struct json_tree *tree = w->tree;
    const struct outcome *outcome = &w->c->outcomes[run];
    json_t *object = json_start(tree, json_object());
    json_put_text(tree, object, "name", outcome->name);
    put_verdict(tree, object, w->c, run);
    json_put_number(tree, object, figure_keys[FIGURE_WALL_TIME],
                    run_figure(outcome->run, FIGURE_WALL_TIME));
    json_put_number(tree, object, figure_keys[FIGURE_PROFILED_TIME],
                    run_figure(outcome->run, FIGURE_PROFILED_TIME));
    json_put_number(tree, object, "repeats", (double)outcome->run->repeats.count);
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        json_offer_number(tree, object, figure_keys[optional[i]],
                          run_figure(outcome->run, optional[i]));
    json_offer_text(tree, object, fact_keys[FACT_EVENT], run_fact(outcome->run, FACT_EVENT));
    json_offer_number(tree, object, "imbalance_pct", outcome->imbalance_pct);
    json_offer_number(tree, object, "gflops", outcome->gflops);
    json_offer_number(tree, object, "listed_pct", outcome->listed_pct);
    if (outcome->build) {
        json_put_texts(tree, object, "flags_added", &outcome->flags_added);
        json_put_texts(tree, object, "flags_removed", &outcome->flags_removed);
    }
    json_t *measurements = json_put(tree, object, "measurements", json_array());
    VEC_EACH (profile, outcome->run->repeats)
        put_measurement(tree, measurements, *profile);
    output_text(w->out, run ? ",\n  {" : "\n  {");
    json_flush_members(tree);
    write_contributions(w, run);
    output_text(w->out, "}");
}

static void put_values(const struct writer *w, json_t *object, struct cell cell)
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w->c->has_metric[metric])
            json_offer_number(w->tree, object, metrics[metric].key, cell_value(cell, metric));
}

static void put_repeats(const struct writer *w, json_t *symbol, struct cell cell)
{
    json_t *repeats = json_put(w->tree, symbol, "repeats", json_array());
    for (size_t repeat = 0; repeat < cell.run->repeats.count; repeat++) {
        bool present = cell_of_repeat(cell, repeat).count;
        json_t *object = json_put(w->tree, repeats, NULL, present ? json_object() : json_null());
        for (enum metric metric = 0; present && metric < METRIC_COUNT; metric++)
            if (w->c->has_metric[metric])
                json_offer_number(w->tree, object, metrics[metric].key,
                                  cell_value_in_repeat(cell, repeat, metric));
    }
}

static void put_symbols(struct writer *w, json_t *object, struct cell cell)
{
    json_t *list = json_put(w->tree, object, "symbols", json_array());
    cell_symbols(w->out->pool, w->c, cell, &w->symbols);
    VEC_EACH (symbol, w->symbols.list) {
        json_t *entry = json_put(w->tree, list, NULL, json_object());
        json_put_text(w->tree, entry, "name", symbol->symbol->name);
        json_put_text(w->tree, entry, "module", symbol->module);
        json_offer_text(w->tree, entry, "source", symbol->symbol->source);
        put_values(w, entry, symbol->cell);
        if (cell.run->repeats.count > 1)
            put_repeats(w, entry, symbol->cell);
    }
}

static void put_changes(const struct writer *w, json_t *object, const struct row *row, size_t run)
{
    struct cell own = cell_at(w->c, row, run), base = cell_at(w->c, row, w->c->baseline);
    struct change cost = cell_change(w->c, row, own, base, w->c->cost);
    if (cost.presence != PRESENT_IN_BOTH) {
        json_put_text(w->tree, object, "status", presence_names[cost.presence]);
    } else {
        json_t *deltas = json_put(w->tree, object, "delta", json_object());
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            if (w->c->has_metric[metric])
                json_offer_number(w->tree, deltas, metrics[metric].key,
                                  cell_change(w->c, row, own, base, metric).delta);
        json_offer_number(w->tree, object, "delta_pct", round_places(change_pct(cost), 4));
    }
    if (row->tests && is_known(row->tests[run].p_value)) {
        json_put_number(w->tree, object, "p_value", row->tests[run].p_value);
        json_put(w->tree, object, "significant", json_boolean(cost.significant));
    }
}

/* A run that lacks the row has no key in "runs", so this says why it does. */
static void put_absences(const struct writer *w, json_t *object, const struct row *row)
{
    json_t *statuses = NULL;
    for (size_t run = 0; cell_at(w->c, row, w->c->baseline).count && run < w->c->run_count; run++) {
        if (!is_compared(w->c, run) || cell_at(w->c, row, run).count)
            continue;
        statuses = statuses ? statuses : json_put(w->tree, object, "status", json_object());
        json_put_text(w->tree, statuses, w->c->runs[run].name,
                      presence_names[row_change(w->c, row, run, w->c->cost).presence]);
    }
}

static void write_row(struct writer *w, const struct row *row)
{
    struct json_tree *tree = w->tree;
    json_t *object = json_start(tree, json_object());
    json_put_text(tree, object, "name", row->about->name);
    json_put_text(tree, object, "module", row_module(row));
    json_put_text(tree, object, "category", row->about->category);
    json_put_text(tree, object, "source", row->about->source);
    struct fastest fastest = row_fastest(w->c, row);
    if (fastest.outcome) {
        json_put_text(tree, object, "fastest", fastest.outcome->name);
        json_put(tree, object, "fastest_is_clear", json_boolean(fastest.is_clear));
    }
    if (row->about->is_waiting)
        json_put(tree, object, "waiting", json_true());
    put_absences(w, object, row);
    json_t *runs = json_put(tree, object, "runs", json_object());
    for (size_t offset = 0; offset < row->count;) {
        struct cell cell = cell_from(w->c, row, offset);
        json_t *entry = json_put(tree, runs, cell.run->name, json_object());
        put_values(w, entry, cell);
        if (w->c->grouping > GROUP_SYMBOL)
            json_offer_number(tree, entry, "waiting_pct", cell_waiting_pct(w->c, cell));
        if (is_compared(w->c, cell.entries->run))
            put_changes(w, entry, row, cell.entries->run);
        put_symbols(w, entry, cell);
        offset += cell.count;
    }
    json_flush(tree);
}

void write_json(struct output *out, const comparison *c)
{
    struct writer w = {.out = out, .tree = json_tree_new(out, false), .c = c};
    json_t *head = json_start(w.tree, json_object());
    json_put_text(w.tree, head, "format", "ovdiff");
    json_put_number(w.tree, head, "version", SAVED_FORMAT_VERSION);
    json_put(w.tree, head, "complete", json_boolean(c->chosen.count == c->rows.count));
    json_put_text(w.tree, head, "baseline", c->runs[c->baseline].name);
    json_put_text(w.tree, head, "basis", basis_names[c->basis]);
    json_put_text(w.tree, head, "unit", c->unit);
    json_put_text(w.tree, head, "group_by", grouping_names[c->grouping]);
    json_put_text(w.tree, head, "explained_by", metrics[c->cost].key);
    json_put_text(w.tree, head, "summary", c->summary);
    output_text(out, "{");
    json_flush_members(w.tree);
    output_text(out, ",\n \"runs\":[");
    for (size_t run = 0; run < c->run_count; run++)
        write_run(&w, run);
    output_text(out, "],\n \"functions\":[");
    VEC_EACH (row, c->chosen) {
        output_text(out, row == c->chosen.at ? "\n  " : ",\n  ");
        write_row(&w, *row);
    }
    json_t *tail = json_start(w.tree, json_object());
    json_put_texts(w.tree, tail, "explanations", &c->explanations);
    json_put_texts(w.tree, tail, "notes", &c->notes);
    output_text(out, "],\n ");
    json_flush_members(w.tree);
    output_text(out, "}\n");
}
