/* Makes the ranking, the table that has a row for each run. */
#include "report/wording.h"

enum {
    MOST_FLAGS = 4
};

/* The profiled time gets a column if, in any run, it differs from the wall time by this factor. */
static const double notable_factor = 1.1;

enum tone verdict_tone(const struct outcome *outcome)
{
    static const enum tone tones[] = {[VERDICT_FASTER] = TONE_GOOD,
                                      [VERDICT_SLOWER] = TONE_BAD,
                                      [VERDICT_FAILED] = TONE_BAD,
                                      [VERDICT_UNCLEAR] = TONE_STRONG};
    return tones[outcome->change.verdict];
}

const char *verdict_word(const comparison *c, size_t run)
{
    const struct outcome *outcome = &c->diff.ranking.outcomes[run];
    const char *status = build_status(c, run);
    return status && !(outcome->failed && strcmp(status, "new") == 0)
               ? status
               : verdict_names[outcome->change.verdict];
}

const char *interval_text(struct pool *pool, struct interval pct)
{
    /* A bound that is rounded to 0.0 would hide on which side of zero it lies. */
    int places = fmin(fabs(pct.low), fabs(pct.high)) < 0.05 ? 2 : 1;
    return is_known(pct.low)
               ? pool_printf(pool, "%+.*f%% to %+.*f%%", places, pct.low, places, pct.high)
               : NULL;
}

/*
 * Returns the time that a run's profile covers. Returns NaN if the profile has no such time, the
 * run failed, or the runs are not ranked by wall time.
 */
static double profiled_time(const struct evidence *e, size_t run)
{
    enum figure total = profile_measure(e->plan.runs[run].repeats.at[0]).total;
    bool is_time = total == FIGURE_PROFILED_TIME || total == FIGURE_CPU_TIME;
    if (!is_time || e->basis.kind != BASIS_WALL_TIME || e->plan.entries[run].failed)
        return ABSENT;
    return run_figure(&e->plan.runs[run], total);
}

/* Returns the title of the profiled time's column, or NULL if the column would say little. */
static const char *profiled_time_title(const struct evidence *e)
{
    bool is_cpu_time = is_known(run_figure(&e->plan.runs[e->plan.baseline], FIGURE_CPU_TIME));
    for (size_t run = 0; run < e->plan.count; run++) {
        double profiled = profiled_time(e, run), wall = e->totals[run].value;
        if (is_known(profiled) && fmax(profiled, wall) > notable_factor * fmin(profiled, wall))
            return is_cpu_time ? "CPU time" : "Profiled";
    }
    return NULL;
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

/*
 * Returns the compiler and flags that not all builds share. For campaigns, returns instead what has
 * changed since the same build in the baseline campaign.
 */
static const char *build_text(struct pool *pool, const struct diff *d, size_t run)
{
    const struct build_change *build = &d->builds[run];
    bool has_reference = plan_has_reference(&d->evidence->plan);
    struct text text = {.pool = pool};
    /* The part in parentheses after a compiler's version is a date or a vendor's build number. */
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

static void add_unranked_run(struct grid *grid, const comparison *c, size_t run)
{
    struct pool *pool = grid->pool;
    const struct evidence *e = c->diff.evidence;
    const struct run *own = &e->plan.runs[run];
    struct measure measure = profile_measure(own->repeats.at[0]);
    const char *total = NULL, *unit = profile_unit(pool, own->repeats.at[0]);
    if (measure.total == FIGURE_CPU_TIME)
        unit = pool_printf(pool, "seconds of %s", unit);
    if (e->plan.entries[run].failed)
        unit = "failed";
    else if (measure.total != FIGURE_COUNT)
        total = figure_text(pool, e, measure.cost, run_figure(own, measure.total), PLAIN);
    const struct titled_cell cells[] = {{"Build", ROLE_NAME, TONE_PLAIN, own->name},
                                        {"Total", ROLE_NUMBER, TONE_PLAIN, total},
                                        {"Counted in", ROLE_WORD, TONE_PLAIN, unit}};
    grid_add_row(grid, cells, COUNT_OF(cells));
}

/* `profiled_title` is NULL if the profiled time gets no column. */
static void add_ranked_run(struct grid *grid, const comparison *c, size_t run,
                           const char *profiled_title)
{
    struct pool *pool = grid->pool;
    const struct evidence *e = c->diff.evidence;
    const struct outcome *outcome = &c->diff.ranking.outcomes[run];
    const struct total *total = &e->totals[run];
    size_t baseline = baseline_of(e, run), repeats = total->repeats.count;
    bool is_old = is_reference(e, run);
    bool is_baseline = outcome->change.verdict == VERDICT_BASELINE && !is_old;
    const char *rank = NULL, *range = NULL, *change = NULL, *profiled = NULL;
    if (outcome->rank && !is_old)
        rank = pool_printf(pool, "%zu", outcome->rank);
    if (repeats > 1 && !e->plan.entries[run].failed)
        range =
            pool_printf(pool, "%s to %s", figure_text(pool, e, e->basis.cost, total->lowest, PLAIN),
                        figure_text(pool, e, e->basis.cost, total->highest, PLAIN));
    if (is_compared(e, run) && is_known(outcome->change.delta_pct))
        change = change_text(pool, outcome->change.delta_pct);
    if (profiled_title && is_known(profiled_time(e, run)))
        profiled = amount_text(pool, e, profiled_time(e, run), PLAIN);
    const struct titled_cell cells[] = {
        {"#", ROLE_NUMBER, TONE_QUIET, rank},
        {"Build", ROLE_NAME, is_baseline ? TONE_STRONG : TONE_PLAIN, e->plan.runs[run].name},
        {e->plan.title, ROLE_NUMBER, TONE_QUIET,
         is_reference(e, baseline) ? total_text(pool, e, baseline) : NULL},
        {measure_title(pool, e), ROLE_NUMBER, TONE_PLAIN, is_old ? NULL : total_text(pool, e, run)},
        {"Range", ROLE_OPTIONAL, TONE_QUIET, range},
        {"Repeats", ROLE_NUMBER, TONE_QUIET,
         repeats > 1 ? pool_printf(pool, "%zu", repeats) : NULL},
        {"Change", ROLE_NUMBER, verdict_tone(outcome), change},
        {"95% interval", ROLE_NUMBER, TONE_QUIET,
         interval_text(pool, outcome->change.interval_pct)},
        {"Verdict", ROLE_WORD, verdict_tone(outcome), verdict_word(c, run)},
        {profiled_title, ROLE_NUMBER, TONE_QUIET, profiled},
        {"GFLOP/s", ROLE_NUMBER, TONE_PLAIN,
         known_text(pool, total->gflops < 10 ? "%.2f" : "%.0f", total->gflops)},
        {plan_has_reference(&e->plan) ? "Now compiled" : "Compiled with", ROLE_PROSE, TONE_PLAIN,
         build_text(pool, &c->diff, run)}};
    grid_add_row(grid, cells, COUNT_OF(cells));
}

struct grid ranking_grid(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    struct grid grid = {.pool = pool};
    if (c->overview.table)
        return *c->overview.table;
    if (e->plan.count == 1 && e->plan.runs[0].repeats.count == 1)
        return grid;
    const char *profiled_title = profiled_time_title(e);
    id_list runs = ranking_runs(pool, c);
    VEC_EACH (run, runs) {
        if (is_ranked(e))
            add_ranked_run(&grid, c, *run, profiled_title);
        else
            add_unranked_run(&grid, c, *run);
    }
    return grid_finish(&grid);
}
