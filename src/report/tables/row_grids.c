/* The table of functions, and the tables that --function shows for one of them. */
#include "report/wording.h"

/* Returns the text that follows a row's name, such as its source position or its library. */
static const char *aside_of(struct pool *pool, const comparison *c, const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    if (!row || c->diff.table->grouping == GROUP_SOURCE)
        return NULL;
    if (row->is_hotspot)
        return row->within->name;
    if (row->is_runtime)
        return cell_waiting_pct(e, cell_at(e, row, row->references->run)) > 50 ? "mostly waiting"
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
    grid_add(grid, aside_of(grid->pool, c, line->term.row), TONE_QUIET);
}

/* The rows' medians can add up to more than the total. A negative remainder is left blank. */
static void add_term(struct grid *grid, const comparison *c, struct term term, size_t run,
                     enum metric metric)
{
    struct change change = term_change(c->diff.evidence, term, run, metric);
    if (term.sum && run == baseline_of(c->diff.evidence, run) && change.baseline < 0)
        grid_add(grid, NULL, TONE_PLAIN);
    else
        grid_add_figure(grid, c, run, metric, change);
}

/* A report on a single run has a column for each metric. */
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
    grid_column(grid, "", ROLE_ASIDE);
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

/* Returns the run in which a row is clearly fastest. With two runs, the sign already shows it. */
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
    /* An unchanged function's inclusive share falls when another grows, so costs are shown. */
    bool is_inclusive = c->shown.metric == METRIC_INCLUSIVE && e->plan.count > 1 && is_ranked(e);
    const char *title =
        is_inclusive ? pool_printf(pool, "%s, inclusive", metric_title(pool, e, e->basis.cost))
                     : metric_title(pool, e, c->shown.metric);
    const char **titles = run_titles(pool, e, runs);
    grid_column(grid,
                pool_printf(pool, "%s%s", title, plan_has_one_baseline(&e->plan) ? "" : ", change"),
                ROLE_NAME);
    grid_column(grid, "", ROLE_ASIDE);
    grid_run_columns(grid, c, runs);
    grid_column(grid, "Fastest", ROLE_ASIDE);
    VEC_EACH (line, c->shown.lines) {
        add_name(grid, c, line);
        if (is_inclusive)
            add_inclusive_costs(grid, c, runs, line->term.row);
        for (size_t i = 0; i < runs->count && !is_inclusive; i++)
            add_term(grid, c, line->term, runs->at[i], c->shown.metric);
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

/* ---- The detail of one row ---- */

static const char *heading_of(struct pool *pool, const struct table *table, const struct row *row)
{
    const struct function *about = row->about;
    const char *heading = function_signature(pool, about);
    /* A long signature is shortened, since the table of symbols below gives it in full. */
    const size_t longest_signature = 160;
    if (strlen(heading) > longest_signature)
        heading = brief_label(pool, table, row->label);
    const char *const facts[] = {position_text(pool, about), row_module(row), about->category};
    for (size_t i = 0, said = 0; i < COUNT_OF(facts); i++)
        if (facts[i])
            heading = pool_printf(pool, "%s%s%s", heading, said++ ? ", " : ": ", facts[i]);
    return heading;
}

static void add_changes(struct grid *grid, const comparison *c, const id_list *runs,
                        const struct row *row, enum metric metric)
{
    const struct evidence *e = c->diff.evidence;
    grid_add(grid, "  change", TONE_QUIET);
    VEC_EACH (run, *runs) {
        if (is_compared(e, *run))
            grid_add_figure(grid, c, *run, metric, row_change(e, row, *run, metric));
        else
            grid_add(grid, NULL, TONE_PLAIN);
    }
}

static struct grid metrics_grid(struct pool *pool, const comparison *c, const id_list *runs,
                                const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    grid_column(&grid, "", ROLE_NAME);
    grid_run_columns(&grid, c, runs);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!e->basis.has_metric[metric])
            continue;
        grid_add(&grid, metric_title(pool, e, metric), TONE_PLAIN);
        VEC_EACH (run, *runs) {
            struct cell cell = cell_at(e, row, *run);
            grid_add_value(&grid, c, metric, cell_value(cell, metric),
                           !cell.count && e->plan.entries[*run].is_truncated);
        }
        if (runs->count > 1 && (metric == e->basis.cost || metric == c->shown.metric))
            add_changes(&grid, c, runs, row, metric);
    }
    return grid_finish(&grid);
}

static struct grid symbols_grid(struct pool *pool, const struct evidence *e, const id_list *runs,
                                const struct row *row)
{
    struct grid grid = {.pool = pool};
    struct symbol_cells symbols = {0};
    const char *cost_title = metric_title(pool, e, e->basis.cost);
    VEC_EACH (run, *runs) {
        cell_symbols(pool, e, cell_at(e, row, *run), &symbols);
        VEC_EACH (symbol, symbols.list) {
            const struct titled_cell cells[] = {
                {"Build", ROLE_NAME, TONE_PLAIN,
                 symbol == symbols.list.at ? e->plan.runs[*run].name : NULL},
                {cost_title, ROLE_NUMBER, TONE_PLAIN,
                 figure_text(pool, e, e->basis.cost, symbol->cost, PLAIN)},
                {"Symbol", ROLE_PROSE, TONE_PLAIN, symbol->symbol->name}};
            grid_add_row(&grid, cells, COUNT_OF(cells));
        }
    }
    return grid_finish(&grid);
}

struct detail detail_of(struct pool *pool, const comparison *c, const struct row *row)
{
    id_list runs = runs_in_detail(pool, c);
    struct detail detail = {.heading = heading_of(pool, c->diff.table, row),
                            .sentences = inlining_sentences(pool, c, row)};
    VEC_PUSH(pool, detail.grids, metrics_grid(pool, c, &runs, row));
    add_hotspot_grids(pool, c, row, &detail);
    VEC_PUSH(pool, detail.grids, neighbours_grid(pool, c, row, TO_CALLERS));
    VEC_PUSH(pool, detail.grids, neighbours_grid(pool, c, row, TO_CALLEES));
    VEC_PUSH(pool, detail.grids, symbols_grid(pool, c->diff.evidence, &runs, row));
    return detail;
}
