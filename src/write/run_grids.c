/* The tables with a row per run. */
#include "diff/wording.h"
#include "write/grid.h"

static const char *known_text(struct pool *pool, double value, int places)
{
    return is_known(value) ? pool_printf(pool, "%.*f", places, value) : NULL;
}

static const char *amount_if_known(struct pool *pool, const comparison *c, double value)
{
    return is_known(value) ? amount_text(pool, c, value, PLAIN) : NULL;
}

static void add_unranked(struct grid *grid, const comparison *c)
{
    grid_column(grid, "Run", ROLE_NAME);
    grid_column(grid, "Total", ROLE_NUMBER);
    grid_column(grid, "Counted in", ROLE_WORD);
    VEC_EACH (run, c->ranking) {
        const struct outcome *outcome = &c->outcomes[*run];
        const struct profile *profile = outcome->run->repeats.at[0];
        struct measure measure = profile_measure(profile);
        bool has_total = measure.total != FIGURE_COUNT && !outcome->failed;
        grid_add(grid, outcome->name, TONE_PLAIN);
        grid_add(grid,
                 has_total ? figure_text(grid->pool, c, measure.cost,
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
    struct pool *pool = grid->pool;
    size_t repeats = outcome->run->repeats.count;
    bool compared = is_compared(c, (size_t)(outcome - c->outcomes));
    grid_add(grid, outcome->rank ? pool_printf(pool, "%zu", outcome->rank) : NULL, TONE_QUIET);
    grid_add(grid, outcome->name, outcome->verdict == VERDICT_BASELINE ? TONE_STRONG : TONE_PLAIN);
    grid_add(grid, amount_if_known(pool, c, outcome->total), TONE_PLAIN);
    grid_add(grid,
             repeats > 1 && !outcome->failed
                 ? pool_printf(pool, "%s to %s",
                               figure_text(pool, c, c->cost, outcome->lowest, PLAIN),
                               figure_text(pool, c, c->cost, outcome->highest, PLAIN))
                 : NULL,
             TONE_QUIET);
    grid_add(grid, repeats > 1 ? pool_printf(pool, "%zu", repeats) : NULL, TONE_QUIET);
    grid_add(grid,
             compared && is_known(outcome->delta_pct) ? change_text(pool, outcome->delta_pct)
                                                      : NULL,
             verdict_tone(outcome));
    grid_add(grid, verdict_names[outcome->verdict], verdict_tone(outcome));
    grid_add(grid,
             outcome->adjusted_p_value < 0.0005 ? "<0.001"
                                                : known_text(pool, outcome->adjusted_p_value, 3),
             TONE_QUIET);
    grid_add(grid,
             c->basis == BASIS_WALL_TIME && !outcome->failed
                 ? amount_if_known(pool, c, run_figure(outcome->run, FIGURE_PROFILED_TIME))
                 : NULL,
             TONE_QUIET);
    grid_add(grid, known_text(pool, outcome->gflops, outcome->gflops < 10 ? 2 : 0), TONE_PLAIN);
    grid_add(grid, c->rows.count ? NULL : outcome->build, TONE_PLAIN);
}

struct grid ranking_grid(struct pool *pool, const comparison *c)
{
    struct grid grid = {.pool = pool};
    if (c->run_count == 1 && c->runs[0].repeats.count == 1)
        return grid;
    if (c->basis == BASIS_SHARE) {
        add_unranked(&grid, c);
        return grid_finish(&grid);
    }
    grid_column(&grid, "#", ROLE_NUMBER);
    grid_column(&grid, "Run", ROLE_NAME);
    grid_column(&grid, measure_title(pool, c), ROLE_NUMBER);
    grid_column(&grid, "Spread", ROLE_NUMBER);
    grid_column(&grid, "Repeats", ROLE_NUMBER);
    grid_column(&grid, "Change", ROLE_NUMBER);
    grid_column(&grid, "Verdict", ROLE_WORD);
    grid_column(&grid, "p", ROLE_NUMBER);
    grid_column(&grid, "Profiled", ROLE_NUMBER);
    grid_column(&grid, "GFLOP/s", ROLE_NUMBER);
    grid_column(&grid, "Build, against the baseline's", ROLE_PROSE);
    VEC_EACH (run, c->ranking)
        add_ranked(&grid, c, &c->outcomes[*run]);
    return grid_finish(&grid);
}

struct grid builds_grid(struct pool *pool, const comparison *c, const id_list *runs)
{
    struct grid grid = {.pool = pool};
    grid_column(&grid, "Run", ROLE_NAME);
    grid_column(&grid,
                pool_printf(pool, "Build, against %s", brief_name(pool, c->runs[c->baseline].name)),
                ROLE_PROSE);
    VEC_EACH (run, *runs) {
        if (c->outcomes[*run].build && c->rows.count) {
            grid_add(&grid, c->runs[*run].name, TONE_PLAIN);
            grid_add(&grid, c->outcomes[*run].build, TONE_PLAIN);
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
    struct grid grid = {.pool = pool};
    struct symbol_cells symbols = {0};
    grid_column(&grid, "Run", ROLE_NAME);
    grid_column(&grid, metric_title(pool, c, c->cost), ROLE_NUMBER);
    grid_column(&grid, "Symbol", ROLE_PROSE);
    id_list runs = runs_to_show(pool, c, SIZE_MAX);
    VEC_EACH (run, runs) {
        cell_symbols(pool, c, cell_at(c, row, *run), &symbols);
        VEC_EACH (symbol, symbols.list) {
            grid_add(&grid, symbol == symbols.list.at ? c->runs[*run].name : NULL, TONE_PLAIN);
            grid_add(&grid, figure_text(pool, c, c->cost, symbol->cost, PLAIN), TONE_PLAIN);
            grid_add(&grid, symbol->symbol->name, TONE_PLAIN);
        }
    }
    return grid_finish(&grid);
}
