/* Makes the table of functions, which shows their costs in one run or their changes in several. */
#include "report/wording.h"

/* Returns the text that follows a row's name, such as its source position or its library. */
static const char *annotation_of(struct pool *pool, const comparison *c, const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    if (!row || c->diff.table->grouping == GROUP_SOURCE)
        return NULL;
    if (row->is_hotspot)
        return row->within->name;
    if (row->is_runtime)
        return cell_mostly_waits(e, cell_at(e, row, row->references->run)) ? "mostly waiting"
                                                                           : NULL;
    const struct function *about = row->about;
    if (about->source)
        return position_text(pool, about);
    bool is_in_library =
        about->module && about->module->kind != MODULE_EXECUTABLE && !about->shares_name;
    return is_in_library && !grouping_is_coarse(c->diff.table->grouping) ? about->module->name
                                                                         : NULL;
}

static void add_name(struct grid *grid, const comparison *c, const struct line *line)
{
    grid_add(grid,
             pool_printf(grid->pool, "%s%s", line->is_nested ? "  " : "", term_label(line->term)),
             line->term.row && !line->is_nested ? TONE_PLAIN : TONE_QUIET);
    grid_add(grid, annotation_of(grid->pool, c, line->term.row), TONE_QUIET);
}

/*
 * With repeats, the functions' medians can add up to more than the median total. The remainder is
 * then negative, and its cell is left blank.
 */
static void add_term(struct grid *grid, const comparison *c, struct term term, size_t run,
                     enum metric metric)
{
    struct change change = term_change(c->diff.evidence, term, run, metric);
    if (term.sum && run == baseline_of(c->diff.evidence, run) && change.baseline < 0)
        grid_add(grid, NULL, TONE_PLAIN);
    else
        grid_add_figure(grid, c, run, metric, change);
}

/* Fills the table for a single run, with a column for each of the main metrics that it has. */
static void add_profile(struct grid *grid, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    const enum metric wanted[] = {c->shown.metric,  e->basis.cost,  METRIC_COVERAGE,
                                  METRIC_INCLUSIVE, METRIC_SAMPLES, METRIC_MAX_TIME,
                                  METRIC_THREADS,   METRIC_GFLOPS};
    VEC(enum metric) shown = {0};
    bool is_taken[METRIC_COUNT] = {0};
    /* A serial run gets no columns for the slowest thread's time or the number of threads. */
    if (run_figure(&e->plan.runs[e->plan.baseline], FIGURE_THREADS) == 1)
        is_taken[METRIC_MAX_TIME] = is_taken[METRIC_THREADS] = true;
    is_taken[c->shown.metric] = false;
    grid_column(grid, capitalised(grid->pool, grouping_names[c->diff.table->grouping]), ROLE_NAME);
    grid_column(grid, "", ROLE_OPTIONAL);
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (e->basis.has_metric[wanted[i]] && !is_taken[wanted[i]]) {
            is_taken[wanted[i]] = true;
            VEC_PUSH(grid->pool, shown, wanted[i]);
            grid_column(grid, metric_title(grid->pool, e, wanted[i]), ROLE_NUMBER);
        }
    }
    VEC_EACH (line, c->shown.lines) {
        add_name(grid, c, line);
        VEC_EACH (metric, shown) {
            if (line->term.row || *metric == e->basis.cost)
                add_term(grid, c, line->term, e->plan.baseline, *metric);
            else
                grid_add(grid, NULL, TONE_PLAIN);
        }
    }
}

/*
 * Returns the title of the run in which a row is clearly fastest, or NULL. With one baseline and
 * one other run it returns NULL, since the sign of the change says the same.
 */
static const char *fastest_title(const comparison *c, const id_list *runs, const char **titles,
                                 const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    if (!row || row->fastest == NO_INDEX || !row->is_clearly_fastest ||
        runs->count < (plan_has_one_baseline(&e->plan) ? 3 : 2) || c->shown.metric != e->basis.cost)
        return NULL;
    for (size_t i = 0; i < runs->count; i++)
        if (runs->at[i] == row->fastest)
            return titles[i];
    return e->plan.runs[row->fastest].name;
}

static void add_total(struct grid *grid, const comparison *c, const id_list *runs)
{
    grid_add(grid, "total", TONE_STRONG);
    grid_add(grid, NULL, TONE_PLAIN);
    VEC_EACH (run, *runs) {
        const struct outcome *outcome = &c->diff.ranking.outcomes[*run];
        grid_add_figure(
            grid, c, *run, c->diff.evidence->basis.cost,
            (struct change){.baseline = outcome->total->value, .delta = outcome->change.delta});
        VEC_LAST(grid->cells).tone =
            verdict_tone(outcome) == TONE_PLAIN ? TONE_STRONG : verdict_tone(outcome);
    }
    grid_add(grid, NULL, TONE_PLAIN);
}

static void add_comparison(struct grid *grid, const comparison *c, const id_list *runs)
{
    const struct evidence *e = c->diff.evidence;
    struct pool *pool = grid->pool;
    /*
     * --metric inclusive compares costs and not percentages, since an unchanged function's
     * percentage falls when another function grows.
     */
    bool is_inclusive = c->shown.metric == METRIC_INCLUSIVE && e->plan.count > 1 && is_ranked(e);
    const char *title =
        is_inclusive ? pool_printf(pool, "%s, inclusive", metric_title(pool, e, e->basis.cost))
                     : metric_title(pool, e, c->shown.metric);
    const char **titles = run_titles(pool, e, runs);
    grid_column(grid,
                pool_printf(pool, "%s%s", title, plan_has_one_baseline(&e->plan) ? "" : ", change"),
                ROLE_NAME);
    grid_column(grid, "", ROLE_OPTIONAL);
    grid_run_columns(grid, c, runs);
    grid_column(grid, "Fastest", ROLE_OPTIONAL);
    VEC_EACH (line, c->shown.lines) {
        add_name(grid, c, line);
        VEC_EACH (run, *runs) {
            if (is_inclusive)
                grid_add_figure(grid, c, *run, e->basis.cost,
                                inclusive_change(e, line->term.row, *run));
            else
                add_term(grid, c, line->term, *run, c->shown.metric);
        }
        grid_add(grid, fastest_title(c, runs, titles, line->term.row), TONE_PLAIN);
    }
    if (c->shown.lines_add_up && is_ranked(e))
        add_total(grid, c, runs);
}

static bool has_significance_mark(const struct grid *grid)
{
    for (size_t i = grid->columns.count; i < grid->cells.count; i++)
        if (grid->columns.at[i % grid->columns.count] == ROLE_NUMBER &&
            span_ends(span_of(grid->cells.at[i].text), "*"))
            return true;
    return false;
}

static const char *footnote(const struct grid *grid, const comparison *c, const id_list *runs)
{
    const struct evidence *e = c->diff.evidence;
    bool has_one_baseline = plan_has_one_baseline(&e->plan);
    struct text text = {.pool = grid->pool};
    size_t hidden_runs = 0;
    for (size_t run = 0; run < e->plan.count; run++)
        hidden_runs += is_compared(e, run) || (run == e->plan.baseline && has_one_baseline);
    hidden_runs -= runs->count;
    if (has_significance_mark(grid))
        SAY(&text, "* marks a change that is larger than the noise between repeats.");
    if (hidden_runs && c->shown.lines.count)
        SAY(&text, "This table leaves out %zu build%s %s: see --runs and --all.", hidden_runs,
            hidden_runs > 1 ? "s" : "",
            has_one_baseline ? "between the fastest and the slowest" : "that changed least");
    if (c->shown.hidden_rows)
        SAY(&text, "%zu smaller %s left out: see --top and --all.", c->shown.hidden_rows,
            c->shown.hidden_rows > 1 ? "rows are" : "row is");
    if (c->diff.table->rows.count && !c->shown.lines.count)
        SAY(&text, "No function matches the filter.");
    return text.bytes.count ? text_string(&text) : NULL;
}

struct grid lines_grid(struct pool *pool, const comparison *c, const id_list *runs)
{
    struct grid grid = {.pool = pool};
    if (c->diff.evidence->plan.count == 1)
        add_profile(&grid, c);
    else if (runs->count && !c->overview.hides_functions)
        add_comparison(&grid, c, runs);
    else
        return grid;
    grid.footnote = footnote(&grid, c, runs);
    return grid_finish(&grid);
}
