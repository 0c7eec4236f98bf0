/*
 * Writes ovdiff's own JSON, which data/ovdiff.schema.json describes. Beside the results it holds
 * the figures as they were read, so that read/saved/ can load them for another comparison.
 */
#include "model/merged_tree.h"
#include "report/tables/grid.h"
#include "write/json_writer.h"

enum {
    STEP_CONTRIBUTIONS = 12, /* A history's step lists this many "contributions" by default. */
    MOST_CALLERS = 100,
    MOST_TREE_NODES = 50000,
    /*
     * A JIT makes new symbols in every repeat, so a value for each repeat would be mostly null. A
     * symbol that is in fewer than one repeat out of this many lists only the repeats that have it.
     */
    SPARSE_ONE_IN = 32
};

struct writer {
    struct pool *pool;
    struct json *json;
    const comparison *c;
    const struct evidence *e;
    /* The document's "loops" lists each decoded loop once, and places refer to it by its index. */
    VEC(const struct loop *) loops;
    struct map loop_indexes;
    /* The lists of a cell's symbols and places are reused from one cell to the next. */
    struct symbol_cells symbols, places;
};

static void write_finding(const struct writer *w, const finding *found)
{
    json_open(w->json, NULL, '{');
    json_text(w->json, "kind", found->kind);
    if (found->run != NO_INDEX)
        json_text(w->json, "run", w->e->plan.runs[found->run].name);
    FINDING_EACH_VALUE (value, found) {
        json_optional_text(w->json, value->key, value->text);
        json_optional_number(w->json, value->key, value->number);
    }
    json_close(w->json);
}

static void write_findings(const struct writer *w, const char *key, const finding_list *findings)
{
    json_open(w->json, key, '[');
    VEC_EACH (found, *findings)
        write_finding(w, found);
    json_close(w->json);
}

static void write_measurement(const struct writer *w, size_t run, size_t repeat)
{
    struct json *json = w->json;
    const struct profile *profile = w->e->plan.runs[run].repeats.at[repeat];
    bool has_repeats = w->e->plan.runs[run].repeats.count > 1;
    json_open(json, NULL, '{');
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        json_optional_number(json, figure_keys[figure], profile->figures[figure]);
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (fact != FACT_SOURCE_HASHES && (has_repeats || fact != FACT_INPUT))
            json_optional_text(json, fact_keys[fact], profile->facts[fact]);
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        json_flag(json, trait_keys[trait], profile->traits[trait]);
    if (profile->remarks.count)
        write_findings(w, "remarks", &profile->remarks);
    if (repeat == 0)
        json_optional_text(json, fact_keys[FACT_SOURCE_HASHES],
                           source_hashes_of(w->pool, w->e->sources, run));
    json_close(json);
}

static void write_role_in_plan(const struct writer *w, size_t run)
{
    struct json *json = w->json;
    const struct plan *plan = &w->e->plan;
    if (plan->runs[run].campaign) {
        json_text(json, "campaign", plan->runs[run].campaign);
        json_text(json, "build", plan->runs[run].build);
    }
    json_optional_text(json, "status", build_status(w->c, run));
    if (!plan_has_reference(plan))
        json_optional_text(json, "group", plan->groups.at[plan->entries[run].group].title);
    const struct scaling_point *point = scaling_point_of(&w->c->diff.scaling, run);
    struct interval speedup = point->speedup_interval, efficiency = point->efficiency_interval_pct;
    json_optional_number(json, "speedup", round_places(point->speedup, 6));
    json_optional_number(json, "speedup_low", round_places(speedup.low, 6));
    json_optional_number(json, "speedup_high", round_places(speedup.high, 6));
    json_optional_number(json, "efficiency_pct", round_places(point->efficiency_pct, 6));
    json_optional_number(json, "efficiency_pct_low", round_places(efficiency.low, 6));
    json_optional_number(json, "efficiency_pct_high", round_places(efficiency.high, 6));
}

static void write_verdict(const struct writer *w, size_t run)
{
    struct json *json = w->json;
    const struct outcome *outcome = &w->c->diff.ranking.outcomes[run];
    const struct judgement *change = &outcome->change;
    json_number(json, "rank", outcome->rank ? (double)outcome->rank : ABSENT);
    json_text(json, "verdict", verdict_names[change->verdict]);
    json_number(json, "total", ranked_total(&w->c->diff, run));
    json_number(json, "delta", ranked_delta(&w->c->diff, run));
    json_number(json, "delta_pct", round_places(change->delta_pct, 4));
    if (is_compared(w->e, run) && is_ranked(w->e)) {
        json_text(json, "baseline", w->e->plan.runs[baseline_of(w->e, run)].name);
        json_optional_number(json, "delta_pct_low", round_places(change->interval_pct.low, 4));
        json_optional_number(json, "delta_pct_high", round_places(change->interval_pct.high, 4));
        json_optional_text(json, "doubt", doubt_names[change->doubt]);
        json_text(json, "decided_by", rule_names[change->rule]);
        if (change->pairs)
            json_number(json, "paired_rounds", (double)change->pairs);
        json_bool(json, "probable", change->is_probable || change->may_be_chance);
        json_optional_number(json, "threshold_pct", change->tie_pct);
        json_number(json, "noise", change->noise);
        json_optional_number(json, "p_value", change->p_value);
        json_optional_number(json, "adjusted_p_value", change->adjusted_p_value);
    }
    if (outcome->rank && outcome->run->repeats.count > 1) {
        json_number(json, "min_total", outcome->total->lowest);
        json_number(json, "max_total", outcome->total->highest);
        json_optional_number(json, "stray_total", outcome->total->outlier);
    }
}

static void write_run_figures(struct json *json, const struct run *run, const struct total *total)
{
    static const enum figure optional[] = {FIGURE_CPU_TIME, FIGURE_EVENTS,    FIGURE_SAMPLES,
                                           FIGURE_THREADS,  FIGURE_PROCESSES, FIGURE_PARTS};
    json_number(json, "wall_time_s", run_figure(run, FIGURE_WALL_TIME));
    json_number(json, "profiled_time_s", run_figure(run, FIGURE_PROFILED_TIME));
    json_number(json, "repeats", (double)run->repeats.count);
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        json_optional_number(json, figure_keys[optional[i]], run_figure(run, optional[i]));
    json_optional_text(json, "event", run_fact(run, FACT_EVENT));
    json_optional_number(json, "imbalance_pct", total->imbalance_pct);
    json_optional_number(json, "gflops", total->gflops);
    json_optional_number(json, "listed_pct", total->listed_pct);
}

static void write_contribution(struct json *json, const struct evidence *e,
                               const struct contribution *contribution, size_t run)
{
    const struct row *row = contribution->term.row;
    json_open(json, NULL, '{');
    json_text(json, "name", row ? row->about->name : contribution->term.sum->name);
    json_number(json, "delta", contribution->delta);
    if (row) {
        struct change change = row_change(e, row, run, e->basis.cost);
        json_text(json, "kind", row->is_runtime ? "runtime" : "row");
        json_optional_text(json, "module", row_module(row));
        json_optional_text(json, "category", row->is_runtime ? row->about->category : NULL);
        json_optional_text(json, "status", presence_names[change.presence]);
        json_flag(json, "significant", change.significant);
    } else {
        json_text(json, "kind", remainder_kinds[contribution->term.sum->kind]);
    }
    json_close(json);
}

struct run_contributions {
    const struct evidence *e;
    size_t run;
    contribution_list list;
};

static void write_contribution_lines(struct json *json, size_t first, size_t end,
                                     const void *context)
{
    const struct run_contributions *all = context;
    for (size_t i = first; i < end; i++) {
        json_new_line(json, 4);
        write_contribution(json, all->e, &all->list.at[i], all->run);
    }
}

static void write_contributions(const struct writer *w, size_t run)
{
    struct pool *scratch = pool_child(w->pool);
    struct run_contributions all = {
        w->e, run,
        run_contributions(scratch, &w->c->diff, run, most_shown(&w->c->shown, SIZE_MAX))};
    json_new_line(w->json, 3);
    json_open(w->json, "contributions", '[');
    json_items(w->json, all.list.count, write_contribution_lines, &all);
    json_close(w->json);
    pool_free(scratch);
}

static void write_run(const struct writer *w, size_t index)
{
    struct json *json = w->json;
    const struct run *run = &w->e->plan.runs[index];
    const struct build_change *build = &w->c->diff.builds[index];
    json_new_line(json, 2);
    json_open(json, NULL, '{');
    json_text(json, "name", run->name);
    if (run_fact(run, FACT_ROUND))
        json_bool(json, "output_differs", run_has_remark(run, "output_differs"));
    write_role_in_plan(w, index);
    json_open_optional(json, "parameters", '{');
    VEC_EACH (parameter, run->parameters)
        json_text(json, parameter->name, parameter->value);
    json_close(json);
    write_verdict(w, index);
    write_run_figures(json, run, &w->e->totals[index]);
    if (build_differs(build) && run_fact(run, FACT_FLAGS) &&
        run_fact(&w->e->plan.runs[baseline_of(w->e, index)], FACT_FLAGS)) {
        json_texts(json, "flags_added", &build->added);
        json_texts(json, "flags_removed", &build->removed);
    }
    json_open(json, "measurements", '[');
    for (size_t repeat = 0; repeat < run->repeats.count; repeat++)
        write_measurement(w, index, repeat);
    json_close(json);
    write_contributions(w, index);
    json_close(json);
}

static void open_symbol(const struct writer *w, const struct symbol *symbol)
{
    json_open(w->json, NULL, '{');
    json_text(w->json, "name", symbol->name);
    json_text(w->json, "module", w->e->symbols->modules.at[symbol->module]);
    json_optional_text(w->json, "source", source_spelling(symbol->source));
}

static void write_position(const struct writer *w, const struct source *source,
                           const struct inlined_call *calls, size_t call_count)
{
    json_optional_text(w->json, "source", source_spelling(source));
    json_open_optional(w->json, "inlined", '[');
    for (size_t i = 0; i < call_count; i++) {
        open_symbol(w, &w->e->symbols->list.at[calls[i].symbol]);
        json_optional_text(w->json, "line", source_spelling(calls[i].source));
        json_close(w->json);
    }
    json_close(w->json);
}

static void write_loop_features(struct json *json, const struct loop *loop)
{
    json_optional_number(json, "id", loop->id);
    for (enum loop_feature feature = 0; feature < LOOP_FEATURE_COUNT; feature++)
        if (!loop->is_decoded || !loop_features[feature].is_often_zero ||
            loop->features[feature] != 0)
            json_optional_number(json, loop_features[feature].key, loop->features[feature]);
}

static uint32_t loop_index(const struct writer *w, const struct loop *loop)
{
    return map_get(&w->loop_indexes, key_number((uintptr_t)loop));
}

/* Returns the loop's index in "loops". A loop that is new is added after the loops around it. */
static uint32_t list_loop(struct writer *w, const struct loop *loop)
{
    while (loop_index(w, loop) == NO_INDEX) {
        const struct loop *outer = loop;
        while (outer->parent && loop_index(w, outer->parent) == NO_INDEX)
            outer = outer->parent;
        map_insert(w->pool, &w->loop_indexes, key_number((uintptr_t)outer), w->loops.count);
        VEC_PUSH(w->pool, w->loops, outer);
    }
    return loop_index(w, loop);
}

/* Several threads write the rows, so the rows' loops must have their indexes beforehand. */
static void list_loops_of_row(struct writer *w, const struct row *row)
{
    for (struct cell cell = {0}; w->e->symbols->loops.count && cell_next(w->e, row, &cell);) {
        cell_places(w->pool, w->e, cell, &w->places);
        VEC_EACH (entry, w->places.list) {
            const struct place *place = entry->symbol->place;
            if (place && place->loop && place->loop->is_decoded)
                list_loop(w, place->loop);
        }
    }
}

/*
 * A loop that a profiler reported is written inside its place. A loop decoded from machine code can
 * hold many places, so they give only its index in the document's "loops".
 */
static void describe_place(struct writer *w, const struct place *place)
{
    const struct loop *loop = place->loop;
    if (loop && !loop->is_decoded) {
        write_position(w, loop->lines, place->calls, place->call_count);
        json_open(w->json, "loop", '{');
        write_loop_features(w->json, loop);
        json_close(w->json);
    } else {
        write_position(w, place->source, place->calls, place->call_count);
        if (loop)
            json_number(w->json, "in_loop", list_loop(w, loop));
    }
}

static void write_loop(const struct writer *w, const struct loop *loop)
{
    struct json *json = w->json;
    json_new_line(json, 2);
    json_open(json, NULL, '{');
    write_position(w, loop->lines, loop->calls, loop->call_count);
    if (loop->parent)
        json_number(json, "parent", loop_index(w, loop->parent));
    write_loop_features(json, loop);
    if (loop->callees.count)
        json_texts(json, "calls", &loop->callees);
    json_open_optional(json, "code", '[');
    VEC_EACH (instruction, loop->listing) {
        json_open(json, NULL, '[');
        json_number(json, NULL, instruction->line);
        json_text(json, NULL, instruction->text);
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

static void write_metrics(const struct writer *w, struct cell cell,
                          double (*value_of)(struct cell, enum metric))
{
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w->e->basis.has_metric[metric])
            json_figure(w->json, metrics[metric].key, value_of(cell, metric));
}

static void write_repeat(const struct writer *w, struct cell cell, size_t repeat, bool is_numbered)
{
    json_open(w->json, NULL, '{');
    json_figure(w->json, "repeat", is_numbered ? (double)repeat : ABSENT);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (w->e->basis.has_metric[metric])
            json_figure(w->json, metrics[metric].key, cell_value_in_repeat(cell, repeat, metric));
    json_close(w->json);
}

/* Writes the figures of a symbol or a place: its medians, and then its value in each repeat. */
static void write_figures_as_read(const struct writer *w, struct cell cell)
{
    /*
     * The cost outside a symbol's loops can be negative. It is saved as it is, so that the symbol's
     * places still add up to the symbol's cost when they are read back.
     */
    write_metrics(w, cell, cell_signed_value);
    if (cell.run->repeats.count == 1)
        return;
    bool is_sparse = cell.count * SPARSE_ONE_IN < cell.run->repeats.count;
    json_open(w->json, is_sparse ? "sparse_repeats" : "repeats", '[');
    for (size_t i = 0; is_sparse && i < cell.count; i++)
        if (!i || cell.references[i].repeat != cell.references[i - 1].repeat)
            write_repeat(w, cell, cell.references[i].repeat, true);
    for (size_t repeat = 0; !is_sparse && repeat < cell.run->repeats.count; repeat++) {
        if (cell_of_repeat(cell, repeat).count)
            write_repeat(w, cell, repeat, false);
        else
            json_text(w->json, NULL, NULL);
    }
    json_close(w->json);
}

/* The cost that lies in none of a symbol's places is listed too, as a place with no description. */
static void write_places(struct writer *w, size_t symbol)
{
    cell_places(w->pool, w->e, w->symbols.list.at[symbol].cell, &w->places);
    if (w->places.list.count == 1 && !w->places.list.at[0].symbol->place)
        return;
    VEC_EACH (place, w->places.list) {
        json_open(w->json, NULL, '{');
        json_figure(w->json, "symbol", (double)symbol);
        if (place->symbol->place)
            describe_place(w, place->symbol->place);
        write_figures_as_read(w, place->cell);
        json_close(w->json);
    }
}

static void write_symbols(struct writer *w, struct cell cell)
{
    cell_symbols(w->pool, w->e, cell, &w->symbols);
    json_open(w->json, "symbols", '[');
    VEC_EACH (symbol, w->symbols.list) {
        open_symbol(w, symbol->symbol);
        write_figures_as_read(w, symbol->cell);
        json_close(w->json);
    }
    json_close(w->json);
    json_open_optional(w->json, "places", '[');
    for (size_t symbol = 0; symbol < w->symbols.list.count; symbol++)
        write_places(w, symbol);
    json_close(w->json);
}

static void write_changes(const struct writer *w, const struct row *row, struct cell cell)
{
    const struct evidence *e = w->e;
    size_t run = cell_run(e, cell);
    struct cell base = cell_at(e, row, baseline_of(e, run));
    struct change cost = cell_change(e, row, cell, base, e->basis.cost);
    if (cost.presence == PRESENT_IN_BOTH) {
        json_open(w->json, "delta", '{');
        for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
            if (e->basis.has_metric[metric])
                json_figure(w->json, metrics[metric].key,
                            cell_change(e, row, cell, base, metric).delta);
        json_close(w->json);
        json_figure(w->json, "delta_pct", round_places(change_pct(cost), 4));
    } else {
        json_text(w->json, "status", presence_names[cost.presence]);
    }
    if (row->tests && is_known(row->tests[run].p_value)) {
        json_number(w->json, "p_value", row->tests[run].p_value);
        json_bool(w->json, "significant", cost.significant);
    }
}

static void write_hotspot(const struct writer *w, struct hotspot_view hotspot)
{
    json_optional_text(w->json, "source", source_range_spelling(w->pool, hotspot.source));
    for (enum loop_feature feature = 0; hotspot.loop && feature < LOOP_SHOWN_FEATURES; feature++)
        json_optional_number(w->json, loop_features[feature].key, hotspot.loop->features[feature]);
}

static void write_callers(struct json *json, link_list callers)
{
    if (!callers.count)
        return;
    size_t written = 0;
    json_open(json, "callers", '[');
    VEC_EACH (caller, callers) {
        if (!caller->row || written++ >= MOST_CALLERS)
            continue;
        json_open(json, NULL, '{');
        json_text(json, "name", caller->row->about->name);
        if (caller->row->about->shares_name)
            json_optional_text(json, "module", row_module(caller->row));
        json_number(json, "cost", caller->cost);
        json_close(json);
    }
    json_close(json);
}

static void write_cell(struct writer *w, const struct row *row, struct cell cell)
{
    const struct table *table = w->c->diff.table;
    size_t run = cell_run(w->e, cell);
    json_open(w->json, cell.run->name, '{');
    write_metrics(w, cell, cell_value);
    if (is_compared(w->e, run))
        write_changes(w, row, cell);
    if (row->is_hotspot)
        write_hotspot(w, hotspot_view(w->e, table, cell));
    if (grouping_is_coarse(table->grouping))
        json_optional_number(w->json, "waiting_pct", cell_waiting_pct(w->e, cell));
    write_callers(w->json, links_in_run(&w->c->calls[TO_CALLERS], row, run));
    write_symbols(w, cell);
    json_close(w->json);
}

static void write_row(struct writer *w, const struct row *row)
{
    struct json *json = w->json;
    const struct evidence *e = w->e;
    json_new_line(json, 2);
    json_open(json, NULL, '{');
    json_text(json, "name", row->about->name);
    json_optional_text(json, "function", row->within ? row->within->name : NULL);
    json_text(json, "module", row_module(row));
    json_text(json, "category", row->about->category);
    json_text(json, "source", row->about->source);
    json_optional_text(json, "called_at", source_spelling(row->about->called_at));
    if (row->fastest != NO_INDEX) {
        json_text(json, "fastest", e->plan.runs[row->fastest].name);
        json_bool(json, "fastest_is_clear", row->is_clearly_fastest);
    }
    json_flag(json, "waiting", row->about->is_waiting);
    /*
     * A run that lacks the row has no entry in "runs". If its baseline has the row, "status" says
     * whether the row is gone or may only be unlisted.
     */
    json_open_optional(json, "status", '{');
    for (size_t run = 0; run < e->plan.count; run++)
        if (is_compared(e, run) && cell_at(e, row, baseline_of(e, run)).count &&
            !cell_at(e, row, run).count)
            json_text(json, e->plan.runs[run].name,
                      presence_names[row_change(e, row, run, e->basis.cost).presence]);
    json_close(json);
    json_open(json, "runs", '{');
    for (struct cell cell = {0}; cell_next(e, row, &cell);)
        write_cell(w, row, cell);
    json_close(json);
    json_close(json);
}

static void write_rows(struct json *json, size_t first, size_t end, const void *shared)
{
    struct writer w = *(const struct writer *)shared;
    w.pool = json->out->pool;
    w.json = json;
    w.symbols = w.places = (struct symbol_cells){0};
    for (size_t i = first; i < end; i++)
        write_row(&w, w.c->shown.chosen.at[i]);
}

/*
 * Call trees are saved by symbol and not by function, because which symbols form one function
 * depends on the runs that this one is later compared with.
 */
struct frames {
    id_list symbols;
    struct map index_of_symbol;
};

static int symbol_order(uint32_t first, uint32_t second, const void *context)
{
    const struct symbols *symbols = context;
    const struct symbol *a = &symbols->list.at[first], *b = &symbols->list.at[second];
    int order = strcmp(a->name, b->name);
    if (!order)
        order = text_order(symbols->modules.at[a->module], symbols->modules.at[b->module]);
    if (!order)
        order = source_order(a->source, b->source);
    return order ? order : place_order(symbols, a->place, b->place);
}

static double frame_index(struct pool *pool, struct frames *frames, uint32_t symbol)
{
    if (symbol == NO_INDEX)
        return ABSENT;
    uint32_t index =
        *map_insert(pool, &frames->index_of_symbol, key_number(symbol), frames->symbols.count);
    if (index == frames->symbols.count)
        VEC_PUSH(pool, frames->symbols, symbol);
    return index;
}

/*
 * Writes a repeat's call tree, with every node except the root as [parent, frame, weight, wall
 * time]. A node that has no wall time ends after its weight.
 */
static void write_tree(const struct writer *w, struct frames *frames, const struct run *run,
                       size_t repeat)
{
    struct json *json = w->json;
    struct pool *scratch = pool_child(w->pool);
    struct merged_tree tree =
        merge_call_trees(scratch, &(struct merge_request){.trees = &run->repeats.at[repeat]->calls,
                                                          .columns = 1,
                                                          .most_nodes = MOST_TREE_NODES,
                                                          .order = symbol_order,
                                                          .context = w->e->symbols});
    json_new_line(json, 2);
    json_open(json, NULL, '{');
    json_text(json, "run", run->name);
    json_number(json, "repeat", (double)repeat);
    json_open(json, "nodes", '[');
    for (size_t i = 1; i < tree.nodes.count; i++) {
        struct call_node node = tree.nodes.at[i];
        struct call_cost cost = *merged_costs(&tree, i);
        json_open(json, NULL, '[');
        json_number(json, NULL, node.parent ? node.parent - 1 : ABSENT);
        json_number(json, NULL, frame_index(w->pool, frames, node.frame));
        json_number(json, NULL, round_noise(cost.weight, cost.weight));
        if (cost.wall_time > 0)
            json_number(json, NULL, round_noise(cost.wall_time, cost.wall_time));
        json_close(json);
    }
    json_close(json);
    json_close(json);
    pool_free(scratch);
}

static void write_call_paths(struct writer *w)
{
    struct json *json = w->json;
    const struct plan *plan = &w->e->plan;
    struct frames frames = {0};
    json_new_line(json, 1);
    json_open(json, "call_paths", '{');
    json_open(json, "trees", '[');
    for (const struct run *run = plan->runs; run < plan->runs + plan->count; run++)
        for (size_t repeat = 0; repeat < run->repeats.count; repeat++)
            if (run->repeats.at[repeat]->calls.paths.count)
                write_tree(w, &frames, run, repeat);
    json_close(json);
    json_new_line(json, 2);
    json_open(json, "frames", '[');
    VEC_EACH (frame, frames.symbols) {
        const struct symbol *symbol = &w->e->symbols->list.at[*frame];
        json_new_line(json, 2);
        open_symbol(w, symbol);
        if (symbol->place) {
            json_open(json, "place", '{');
            describe_place(w, symbol->place);
            json_close(json);
        }
        json_close(json);
    }
    json_close(json);
    json_close(json);
}

static void write_step(const struct writer *w, const struct step *step)
{
    struct json *json = w->json;
    json_open(json, NULL, '{');
    json_text(json, "at", w->c->diff.history->points.at[step->point]);
    json_number(json, "index", (double)step->point);
    json_number(json, "before", step->diff.evidence->totals[STEP_BEFORE].value);
    json_number(json, "after", step->diff.evidence->totals[STEP_AFTER].value);
    json_number(json, "delta", step_change(step)->delta);
    json_number(json, "delta_pct", round_places(step_change(step)->delta_pct, 4));
    size_t top = most_shown(&w->c->shown, STEP_CONTRIBUTIONS);
    contribution_list contributions = run_contributions(w->pool, &step->diff, STEP_AFTER, top);
    json_open(json, "contributions", '[');
    VEC_EACH (contribution, contributions)
        write_contribution(json, step->diff.evidence, contribution, STEP_AFTER);
    json_close(json);
    json_close(json);
}

static void write_series(const struct writer *w, const struct history_series *series)
{
    struct json *json = w->json;
    json_new_line(json, 2);
    json_open(json, NULL, '{');
    json_text(json, "name", series->name);
    json_optional_number(json, "noise_pct", series->noise_pct);
    json_optional_number(json, "since_first_pct", round_places(series->overall_pct, 4));
    json_flag(json, "drifts", series->drift);
    json_open(json, "outliers", '[');
    VEC_EACH (point, series->outliers)
        json_number(json, NULL, *point);
    json_close(json);
    json_open(json, "totals", '[');
    for (size_t point = 0; point < w->c->diff.history->points.count; point++)
        json_number(json, NULL, series->totals[point]);
    json_close(json);
    json_open(json, "steps", '[');
    VEC_EACH (step, series->steps)
        write_step(w, step);
    json_close(json);
    json_close(json);
}

static void write_history(const struct writer *w, const struct history *history)
{
    json_new_line(w->json, 1);
    json_open(w->json, "history", '{');
    json_texts(w->json, "points", &history->points);
    json_texts(w->json, "dates", &history->dates);
    json_open(w->json, "series", '[');
    VEC_EACH (series, history->series)
        write_series(w, series);
    json_close(w->json);
    json_close(w->json);
}

static void write_head(struct json *json, const comparison *c)
{
    static const char *const gate_results[] = {[OVDIFF_GATE_PASSED] = "passed",
                                               [OVDIFF_GATE_FAILED] = "failed",
                                               [OVDIFF_GATE_UNDECIDED] = "unclear"};
    const struct evidence *e = c->diff.evidence;
    json_text(json, "format", "ovdiff");
    json_number(json, "version", SAVED_FORMAT_VERSION);
    json_bool(json, "complete", c->shown.has_all_rows);
    json_text(json, "baseline", e->plan.runs[e->plan.baseline].name);
    if (e->failed_baseline)
        json_text(json, "failed_baseline", e->failed_baseline->name);
    json_text(json, "basis", basis_names[e->basis.kind]);
    json_text(json, "unit", e->basis.unit);
    json_text(json, "group_by", grouping_names[c->diff.table->grouping]);
    json_text(json, "explained_by", metrics[e->basis.cost].key);
    if (e->plan.by.count)
        json_texts(json, "by", &e->plan.by);
    json_optional_text(json, "scale", e->plan.scale);
    json_open_optional(json, "overall", '[');
    VEC_EACH (build, c->diff.overall.builds) {
        json_open(json, NULL, '{');
        json_text(json, "name", build->title);
        json_number(json, "geometric_mean", build->mean);
        json_close(json);
    }
    json_close(json);
    json_text(json, "summary", c->sentences.summary);
    if (c->gate.was_asked) {
        json_open(json, "gate", '{');
        json_text(json, "result", gate_results[c->gate.result]);
        json_texts(json, "reasons", &c->gate.reasons);
        json_close(json);
    }
}

void write_json(struct output *out, const comparison *c)
{
    struct json *json = &(struct json){.out = out};
    struct writer w = {out->pool, json, c, .e = c->diff.evidence};
    json_open(json, NULL, '{');
    write_head(json, c);

    json_new_line(json, 1);
    json_open(json, "runs", '[');
    for (size_t run = 0; run < w.e->plan.count; run++)
        write_run(&w, run);
    json_close(json);

    VEC_EACH (row, c->shown.chosen)
        list_loops_of_row(&w, *row);
    json_new_line(json, 1);
    json_open(json, "functions", '[');
    json_items(json, c->shown.chosen.count, write_rows, &w);
    json_close(json);

    json_new_line(json, 1);
    json_texts(json, "explanations", &c->sentences.explanations);
    json_texts(json, "notes", &c->sentences.notes);
    write_findings(&w, "causes", &c->diff.causes);
    write_findings(&w, "findings", &c->diff.notes);
    if (c->diff.history->points.count)
        write_history(&w, c->diff.history);
    if (c->diff.functions->frames && c->shown.has_all_rows)
        write_call_paths(&w);

    json_new_line(json, 1);
    json_open_optional(json, "loops", '[');
    VEC_EACH (loop, w.loops)
        write_loop(&w, *loop);
    json_close(json);
    json_close(json);
    output_text(out, "\n");
}
