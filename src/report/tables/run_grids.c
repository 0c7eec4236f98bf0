/* The tables with a row for each run. */
#include "report/tables/grid.h"
#include "report/wording.h"

enum {
    MOST_FLAGS = 4
};

/*
 * The profile's own time gets a column if, in any run, it differs from the wall time by this
 * factor.
 */
static const double unlike_factor = 1.1;

static const char *known_text(struct pool *pool, double value, int places)
{
    return is_known(value) ? pool_printf(pool, "%.*f", places, value) : NULL;
}

static const char *amount_if_known(struct pool *pool, const comparison *c, double value)
{
    const struct evidence *e = c->diff.evidence;
    return is_known(value) ? amount_text(pool, e, value, PLAIN) : NULL;
}

const char *interval_text(struct pool *pool, struct interval pct)
{
    /* An end that is rounded to zero would hide on which side of zero it lies. */
    int places = fmin(fabs(pct.low), fabs(pct.high)) < 0.05 ? 2 : 1;
    return is_known(pct.low)
               ? pool_printf(pool, "%+.*f%% to %+.*f%%", places, pct.low, places, pct.high)
               : NULL;
}

/* Returns the figure of the profile's own time, or FIGURE_COUNT if it ranks or is a count. */
static enum figure own_time(const struct evidence *e, size_t run)
{
    enum figure own = profile_measure(e->plan.runs[run].repeats.at[0]).total;
    bool is_time = own == FIGURE_PROFILED_TIME || own == FIGURE_CPU_TIME;
    return is_time && e->basis.kind == BASIS_WALL_TIME && !e->plan.entries[run].failed
               ? own
               : FIGURE_COUNT;
}

static bool own_time_tells(const struct evidence *e)
{
    for (size_t run = 0; run < e->plan.count; run++) {
        if (own_time(e, run) == FIGURE_COUNT)
            continue;
        double own = run_figure(&e->plan.runs[run], own_time(e, run)), wall = e->totals[run].value;
        if (fmax(own, wall) > unlike_factor * fmin(own, wall))
            return true;
    }
    return false;
}

static void append_flags(struct text *text, const char *word, const string_list *flags)
{
    if (flags->count && *word)
        text_printf(text, "%s%s", text->bytes.count ? ", " : "", word);
    for (size_t i = 0; i < at_most(flags->count, MOST_FLAGS); i++)
        SAY(text, "%s", flags->at[i]);
    if (flags->count > MOST_FLAGS)
        SAY(text, "and %zu more", flags->count - MOST_FLAGS);
}

/* Says what sets a build apart from the others, or from the same build in the reference. */
static const char *build_text(struct pool *pool, const struct diff *d, size_t run)
{
    const struct build_change *build = &d->builds[run];
    bool has_reference = plan_has_reference(&d->evidence->plan);
    struct text text = {.pool = pool};
    /* What follows the version is a date or a vendor's build. */
    struct span compiler = span_of(has_reference ? build->compiler : build->own_compiler);
    text_append(&text, span_trim(span_take(&compiler, '(')));
    if (has_reference) {
        append_flags(&text, "with", &build->added);
        append_flags(&text, "without", &build->removed);
    } else {
        append_flags(&text, "", &build->own_flags);
    }
    return text_string(&text);
}

static void add_unranked(struct grid *grid, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    grid_column(grid, "Build", ROLE_NAME);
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

static void add_ranked(struct grid *grid, const comparison *c, size_t run, bool shows_own_time)
{
    const struct evidence *e = c->diff.evidence;
    struct pool *pool = grid->pool;
    const struct outcome *outcome = &c->diff.ranking.outcomes[run];
    size_t repeats = outcome->total->repeats.count;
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
             shows_own_time && own_time(e, run) != FIGURE_COUNT
                 ? own_total_text(pool, e, outcome->run, own_time(e, run))
                 : NULL,
             TONE_QUIET);
    grid_add(grid, known_text(pool, outcome->total->gflops, outcome->total->gflops < 10 ? 2 : 0),
             TONE_PLAIN);
    grid_add(grid, build_text(pool, &c->diff, run), TONE_PLAIN);
}

struct grid ranking_grid(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    if (c->overview.table)
        return *c->overview.table;
    if (e->plan.count == 1 && e->plan.runs[0].repeats.count == 1)
        return grid;
    if (!is_ranked(e)) {
        add_unranked(&grid, c);
        return grid_finish(&grid);
    }
    grid_column(&grid, "#", ROLE_NUMBER);
    grid_column(&grid, "Build", ROLE_NAME);
    grid_column(&grid, e->plan.title, ROLE_NUMBER);
    grid_column(&grid, measure_title(pool, e), ROLE_NUMBER);
    grid_column(&grid, "Range", ROLE_ASIDE);
    grid_column(&grid, "Repeats", ROLE_NUMBER);
    grid_column(&grid, "Change", ROLE_NUMBER);
    grid_column(&grid, "95% interval", ROLE_NUMBER);
    grid_column(&grid, "Verdict", ROLE_WORD);
    grid_column(&grid,
                is_known(run_figure(&e->plan.runs[e->plan.baseline], FIGURE_CPU_TIME)) ? "CPU time"
                                                                                       : "Profiled",
                ROLE_NUMBER);
    grid_column(&grid, "GFLOP/s", ROLE_NUMBER);
    grid_column(&grid, plan_has_reference(&e->plan) ? "Now compiled" : "Compiled with", ROLE_PROSE);
    id_list runs = ranking_runs(pool, c);
    bool shows_own_time = own_time_tells(e);
    VEC_EACH (run, runs)
        add_ranked(&grid, c, *run, shows_own_time);
    return grid_finish(&grid);
}
