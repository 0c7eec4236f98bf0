/* ovdiff's own JSON, a row to a line. data/ovdiff.schema.json describes it. */
#include "compare/table.h"
#include "report/tables/grid.h"
#include "write/json_call_paths.h"
#include "write/json_contributions.h"
#include "write/json_plan.h"
#include "write/json_symbols.h"

struct writer {
    struct output *out;
    struct json_tree *tree;
    const comparison *c;
    struct symbol_writer symbols;
    link_list callers;
};

/* `runs` names the run of each finding that has one. */
static void put_findings(struct json_tree *tree, json_t *parent, const char *key,
                         const finding_list *findings, const struct run *runs)
{
    json_t *list = json_put(tree, parent, key, json_array());
    VEC_EACH (found, *findings) {
        json_t *object = json_put(tree, list, NULL, json_object());
        json_put_text(tree, object, "kind", found->kind);
        if (runs && found->run != NO_INDEX)
            json_put_text(tree, object, "run", runs[found->run].name);
        FINDING_EACH_VALUE (value, found) {
            json_offer_text(tree, object, value->key, value->text);
            json_offer_number(tree, object, value->key, value->number);
        }
    }
}

static void put_measurement(struct json_tree *tree, json_t *list, const struct profile *profile,
                            bool is_repeat)
{
    json_t *object = json_put(tree, list, NULL, json_object());
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        json_offer_number(tree, object, figure_keys[figure], profile->figures[figure]);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (fact != FACT_SOURCE_HASHES && (is_repeat || fact != FACT_INPUT))
            json_offer_text(tree, object, fact_keys[fact], profile->facts[fact]);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (profile->traits[trait])
            json_put(tree, object, trait_keys[trait], json_true());
    if (profile->remarks.count)
        put_findings(tree, object, "remarks", &profile->remarks, NULL);
}

static void put_verdict(struct json_tree *tree, json_t *object, const comparison *c, size_t run)
{
    const struct evidence *e = c->diff.evidence;
    const struct outcome *outcome = &c->diff.ranking.outcomes[run];
    json_put_number(tree, object, "rank", outcome->rank ? (double)outcome->rank : ABSENT);
    json_put_text(tree, object, "verdict", verdict_names[outcome->change.verdict]);
    json_put_number(tree, object, "total", ranked_total(&c->diff, run));
    json_put_number(tree, object, "delta", ranked_delta(&c->diff, run));
    json_put_number(tree, object, "delta_pct", round_places(outcome->change.delta_pct, 4));
    if (is_compared(e, run) && is_ranked(e)) {
        json_put_text(tree, object, "baseline", e->plan.runs[baseline_of(e, run)].name);
        json_offer_number(tree, object, "delta_pct_low",
                          round_places(outcome->change.interval_pct.low, 4));
        json_offer_number(tree, object, "delta_pct_high",
                          round_places(outcome->change.interval_pct.high, 4));
        json_offer_text(tree, object, "doubt", doubt_names[outcome->change.doubt]);
        json_put_text(tree, object, "decided_by", rule_names[outcome->change.rule]);
        if (outcome->change.pairs)
            json_put_number(tree, object, "paired_rounds", (double)outcome->change.pairs);
        json_put(tree, object, "probable",
                 json_boolean(outcome->change.is_probable || outcome->change.may_be_chance));
        json_offer_number(tree, object, "threshold_pct", outcome->change.tie_pct);
        json_put_number(tree, object, "noise", outcome->change.noise);
        json_offer_number(tree, object, "p_value", outcome->change.p_value);
        json_offer_number(tree, object, "adjusted_p_value", outcome->change.adjusted_p_value);
    }
    if (outcome->rank && outcome->run->repeats.count > 1) {
        json_put_number(tree, object, "min_total", outcome->total->lowest);
        json_put_number(tree, object, "max_total", outcome->total->highest);
        json_offer_number(tree, object, "stray_total", outcome->total->outlier);
    }
}

struct run_terms {
    const struct evidence *e;
    size_t run;
    contribution_list list;
};

static void write_terms(struct output *out, size_t first, size_t end, const void *context)
{
    const struct run_terms *terms = context;
    struct json_tree *tree = json_tree_new(out, false);
    for (size_t i = first; i < end; i++) {
        json_put_contribution(tree, json_start(tree, json_object()), terms->e, &terms->list.at[i],
                              terms->run);
        output_text(out, i ? ",\n    " : "\n    ");
        json_flush(tree);
    }
}

static void write_contributions(struct writer *w, size_t run)
{
    struct output out = *w->out;
    out.pool = pool_child(out.pool);
    struct run_terms terms = {w->c->diff.evidence, run,
                              run_contributions(out.pool, &w->c->diff, run, w->c->shown.top)};
    output_text(&out, ",\n   \"contributions\":[");
    output_items(&out, terms.list.count, write_terms, &terms);
    output_text(&out, "]");
    pool_free(out.pool);
}

static void write_run(struct writer *w, size_t run)
{
    static const enum figure optional[] = {FIGURE_CPU_TIME, FIGURE_EVENTS,    FIGURE_SAMPLES,
                                           FIGURE_THREADS,  FIGURE_PROCESSES, FIGURE_PARTS};
    const struct evidence *e = w->c->diff.evidence;
    struct json_tree *tree = w->tree;
    const struct outcome *outcome = &w->c->diff.ranking.outcomes[run];
    json_t *object = json_start(tree, json_object());
    json_put_text(tree, object, "name", outcome->name);
    if (run_fact(outcome->run, FACT_ROUND))
        json_put(tree, object, "output_differs",
                 json_boolean(run_has_remark(outcome->run, "output_differs")));
    json_put_place_in_plan(tree, object, w->c, run);
    if (outcome->run->parameters.count) {
        json_t *parameters = json_put(tree, object, "parameters", json_object());
        VEC_EACH (parameter, outcome->run->parameters)
            json_put_text(tree, parameters, parameter->name, parameter->value);
    }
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
    json_offer_number(tree, object, "imbalance_pct", outcome->total->imbalance_pct);
    json_offer_number(tree, object, "gflops", outcome->total->gflops);
    json_offer_number(tree, object, "listed_pct", outcome->total->listed_pct);
    const struct build_change *build = &w->c->diff.builds[run];
    if (build_differs(build) && run_fact(outcome->run, FACT_FLAGS) &&
        run_fact(&e->plan.runs[baseline_of(e, run)], FACT_FLAGS)) {
        json_put_texts(tree, object, "flags_added", &build->added);
        json_put_texts(tree, object, "flags_removed", &build->removed);
    }
    json_t *measurements = json_put(tree, object, "measurements", json_array());
    VEC_EACH (profile, outcome->run->repeats)
        put_measurement(tree, measurements, *profile, outcome->run->repeats.count > 1);
    json_offer_text(tree, json_array_get(measurements, 0), fact_keys[FACT_SOURCE_HASHES],
                    source_hashes_of(w->out->pool, e->sources, run));
    output_text(w->out, run ? ",\n  {" : "\n  {");
    json_flush_members(tree);
    write_contributions(w, run);
    output_text(w->out, "}");
}

static void write_changes(const struct writer *w, const struct row *row, struct cell own)
{
    const struct evidence *e = w->c->diff.evidence;
    size_t run = cell_run(e, own);
    struct cell base = cell_at(e, row, baseline_of(e, run));
    struct change cost = cell_change(e, row, own, base, e->basis.cost);
    json_t *object = json_start(w->tree, json_object());
    if (cost.presence != PRESENT_IN_BOTH) {
        json_put_text(w->tree, object, "status", presence_names[cost.presence]);
    } else {
        json_open(w->tree, "delta", '{');
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            if (e->basis.has_metric[metric])
                json_write_figure(w->tree, metrics[metric].key,
                                  cell_change(e, row, own, base, metric).delta);
        json_close(w->tree, '}');
        json_write_figure(w->tree, "delta_pct", round_places(change_pct(cost), 4));
    }
    if (row->tests && is_known(row->tests[run].p_value)) {
        json_put_number(w->tree, object, "p_value", row->tests[run].p_value);
        json_put(w->tree, object, "significant", json_boolean(cost.significant));
    }
    json_write_members(w->tree);
}

/* A run that lacks the row has no key in "runs", so this says why it does. */
static void put_absences(const struct writer *w, json_t *object, const struct row *row)
{
    const struct evidence *e = w->c->diff.evidence;
    json_t *statuses = NULL;
    for (size_t run = 0; run < e->plan.count; run++) {
        if (!is_compared(e, run) || !cell_at(e, row, baseline_of(e, run)).count ||
            cell_at(e, row, run).count)
            continue;
        statuses = statuses ? statuses : json_put(w->tree, object, "status", json_object());
        json_put_text(w->tree, statuses, e->plan.runs[run].name,
                      presence_names[row_change(e, row, run, e->basis.cost).presence]);
    }
}

static void put_hotspot(const struct writer *w, json_t *entry, struct hotspot_view hotspot)
{
    struct json_tree *tree = w->tree;
    json_offer_text(tree, entry, "source", source_range_spelling(w->out->pool, hotspot.source));
    for (enum loop_feature feature = 0; hotspot.loop && feature < LOOP_SHOWN_FEATURES; feature++)
        json_offer_number(tree, entry, loop_features[feature].key, hotspot.loop->features[feature]);
}

static void write_cell(struct writer *w, const struct row *row, struct cell cell)
{
    const struct evidence *e = w->c->diff.evidence;
    json_open_named(w->tree, cell.run->name);
    json_write_values(&w->symbols, cell, cell_value);
    if (is_compared(e, cell_run(e, cell)))
        write_changes(w, row, cell);
    json_t *entry = json_start(w->tree, json_object());
    if (row->is_hotspot)
        put_hotspot(w, entry, hotspot_view(e, w->c->diff.table, cell));
    if (grouping_is_coarse(w->c->diff.table->grouping))
        json_offer_number(w->tree, entry, "waiting_pct", cell_waiting_pct(e, cell));
    json_put_callers(w->tree, entry, &w->callers, row, cell_run(e, cell));
    json_write_members(w->tree);
    json_write_symbols(&w->symbols, cell);
    json_close(w->tree, '}');
}

static void write_row(struct writer *w, const struct row *row)
{
    const struct evidence *e = w->c->diff.evidence;
    struct json_tree *tree = w->tree;
    json_t *object = json_start(tree, json_object());
    json_put_text(tree, object, "name", row->about->name);
    json_offer_text(tree, object, "function", row->within ? row->within->name : NULL);
    json_put_text(tree, object, "module", row_module(row));
    json_put_text(tree, object, "category", row->about->category);
    json_put_text(tree, object, "source", row->about->source);
    json_offer_text(tree, object, "called_at", source_spelling(row->about->called_at));
    if (row->fastest != NO_INDEX) {
        json_put_text(tree, object, "fastest", e->plan.runs[row->fastest].name);
        json_put(tree, object, "fastest_is_clear", json_boolean(row->is_clearly_fastest));
    }
    if (row->about->is_waiting)
        json_put(tree, object, "waiting", json_true());
    put_absences(w, object, row);
    json_open(tree, NULL, '{');
    json_write_members(tree);
    json_open(tree, "runs", '{');
    for (struct cell cell = {0}; cell_next(e, row, &cell);)
        write_cell(w, row, cell);
    json_close(tree, '}');
    json_close(tree, '}');
}

static void write_rows(struct output *out, size_t first, size_t end, const void *shared)
{
    struct writer w = *(const struct writer *)shared;
    w.out = out;
    w.tree = json_tree_new(out, false);
    w.symbols = (struct symbol_writer){.pool = out->pool,
                                       .tree = w.tree,
                                       .e = w.symbols.e,
                                       .loop_indexes = w.symbols.loop_indexes};
    for (size_t i = first; i < end; i++) {
        output_text(out, i ? ",\n  " : "\n  ");
        write_row(&w, w.c->shown.chosen.at[i]);
    }
}

static void put_gate(struct json_tree *tree, json_t *parent, const struct gate_story *gate)
{
    static const char *const results[] = {[OVDIFF_GATE_PASSED] = "passed",
                                          [OVDIFF_GATE_FAILED] = "failed",
                                          [OVDIFF_GATE_UNDECIDED] = "unclear"};
    json_t *object = json_put(tree, parent, "gate", json_object());
    json_put_text(tree, object, "result", results[gate->result]);
    json_put_texts(tree, object, "reasons", &gate->reasons);
}

void write_json(struct output *out, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct writer w = {.out = out, .tree = json_tree_new(out, false), .c = c};
    w.symbols = (struct symbol_writer){.pool = out->pool, .tree = w.tree, .e = e};
    w.callers = json_find_callers(out->pool, c);
    json_t *head = json_start(w.tree, json_object());
    json_put_text(w.tree, head, "format", "ovdiff");
    json_put_number(w.tree, head, "version", SAVED_FORMAT_VERSION);
    json_put(w.tree, head, "complete",
             json_boolean(c->shown.chosen.count == c->diff.table->rows.count));
    json_put_text(w.tree, head, "baseline", e->plan.runs[e->plan.baseline].name);
    if (e->failed_baseline)
        json_put_text(w.tree, head, "failed_baseline", e->failed_baseline->name);
    json_put_text(w.tree, head, "basis", basis_names[e->basis.kind]);
    json_put_text(w.tree, head, "unit", e->basis.unit);
    json_put_text(w.tree, head, "group_by", grouping_names[c->diff.table->grouping]);
    json_put_text(w.tree, head, "explained_by", metrics[e->basis.cost].key);
    json_put_plan(w.tree, head, c);
    json_put_text(w.tree, head, "summary", c->story.summary);
    if (c->gate.was_asked)
        put_gate(w.tree, head, &c->gate);
    output_text(out, "{");
    json_flush_members(w.tree);
    output_text(out, ",\n \"runs\":[");
    for (size_t run = 0; run < e->plan.count; run++)
        write_run(&w, run);
    output_text(out, "],\n \"functions\":[");
    json_number_loops(&w.symbols, &c->shown.chosen);
    output_items(out, c->shown.chosen.count, write_rows, &w);
    json_t *tail = json_start(w.tree, json_object());
    json_put_texts(w.tree, tail, "explanations", &c->story.explanations);
    json_put_texts(w.tree, tail, "notes", &c->story.notes);
    put_findings(w.tree, tail, "causes", &c->diff.causes, e->plan.runs);
    put_findings(w.tree, tail, "findings", &c->diff.notes, e->plan.runs);
    output_text(out, "],\n ");
    json_flush_members(w.tree);
    if (c->history)
        json_write_history(out, w.tree, c);
    json_write_call_paths(out, &w.symbols, c);
    json_write_loops(out, &w.symbols);
    output_text(out, "}\n");
}
