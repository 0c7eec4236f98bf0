/* The tables with a row per run. */
#include "report/history/history.h"
#include "report/sentences/build_text.h"
#include "report/wording.h"

static const char *known_text(struct pool *pool, double value, int places)
{
    return is_known(value) ? pool_printf(pool, "%.*f", places, value) : NULL;
}

static const char *amount_if_known(struct pool *pool, const comparison *c, double value)
{
    const struct evidence *e = c->diff.evidence;
    return is_known(value) ? amount_text(pool, e, value, PLAIN) : NULL;
}

static const char *interval_text(struct pool *pool, struct interval pct)
{
    /* An end that is rounded to zero would hide on which side of zero it lies. */
    int places = fmin(fabs(pct.low), fabs(pct.high)) < 0.05 ? 2 : 1;
    return is_known(pct.low)
               ? pool_printf(pool, "%+.*f%% to %+.*f%%", places, pct.low, places, pct.high)
               : NULL;
}

/* Beside the wall time, the profile's own: in seconds, as runs may count different things. */
static const char *own_time_text(struct pool *pool, const struct evidence *e,
                                 const struct outcome *outcome)
{
    enum figure own = profile_measure(outcome->run->repeats.at[0]).total;
    bool is_shown = e->basis.kind == BASIS_WALL_TIME && !outcome->failed &&
                    (own == FIGURE_PROFILED_TIME || own == FIGURE_CPU_TIME);
    return is_shown ? own_total_text(pool, e, outcome->run, own) : NULL;
}

static void add_unranked(struct grid *grid, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    grid_column(grid, "Run", ROLE_NAME);
    grid_column(grid, "Total", ROLE_NUMBER);
    grid_column(grid, "Counted in", ROLE_WORD);
    VEC_EACH (run, c->diff.ranking.order) {
        const struct outcome *outcome = &c->diff.ranking.outcomes[*run];
        const struct profile *profile = outcome->run->repeats.at[0];
        struct measure measure = profile_measure(profile);
        bool has_total = measure.total != FIGURE_COUNT && !outcome->failed;
        grid_add(grid, outcome->name, TONE_PLAIN);
        grid_add(grid,
                 has_total ? figure_text(grid->pool, e, measure.cost,
                                         run_figure(outcome->run, measure.total), PLAIN)
                           : NULL,
                 TONE_PLAIN);
        grid_add(grid,
                 outcome->failed
                     ? "failed"
                     : pool_printf(grid->pool, "%s%s",
                                   measure.total == FIGURE_CPU_TIME ? "seconds of " : "",
                                   profile_unit(grid->pool, profile)),
                 TONE_PLAIN);
    }
}

static void add_ranked(struct grid *grid, const comparison *c, const struct outcome *outcome)
{
    const struct evidence *e = c->diff.evidence;
    struct pool *pool = grid->pool;
    size_t repeats = outcome->total->repeats.count;
    size_t run = (size_t)(outcome - c->diff.ranking.outcomes);
    bool compared = is_compared(e, run);
    bool is_before = is_reference(e, run);
    bool has_before = is_reference(e, baseline_of(e, run));
    grid_add(grid, outcome->rank && !is_before ? pool_printf(pool, "%zu", outcome->rank) : NULL,
             TONE_QUIET);
    grid_add(grid, outcome->name,
             outcome->change.verdict == VERDICT_BASELINE && !is_before ? TONE_STRONG : TONE_PLAIN);
    grid_add(grid,
             has_before ? amount_if_known(pool, c, e->totals[baseline_of(e, run)].value) : NULL,
             TONE_QUIET);
    grid_add(grid, is_before ? NULL : amount_if_known(pool, c, outcome->total->value), TONE_PLAIN);
    grid_add(grid,
             repeats > 1 && !outcome->failed
                 ? pool_printf(pool, "%s to %s",
                               figure_text(pool, e, e->basis.cost, outcome->total->lowest, PLAIN),
                               figure_text(pool, e, e->basis.cost, outcome->total->highest, PLAIN))
                 : NULL,
             TONE_QUIET);
    grid_add(grid, repeats > 1 ? pool_printf(pool, "%zu", repeats) : NULL, TONE_QUIET);
    grid_add(grid,
             compared && is_known(outcome->change.delta_pct)
                 ? change_text(pool, outcome->change.delta_pct)
                 : NULL,
             verdict_tone(outcome));
    grid_add(grid, interval_text(pool, outcome->change.interval_pct), TONE_QUIET);
    grid_add(grid, verdict_word(c, run), verdict_tone(outcome));
    grid_add(grid,
             outcome->change.p_value < 0.0005 ? "<0.001"
                                              : known_text(pool, outcome->change.p_value, 3),
             TONE_QUIET);
    grid_add(grid, own_time_text(pool, e, outcome), TONE_QUIET);
    grid_add(grid, known_text(pool, outcome->total->gflops, outcome->total->gflops < 10 ? 2 : 0),
             TONE_PLAIN);
    grid_add(grid, c->diff.table->rows.count ? NULL : build_text(pool, &c->diff.builds[run]),
             TONE_PLAIN);
}

struct grid ranking_grid(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    if (c->history)
        return history_grid(pool, c);
    if (e->plan.count == 1 && e->plan.runs[0].repeats.count == 1)
        return grid;
    if (e->basis.kind == BASIS_SHARE) {
        add_unranked(&grid, c);
        return grid_finish(&grid);
    }
    grid_column(&grid, "#", ROLE_NUMBER);
    grid_column(&grid, "Run", ROLE_NAME);
    grid_column(&grid, e->plan.title, ROLE_NUMBER);
    grid_column(&grid, measure_title(pool, e), ROLE_NUMBER);
    grid_column(&grid, "Spread", ROLE_NUMBER);
    grid_column(&grid, "Repeats", ROLE_NUMBER);
    grid_column(&grid, "Change", ROLE_NUMBER);
    grid_column(&grid, "95% interval", ROLE_NUMBER);
    grid_column(&grid, "Verdict", ROLE_WORD);
    grid_column(&grid, "p", ROLE_NUMBER);
    grid_column(&grid,
                is_known(run_figure(&e->plan.runs[e->plan.baseline], FIGURE_CPU_TIME)) ? "CPU time"
                                                                                       : "Profiled",
                ROLE_NUMBER);
    grid_column(&grid, "GFLOP/s", ROLE_NUMBER);
    grid_column(&grid, "Build, against the baseline's", ROLE_PROSE);
    id_list runs = ranking_runs(pool, c);
    VEC_EACH (run, runs)
        add_ranked(&grid, c, &c->diff.ranking.outcomes[*run]);
    return grid_finish(&grid);
}

struct grid builds_grid(struct pool *pool, const comparison *c, const id_list *runs)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    grid_column(&grid, "Run", ROLE_NAME);
    grid_column(&grid, pool_printf(pool, "Build, against %s", brief_name(pool, e->plan.title)),
                ROLE_PROSE);
    VEC_EACH (run, *runs) {
        if (build_differs(&c->diff.builds[*run]) && c->diff.table->rows.count) {
            grid_add(&grid, e->plan.runs[*run].name, TONE_PLAIN);
            grid_add(&grid, build_text(pool, &c->diff.builds[*run]), TONE_PLAIN);
        }
    }
    return grid_finish(&grid);
}

const char *detail_heading(struct pool *pool, const struct row *row)
{
    const struct function *about = row->about;
    const char *heading = function_signature(pool, about);
    const char *const facts[] = {about->source, row_module(row), about->category};
    for (size_t i = 0, said = 0; i < COUNT_OF(facts); i++)
        if (facts[i])
            heading = pool_printf(pool, "%s%s%s", heading, said++ ? ", " : ": ", facts[i]);
    return heading;
}

struct grid symbols_grid(struct pool *pool, const comparison *c, const struct row *row)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    struct symbol_cells symbols = {0};
    grid_column(&grid, "Run", ROLE_NAME);
    grid_column(&grid, metric_title(pool, e, e->basis.cost), ROLE_NUMBER);
    grid_column(&grid, "Symbol", ROLE_PROSE);
    id_list runs = runs_in_detail(pool, c);
    VEC_EACH (run, runs) {
        cell_symbols(pool, e, cell_at(e, row, *run), &symbols);
        VEC_EACH (symbol, symbols.list) {
            grid_add(&grid, symbol == symbols.list.at ? e->plan.runs[*run].name : NULL, TONE_PLAIN);
            grid_add(&grid, figure_text(pool, e, e->basis.cost, symbol->cost, PLAIN), TONE_PLAIN);
            grid_add(&grid, symbol->symbol->name, TONE_PLAIN);
        }
    }
    return grid_finish(&grid);
}
