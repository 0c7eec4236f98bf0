/* The tables with a column per run. */
#include "base/text.h"
#include "report/paths/inclusive_lines.h"
#include "report/tables/grid.h"
#include "report/wording.h"

/* Whether a change is large enough to be coloured. */
static bool change_stands_out(const comparison *c, struct change change, enum metric metric)
{
    const struct evidence *e = c->diff.evidence;
    if (metric == e->basis.cost)
        return change.significant ||
               fabs(change.delta) >= e->totals[e->plan.baseline].value * HOT_PCT / 100;
    return metrics[metric].worse && fabs(change_pct(change)) >= c->diff.ranking.threshold;
}

static enum tone change_tone(const comparison *c, struct change change, enum metric metric)
{
    if (!change_stands_out(c, change, metric))
        return TONE_PLAIN;
    return change.delta * metrics[metric].worse > 0 ? TONE_BAD : TONE_GOOD;
}

static void add_value(struct grid *grid, const comparison *c, enum metric metric, double value,
                      bool is_cut)
{
    const struct evidence *e = c->diff.evidence;
    grid_add(grid,
             is_known(value) ? figure_text(grid->pool, e, metric, value, PLAIN)
             : is_cut        ? "?"
                             : "-",
             is_known(value) ? TONE_PLAIN : TONE_QUIET);
}

static void add_change(struct grid *grid, const comparison *c, enum metric metric,
                       struct change change)
{
    const struct evidence *e = c->diff.evidence;
    const char *status =
        change.presence == PRESENT_UNKNOWN ? NULL : presence_names[change.presence];
    /* The marks are padded, so that the figures stay in line. */
    const char *mark = change.significant                                    ? "*"
                       : c->diff.table->has_tests && metric == e->basis.cost ? " "
                                                                             : "";
    const char *text =
        is_known(change.delta)   ? figure_text(grid->pool, e, metric, change.delta, SIGNED)
        : is_known(change.value) ? figure_text(grid->pool, e, metric, change.value, PLAIN)
        : status                 ? ""
        : change.presence == PRESENT_UNKNOWN ? "?"
                                             : "-";
    if (!status && !is_known(change.delta) && is_known(change.value))
        status = "=";
    grid_add(grid,
             pool_printf(grid->pool, "%s%s%s%s", status ? status : "", status && *text ? " " : "",
                         text, mark),
             is_known(change.delta) ? change_tone(c, change, metric) : TONE_QUIET);
}

static const char *place_of(const comparison *c, const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    if (!row || c->diff.table->grouping == GROUP_SOURCE)
        return NULL;
    const struct function *about = row->about;
    if (row->is_spot)
        return row->within->name;
    if (row->is_runtime)
        return cell_waiting_pct(e, cell_at(e, row, row->references->run)) > 50 ? "mostly waiting"
                                                                               : NULL;
    bool in_library =
        about->module && about->module->kind != MODULE_EXECUTABLE && !about->shares_name;
    return about->source                                                ? about->source
           : in_library && !grouping_is_coarse(c->diff.table->grouping) ? about->module->name
                                                                        : NULL;
}

static void add_name(struct grid *grid, const comparison *c, const struct line *line)
{
    grid_add(grid,
             line->is_nested ? pool_printf(grid->pool, "  %s", term_label(line->term))
                             : term_label(line->term),
             line->term.row && !line->is_nested ? TONE_PLAIN : TONE_QUIET);
    grid_add(grid, place_of(c, line->term.row), TONE_QUIET);
}

/* A single run shows its metrics side by side. */
static struct grid profile_grid(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    const enum metric wanted[] = {c->shown.metric,  e->basis.cost,  METRIC_COVERAGE,
                                  METRIC_INCLUSIVE, METRIC_SAMPLES, METRIC_MAX_TIME,
                                  METRIC_THREADS,   METRIC_GFLOPS};
    VEC(enum metric) shown = {0};
    bool taken[METRIC_COUNT] = {0};
    struct grid grid = {.pool = pool};
    grid_column(&grid, capitalised(pool, grouping_names[c->diff.table->grouping]), ROLE_NAME);
    grid_column(&grid, "", ROLE_ASIDE);
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (e->basis.has_metric[wanted[i]] && !taken[wanted[i]]) {
            taken[wanted[i]] = true;
            VEC_PUSH(pool, shown, wanted[i]);
            grid_column(&grid, metric_title(pool, e, wanted[i]), ROLE_NUMBER);
        }
    }
    VEC_EACH (line, c->shown.lines) {
        add_name(&grid, c, line);
        VEC_EACH (metric, shown) {
            if (line->term.row || *metric == e->basis.cost)
                add_value(&grid, c, *metric,
                          term_change(e, line->term, e->plan.baseline, *metric).baseline, false);
            else
                grid_add(&grid, NULL, TONE_PLAIN);
        }
    }
    return grid_finish(&grid);
}

void grid_add_figure(struct grid *grid, const comparison *c, size_t run, enum metric metric,
                     struct change change)
{
    const struct evidence *e = c->diff.evidence;
    if (run == baseline_of(e, run))
        add_value(grid, c, metric, change.baseline, change.presence == PRESENT_UNKNOWN);
    else
        add_change(grid, c, metric, change);
}

static void add_line(struct grid *grid, const comparison *c, const id_list *runs,
                     const struct line *line, enum metric metric)
{
    VEC_EACH (run, *runs)
        grid_add_figure(grid, c, *run, metric,
                        term_change(c->diff.evidence, line->term, *run, metric));
}

static const char *footnote(struct pool *pool, const comparison *c, const id_list *runs,
                            bool has_close_lead)
{
    const struct evidence *e = c->diff.evidence;
    struct text text = {.pool = pool};
    size_t hidden_runs = 0;
    for (size_t run = 0; run < e->plan.count; run++)
        hidden_runs +=
            is_compared(e, run) || (run == e->plan.baseline && plan_has_one_baseline(&e->plan));
    hidden_runs -= runs->count;
    if (has_close_lead)
        text_printf(&text, " ~ marks a lead that is too close to call.");
    if (hidden_runs)
        text_printf(&text, " %zu runs %s are left out: see --runs and --all.", hidden_runs,
                    !plan_has_one_baseline(&e->plan) ? "that changed least"
                                                     : "between the fastest and the slowest");
    if (c->shown.hidden_rows && !c->shown.lines_add_up)
        text_printf(&text, " %zu smaller %s left out: see --top and --all.", c->shown.hidden_rows,
                    c->shown.hidden_rows > 1 ? "rows are" : "row is");
    if (c->diff.table->rows.count && !c->shown.lines.count)
        text_printf(&text, " No function matches the filter.");
    return text.bytes.count ? text_string(&text) + 1 : NULL;
}

/* A history's screen is for its steps, unless the newest point has changed. */
static bool has_lines_to_show(const comparison *c, const id_list *runs)
{
    if (!runs->count || !c->history)
        return runs->count;
    return is_compared(c->diff.evidence, runs->at[0]) &&
           (c->shown.shows_all || c->shown.top ||
            c->diff.ranking.outcomes[runs->at[0]].change.verdict != VERDICT_TIE);
}

struct grid lines_grid(struct pool *pool, const comparison *c, const id_list *runs)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    bool has_close_lead = false;
    if (e->plan.count == 1) {
        grid = profile_grid(pool, c);
        grid.footnote = footnote(pool, c, runs, false);
        return grid;
    }
    if (!has_lines_to_show(c, runs))
        return grid;
    bool is_inclusive = shows_inclusive_cost(e, c->shown.metric);
    grid_column(&grid,
                pool_printf(pool, "%s%s",
                            is_inclusive ? inclusive_cost_title(pool, e)
                                         : metric_title(pool, e, c->shown.metric),
                            !plan_has_one_baseline(&e->plan) ? ", change" : ""),
                ROLE_NAME);
    grid_column(&grid, "", ROLE_ASIDE);
    VEC_EACH (run, *runs)
        grid_column(&grid, e->plan.runs[*run].name, ROLE_NUMBER);
    grid_column(&grid, "Fastest", ROLE_ASIDE);
    VEC_EACH (line, c->shown.lines) {
        const struct row *row = line->term.row;
        bool has_fastest = row && row->fastest != NO_INDEX && c->shown.metric == e->basis.cost;
        add_name(&grid, c, line);
        if (is_inclusive)
            add_inclusive_costs(&grid, c, runs, row);
        else
            add_line(&grid, c, runs, line, c->shown.metric);
        has_close_lead |= has_fastest && !row->has_clear_lead;
        grid_add(&grid,
                 has_fastest ? pool_printf(pool, "%s%s", e->plan.runs[row->fastest].name,
                                           row->has_clear_lead ? "" : " ~")
                             : NULL,
                 has_fastest && row->has_clear_lead ? TONE_PLAIN : TONE_QUIET);
    }
    if (c->shown.lines_add_up && e->basis.kind != BASIS_SHARE) {
        grid_add(&grid, "total", TONE_STRONG);
        grid_add(&grid, NULL, TONE_PLAIN);
        VEC_EACH (run, *runs) {
            const struct outcome *outcome = &c->diff.ranking.outcomes[*run];
            if (*run == baseline_of(e, *run))
                add_value(&grid, c, e->basis.cost, outcome->total->value, false);
            else
                add_change(&grid, c, e->basis.cost,
                           (struct change){.delta = outcome->change.delta});
            VEC_LAST(grid.cells).tone =
                verdict_tone(outcome) == TONE_PLAIN ? TONE_STRONG : verdict_tone(outcome);
        }
        grid_add(&grid, NULL, TONE_PLAIN);
    }
    grid.footnote = footnote(pool, c, runs, has_close_lead);
    return grid_finish(&grid);
}

struct grid detail_grid(struct pool *pool, const comparison *c, const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    id_list runs = runs_in_detail(pool, c);
    grid_column(&grid, "", ROLE_NAME);
    VEC_EACH (run, runs)
        grid_column(&grid, e->plan.runs[*run].name, ROLE_NUMBER);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!e->basis.has_metric[metric])
            continue;
        grid_add(&grid, metric_title(pool, e, metric), TONE_PLAIN);
        VEC_EACH (run, runs) {
            struct cell cell = cell_at(e, row, *run);
            add_value(&grid, c, metric, cell_value(cell, metric),
                      !cell.count && e->plan.entries[*run].is_truncated);
        }
        if (runs.count > 1 && (metric == e->basis.cost || metric == c->shown.metric)) {
            grid_add(&grid, "  change", TONE_QUIET);
            add_line(&grid, c, &runs, &(struct line){.term.row = row}, metric);
            for (size_t i = 0; i < runs.count; i++)
                if (!is_compared(e, runs.at[i]))
                    grid.cells.at[grid.cells.count - runs.count + i].text = "";
        }
    }
    return grid_finish(&grid);
}
