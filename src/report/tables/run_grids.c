/* Chooses the runs that a table shows, and makes the ranking, which has a row for each run. */
#include "report/wording.h"

enum {
    MOST_FLAGS = 4
};

/* The profiled time gets a column if, in any run, it differs from the wall time by this factor. */
static const double notable_factor = 1.1;

/* ---- Which runs are shown ---- */

static int most_changed_first(const void *first, const void *second, void *outcomes)
{
    uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
    const struct judgement *a = &((const struct outcome *)outcomes)[i].change,
                           *b = &((const struct outcome *)outcomes)[j].change;
    int order = ORDER(a->verdict == VERDICT_TIE, b->verdict == VERDICT_TIE);
    if (!order)
        order = ORDER(or_zero(fabs(b->delta_pct)), or_zero(fabs(a->delta_pct)));
    return order ? order : ORDER(i, j);
}

void sort_most_changed_first(const struct diff *d, id_list *runs)
{
    if (runs->count > 1)
        qsort_r(runs->at, runs->count, sizeof *runs->at, most_changed_first,
                (void *)d->ranking.outcomes);
}

id_list runs_to_show(struct pool *pool, const comparison *c, size_t most)
{
    const struct evidence *e = c->diff.evidence;
    id_list others = {0}, shown = {0};
    VEC_EACH (run, c->diff.ranking.order)
        if (is_compared(e, *run))
            VEC_PUSH(pool, others, *run);
    if (!plan_has_one_baseline(&e->plan)) {
        sort_most_changed_first(&c->diff, &others);
        if (!c->shown.shows_all)
            others.count = at_most(others.count, most);
        return others;
    }
    VEC_PUSH(pool, shown, (uint32_t)e->plan.baseline);
    for (size_t i = 0; i < others.count; i++)
        if (c->shown.shows_all || others.count <= most || i < most - most / 2 ||
            i >= others.count - most / 2)
            VEC_PUSH(pool, shown, others.at[i]);
    return shown;
}

enum tone verdict_tone(const struct outcome *outcome)
{
    static const enum tone tones[] = {[VERDICT_FASTER] = TONE_GOOD,
                                      [VERDICT_SLOWER] = TONE_BAD,
                                      [VERDICT_FAILED] = TONE_BAD,
                                      [VERDICT_UNCLEAR] = TONE_STRONG};
    return tones[outcome->change.verdict];
}

id_list runs_in_detail(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    id_list shown = runs_to_show(pool, c, SIZE_MAX), runs = {0};
    struct map listed = {0};
    VEC_EACH (run, shown) {
        if (map_add(pool, &listed, key_number(baseline_of(e, *run))))
            VEC_PUSH(pool, runs, (uint32_t)baseline_of(e, *run));
        if (is_compared(e, *run))
            VEC_PUSH(pool, runs, *run);
    }
    return runs;
}

/* Returns whether all later campaigns lack a build of the baseline campaign. */
static bool is_gone(const comparison *c, size_t run)
{
    size_t campaigns = 0;
    VEC_EACH (campaign, c->diff.campaigns)
        VEC_EACH (gone, campaign->gone)
            campaigns += *gone == run;
    return campaigns == c->diff.campaigns.count;
}

const char *build_status(const comparison *c, size_t run)
{
    const struct evidence *e = c->diff.evidence;
    if (!plan_has_reference(&e->plan) || baseline_of(e, run) != run)
        return NULL;
    if (!is_reference(e, run))
        return "new";
    return is_gone(c, run) ? "gone" : NULL;
}

const char *verdict_word(const comparison *c, size_t run)
{
    const struct outcome *outcome = &c->diff.ranking.outcomes[run];
    const char *status = build_status(c, run);
    return status && !(outcome->failed && strcmp(status, "new") == 0)
               ? status
               : verdict_names[outcome->change.verdict];
}

id_list ranking_runs(struct pool *pool, const comparison *c)
{
    const struct evidence *e = c->diff.evidence;
    if (!is_ranked(e))
        return c->diff.ranking.order;
    id_list runs = {0};
    VEC_EACH (run, c->diff.ranking.order)
        if (!is_reference(e, *run))
            VEC_PUSH(pool, runs, *run);
    VEC_EACH (run, c->diff.ranking.order)
        if (is_reference(e, *run) && is_gone(c, *run))
            VEC_PUSH(pool, runs, *run);
    return runs;
}

/* ---- The ranking ---- */

const char *interval_text(struct pool *pool, struct interval pct)
{
    /* A bound that is rounded to 0.0 would hide on which side of zero it lies. */
    int places = fmin(fabs(pct.low), fabs(pct.high)) < 0.05 ? 2 : 1;
    return is_known(pct.low)
               ? pool_printf(pool, "%+.*f%% to %+.*f%%", places, pct.low, places, pct.high)
               : NULL;
}

/* Returns the figure of a run's profiled time if wall time ranks, and otherwise FIGURE_COUNT. */
static enum figure profiled_time_of(const struct evidence *e, size_t run)
{
    enum figure own = profile_measure(e->plan.runs[run].repeats.at[0]).total;
    bool is_time = own == FIGURE_PROFILED_TIME || own == FIGURE_CPU_TIME;
    return is_time && e->basis.kind == BASIS_WALL_TIME && !e->plan.entries[run].failed
               ? own
               : FIGURE_COUNT;
}

/* Returns the title of the profiled time's column, or NULL if the column would say little. */
static const char *profiled_time_title(const struct evidence *e)
{
    bool is_cpu_time = is_known(run_figure(&e->plan.runs[e->plan.baseline], FIGURE_CPU_TIME));
    for (size_t run = 0; run < e->plan.count; run++) {
        if (profiled_time_of(e, run) == FIGURE_COUNT)
            continue;
        double own = run_figure(&e->plan.runs[run], profiled_time_of(e, run)),
               wall = e->totals[run].value;
        if (fmax(own, wall) > notable_factor * fmin(own, wall))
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

/* Returns the compiler and flags that set a build apart from its group or its baseline campaign. */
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

static const char *total_text(struct pool *pool, const struct evidence *e, size_t run)
{
    double total = e->totals[run].value;
    return is_known(total) ? amount_text(pool, e, total, PLAIN) : NULL;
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
    const char *rank = NULL, *range = NULL, *change = NULL, *profiled = NULL, *gflops = NULL;
    if (outcome->rank && !is_old)
        rank = pool_printf(pool, "%zu", outcome->rank);
    if (repeats > 1 && !e->plan.entries[run].failed)
        range =
            pool_printf(pool, "%s to %s", figure_text(pool, e, e->basis.cost, total->lowest, PLAIN),
                        figure_text(pool, e, e->basis.cost, total->highest, PLAIN));
    if (is_compared(e, run) && is_known(outcome->change.delta_pct))
        change = change_text(pool, outcome->change.delta_pct);
    if (profiled_title && profiled_time_of(e, run) != FIGURE_COUNT)
        profiled = own_total_text(pool, e, &e->plan.runs[run], profiled_time_of(e, run));
    if (is_known(total->gflops))
        gflops = pool_printf(pool, "%.*f", total->gflops < 10 ? 2 : 0, total->gflops);
    const struct titled_cell cells[] = {
        {"#", ROLE_NUMBER, TONE_QUIET, rank},
        {"Build", ROLE_NAME, is_baseline ? TONE_STRONG : TONE_PLAIN, e->plan.runs[run].name},
        {e->plan.title, ROLE_NUMBER, TONE_QUIET,
         is_reference(e, baseline) ? total_text(pool, e, baseline) : NULL},
        {measure_title(pool, e), ROLE_NUMBER, TONE_PLAIN, is_old ? NULL : total_text(pool, e, run)},
        {"Range", ROLE_ASIDE, TONE_QUIET, range},
        {"Repeats", ROLE_NUMBER, TONE_QUIET,
         repeats > 1 ? pool_printf(pool, "%zu", repeats) : NULL},
        {"Change", ROLE_NUMBER, verdict_tone(outcome), change},
        {"95% interval", ROLE_NUMBER, TONE_QUIET,
         interval_text(pool, outcome->change.interval_pct)},
        {"Verdict", ROLE_WORD, verdict_tone(outcome), verdict_word(c, run)},
        {profiled_title, ROLE_NUMBER, TONE_QUIET, profiled},
        {"GFLOP/s", ROLE_NUMBER, TONE_PLAIN, gflops},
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
