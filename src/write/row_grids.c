/* The tables with a column per run. */
#include "base/text.h"
#include "diff/wording.h"
#include "write/grid.h"

static enum tone change_tone(const comparison *c, struct change change, enum metric metric)
{
    if (!change_stands_out(c, change, metric))
        return TONE_PLAIN;
    return change.delta * metrics[metric].worse > 0 ? TONE_BAD : TONE_GOOD;
}

static void add_value(struct grid *grid, const comparison *c, enum metric metric, double value,
                      bool is_cut)
{
    grid_add(grid,
             is_known(value) ? figure_text(grid->pool, c, metric, value, PLAIN)
             : is_cut        ? "?"
                             : "-",
             is_known(value) ? TONE_PLAIN : TONE_QUIET);
}

static void add_change(struct grid *grid, const comparison *c, enum metric metric,
                       struct change change)
{
    const char *status =
        change.presence == PRESENT_UNKNOWN ? NULL : presence_names[change.presence];
    /* The marks are padded, so that the figures stay in line. */
    const char *mark = change.significant                         ? "*"
                       : c->tested_functions && metric == c->cost ? " "
                                                                  : "";
    const char *text =
        is_known(change.delta)   ? figure_text(grid->pool, c, metric, change.delta, SIGNED)
        : is_known(change.value) ? figure_text(grid->pool, c, metric, change.value, PLAIN)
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
    if (!row || c->grouping == GROUP_SOURCE)
        return NULL;
    const struct function *about = row->about;
    if (row->is_runtime)
        return cell_waiting_pct(c, cell_from(c, row, 0)) > 50 ? "mostly waiting" : NULL;
    bool in_library =
        about->module && about->module->kind != MODULE_EXECUTABLE && !about->shares_name;
    return about->source                               ? about->source
           : in_library && c->grouping <= GROUP_SYMBOL ? about->module->name
                                                       : NULL;
}

static void add_name(struct grid *grid, const comparison *c, const struct line *line)
{
    grid_add(grid,
             line->is_nested ? pool_printf(grid->pool, "  %s", line_label(line)) : line_label(line),
             line->row && !line->is_nested ? TONE_PLAIN : TONE_QUIET);
    grid_add(grid, place_of(c, line->row), TONE_QUIET);
}

/* A single run shows its metrics side by side. */
static struct grid profile_grid(struct pool *pool, const comparison *c)
{
    const enum metric wanted[] = {c->metric,        c->cost,        METRIC_COVERAGE,
                                  METRIC_INCLUSIVE, METRIC_SAMPLES, METRIC_MAX_TIME,
                                  METRIC_THREADS,   METRIC_GFLOPS};
    VEC(enum metric) shown = {0};
    bool taken[METRIC_COUNT] = {0};
    struct grid grid = {.pool = pool};
    grid_column(&grid, capitalised(pool, grouping_names[c->grouping]), ROLE_NAME);
    grid_column(&grid, "", ROLE_ASIDE);
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (c->has_metric[wanted[i]] && !taken[wanted[i]]) {
            taken[wanted[i]] = true;
            VEC_PUSH(pool, shown, wanted[i]);
            grid_column(&grid, metric_title(pool, c, wanted[i]), ROLE_NUMBER);
        }
    }
    VEC_EACH (line, c->lines) {
        add_name(&grid, c, line);
        VEC_EACH (metric, shown) {
            if (line->row || *metric == c->cost)
                add_value(&grid, c, *metric, line_change(c, line, c->baseline, *metric).baseline,
                          false);
            else
                grid_add(&grid, NULL, TONE_PLAIN);
        }
    }
    return grid_finish(&grid);
}

static void add_line(struct grid *grid, const comparison *c, const id_list *runs,
                     const struct line *line, enum metric metric)
{
    VEC_EACH (run, *runs) {
        struct change change = line_change(c, line, *run, metric);
        if (*run == c->baseline)
            add_value(grid, c, metric, change.baseline, change.presence == PRESENT_UNKNOWN);
        else
            add_change(grid, c, metric, change);
    }
}

static const char *footnote(struct pool *pool, const comparison *c, const id_list *runs,
                            bool has_close_lead)
{
    struct text text = {.pool = pool};
    size_t hidden_runs = 0;
    for (size_t run = 0; run < c->run_count; run++)
        hidden_runs += !c->outcomes[run].failed;
    hidden_runs -= runs->count;
    if (has_close_lead)
        text_printf(&text, " ~ marks a lead that is too close to call.");
    if (hidden_runs)
        text_printf(
            &text,
            " %zu runs between the fastest and the slowest are left out: see --runs and --all.",
            hidden_runs);
    if (c->hidden_rows && !c->lines_add_up)
        text_printf(&text, " %zu smaller %s left out: see --top and --all.", c->hidden_rows,
                    c->hidden_rows > 1 ? "rows are" : "row is");
    if (c->rows.count && !c->lines.count)
        text_printf(&text, " No function matches the filter.");
    return text.bytes.count ? text_string(&text) + 1 : NULL;
}

struct grid lines_grid(struct pool *pool, const comparison *c, const id_list *runs)
{
    struct grid grid = {.pool = pool};
    bool has_close_lead = false;
    if (c->run_count == 1) {
        grid = profile_grid(pool, c);
        grid.footnote = footnote(pool, c, runs, false);
        return grid;
    }
    grid_column(&grid, metric_title(pool, c, c->metric), ROLE_NAME);
    grid_column(&grid, "", ROLE_ASIDE);
    VEC_EACH (run, *runs)
        grid_column(&grid, c->runs[*run].name, ROLE_NUMBER);
    grid_column(&grid, "Fastest", ROLE_ASIDE);
    VEC_EACH (line, c->lines) {
        struct fastest fastest =
            line->row && c->metric == c->cost ? row_fastest(c, line->row) : (struct fastest){0};
        add_name(&grid, c, line);
        add_line(&grid, c, runs, line, c->metric);
        has_close_lead |= fastest.outcome && !fastest.is_clear;
        grid_add(&grid,
                 fastest.outcome ? pool_printf(pool, "%s%s", fastest.outcome->name,
                                               fastest.is_clear ? "" : " ~")
                                 : NULL,
                 fastest.is_clear ? TONE_PLAIN : TONE_QUIET);
    }
    if (c->lines_add_up && c->basis != BASIS_SHARE) {
        grid_add(&grid, "total", TONE_STRONG);
        grid_add(&grid, NULL, TONE_PLAIN);
        VEC_EACH (run, *runs) {
            const struct outcome *outcome = &c->outcomes[*run];
            if (*run == c->baseline)
                add_value(&grid, c, c->cost, outcome->total, false);
            else
                add_change(&grid, c, c->cost, (struct change){.delta = outcome->delta});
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
    struct grid grid = {.pool = pool};
    id_list runs = runs_to_show(pool, c, SIZE_MAX);
    grid_column(&grid, "", ROLE_NAME);
    VEC_EACH (run, runs)
        grid_column(&grid, c->runs[*run].name, ROLE_NUMBER);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!c->has_metric[metric])
            continue;
        grid_add(&grid, metric_title(pool, c, metric), TONE_PLAIN);
        VEC_EACH (run, runs) {
            struct cell cell = cell_at(c, row, *run);
            add_value(&grid, c, metric, cell_value(cell, metric),
                      !cell.count && c->outcomes[*run].is_cut);
        }
        if (runs.count > 1 && (metric == c->cost || metric == c->metric)) {
            grid_add(&grid, "  change", TONE_QUIET);
            add_line(&grid, c, &runs, &(struct line){.row = row}, metric);
            grid.cells.at[grid.cells.count - runs.count].text = "";
        }
    }
    return grid_finish(&grid);
}
