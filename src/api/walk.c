/* Implements the public accessors of a comparison, which ovdiff.h documents. */
#include "report/comparison.h"

const char *ovdiff_summary(const ovdiff_comparison *c)
{
    return c->sentences.summary;
}

const char *ovdiff_basis(const ovdiff_comparison *c)
{
    return basis_names[c->diff.evidence->basis.kind];
}

const char *ovdiff_unit(const ovdiff_comparison *c)
{
    return c->diff.evidence->basis.unit;
}

size_t ovdiff_run_count(const ovdiff_comparison *c)
{
    return c->diff.evidence->plan.count;
}

const char *ovdiff_run_name(const ovdiff_comparison *c, size_t run)
{
    return c->diff.ranking.outcomes[run].name;
}

const char *ovdiff_run_parameter_name(const ovdiff_comparison *c, size_t run, size_t index)
{
    const parameter_list *parameters = &c->diff.ranking.outcomes[run].run->parameters;
    return index < parameters->count ? parameters->at[index].name : NULL;
}

const char *ovdiff_run_parameter(const ovdiff_comparison *c, size_t run, const char *name)
{
    return parameters_get(&c->diff.ranking.outcomes[run].run->parameters, name);
}

const char *ovdiff_run_verdict(const ovdiff_comparison *c, size_t run)
{
    return verdict_names[c->diff.ranking.outcomes[run].change.verdict];
}

size_t ovdiff_run_rank(const ovdiff_comparison *c, size_t run)
{
    return c->diff.ranking.outcomes[run].rank;
}

double ovdiff_run_total(const ovdiff_comparison *c, size_t run)
{
    return ranked_total(&c->diff, run);
}

double ovdiff_run_delta(const ovdiff_comparison *c, size_t run)
{
    return ranked_delta(&c->diff, run);
}

double ovdiff_run_delta_pct(const ovdiff_comparison *c, size_t run)
{
    return c->diff.ranking.outcomes[run].change.delta_pct;
}

ovdiff_interval ovdiff_run_interval(const ovdiff_comparison *c, size_t run)
{
    struct interval pct = c->diff.ranking.outcomes[run].change.interval_pct;
    return (ovdiff_interval){pct.low, pct.high};
}

size_t ovdiff_run_baseline(const ovdiff_comparison *c, size_t run)
{
    return baseline_of(c->diff.evidence, run);
}

size_t ovdiff_function_count(const ovdiff_comparison *c)
{
    return c->shown.chosen.count;
}

const char *ovdiff_function_name(const ovdiff_comparison *c, size_t function)
{
    return c->shown.chosen.at[function]->about->name;
}

const char *ovdiff_function_module(const ovdiff_comparison *c, size_t function)
{
    return row_module(c->shown.chosen.at[function]);
}

const char *ovdiff_function_category(const ovdiff_comparison *c, size_t function)
{
    return c->shown.chosen.at[function]->about->category;
}

const char *ovdiff_function_source(const ovdiff_comparison *c, size_t function)
{
    return c->shown.chosen.at[function]->about->source;
}

double ovdiff_function_value(const ovdiff_comparison *c, size_t function, size_t run,
                             const char *metric)
{
    const struct evidence *e = c->diff.evidence;
    enum metric found = metric_find(metric);
    return found == NO_METRIC ? ABSENT
                              : cell_value(cell_at(e, c->shown.chosen.at[function], run), found);
}

struct symbols_request {
    const struct evidence *e;
    struct cell cell;
    ovdiff_symbol *symbols;
    size_t capacity, count;
};

static void list_symbols(struct pool *pool, void *context)
{
    struct symbols_request *request = context;
    struct symbol_cells found = {0};
    cell_symbols(pool, request->e, request->cell, &found);
    request->count = found.list.count;
    for (size_t i = 0; i < request->count && i < request->capacity; i++) {
        const struct symbol_cell *one = &found.list.at[i];
        request->symbols[i] = (ovdiff_symbol){one->symbol->name, one->module,
                                              source_spelling(one->symbol->source), one->cost};
    }
}

bool ovdiff_function_symbols(const ovdiff_comparison *c, size_t function, size_t run,
                             ovdiff_symbol *symbols, size_t capacity, size_t *count,
                             ovdiff_error *error)
{
    const struct evidence *e = c->diff.evidence;
    struct symbols_request request = {e, cell_at(e, c->shown.chosen.at[function], run), symbols,
                                      capacity, 0};
    bool listed = pool_run(list_symbols, &request, error);
    *count = request.count;
    return listed;
}

size_t ovdiff_contribution_count(const ovdiff_comparison *c)
{
    return c->diff.table->contributors.count + c->diff.table->remainders.count;
}

const char *ovdiff_contribution_name(const ovdiff_comparison *c, size_t index)
{
    const struct table *table = c->diff.table;
    if (index < table->contributors.count)
        return table->contributors.at[index]->label;
    return table->remainders.at[index - table->contributors.count].name;
}

double ovdiff_contribution_delta(const ovdiff_comparison *c, size_t index, size_t run)
{
    const struct table *table = c->diff.table;
    struct term term = {0};
    if (index < table->contributors.count)
        term.row = table->contributors.at[index];
    else
        term.sum = &table->remainders.at[index - table->contributors.count];
    return term_change(c->diff.evidence, term, run, c->diff.evidence->basis.cost).delta;
}

size_t ovdiff_explanation_count(const ovdiff_comparison *c)
{
    return c->sentences.explanations.count;
}

const char *ovdiff_explanation(const ovdiff_comparison *c, size_t index)
{
    return c->sentences.explanations.at[index];
}

size_t ovdiff_note_count(const ovdiff_comparison *c)
{
    return c->sentences.notes.count;
}

const char *ovdiff_note(const ovdiff_comparison *c, size_t index)
{
    return c->sentences.notes.at[index];
}

ovdiff_gate_result ovdiff_gate(const ovdiff_comparison *c, const char **reason)
{
    if (reason)
        *reason = c->gate.reason;
    return c->gate.result;
}

size_t ovdiff_cause_count(const ovdiff_comparison *c)
{
    return c->diff.causes.count;
}

const ovdiff_finding *ovdiff_cause_at(const ovdiff_comparison *c, size_t index)
{
    return &c->diff.causes.at[index];
}

size_t ovdiff_finding_count(const ovdiff_comparison *c)
{
    return c->diff.notes.count;
}

const ovdiff_finding *ovdiff_finding_at(const ovdiff_comparison *c, size_t index)
{
    return &c->diff.notes.at[index];
}

const char *ovdiff_finding_kind(const ovdiff_finding *found)
{
    return found->kind;
}

size_t ovdiff_finding_run(const ovdiff_finding *found)
{
    return found->run == NO_INDEX ? SIZE_MAX : found->run;
}

const char *ovdiff_finding_text(const ovdiff_finding *found, const char *key)
{
    return finding_text(found, key);
}

double ovdiff_finding_number(const ovdiff_finding *found, const char *key)
{
    return finding_number(found, key);
}

const char *ovdiff_run_group(const ovdiff_comparison *c, size_t run)
{
    const struct plan *plan = &c->diff.evidence->plan;
    return plan->groups.at[plan->entries[run].group].title;
}

size_t ovdiff_overall_count(const ovdiff_comparison *c)
{
    return c->diff.overall.builds.count;
}

const char *ovdiff_overall_name(const ovdiff_comparison *c, size_t place)
{
    return c->diff.overall.builds.at[place].title;
}

double ovdiff_overall_mean(const ovdiff_comparison *c, size_t place)
{
    return c->diff.overall.builds.at[place].mean;
}

static double with_interval(double value, struct interval interval, double *low, double *high)
{
    if (low)
        *low = interval.low;
    if (high)
        *high = interval.high;
    return value;
}

double ovdiff_run_speedup(const ovdiff_comparison *c, size_t run, double *low, double *high)
{
    const struct scaling_point *point = scaling_point_of(&c->diff.scaling, run);
    return with_interval(point->speedup, point->speedup_interval, low, high);
}

double ovdiff_run_efficiency_pct(const ovdiff_comparison *c, size_t run, double *low, double *high)
{
    const struct scaling_point *point = scaling_point_of(&c->diff.scaling, run);
    return with_interval(point->efficiency_pct, point->efficiency_interval_pct, low, high);
}

size_t ovdiff_point_count(const ovdiff_comparison *c)
{
    return c->diff.history->points.count;
}

const char *ovdiff_point_name(const ovdiff_comparison *c, size_t point)
{
    return c->diff.history->points.at[point];
}

size_t ovdiff_series_count(const ovdiff_comparison *c)
{
    return c->diff.history->series.count;
}

const char *ovdiff_series_name(const ovdiff_comparison *c, size_t series)
{
    return c->diff.history->series.at[series].name;
}

double ovdiff_series_total(const ovdiff_comparison *c, size_t series, size_t point)
{
    return c->diff.history->series.at[series].totals[point];
}

size_t ovdiff_step_count(const ovdiff_comparison *c, size_t series)
{
    return c->diff.history->series.at[series].steps.count;
}

size_t ovdiff_step_point(const ovdiff_comparison *c, size_t series, size_t step)
{
    return c->diff.history->series.at[series].steps.at[step].point;
}

double ovdiff_step_delta_pct(const ovdiff_comparison *c, size_t series, size_t step)
{
    return step_change(&c->diff.history->series.at[series].steps.at[step])->delta_pct;
}
