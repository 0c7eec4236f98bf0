/*
 * Makes the headline and the table for --by, which ranks the builds at each value of a parameter.
 */
#include "report/plans/overviews.h"

enum {
    MOST_NAMES = 3,
    MOST_ROWS = 16
};

static const char *group_of(const struct evidence *e, size_t run)
{
    return e->plan.groups.at[e->plan.entries[run].group].title;
}

/* Lists the groups of --by in which one build is clearly the fastest. */
struct wins {
    const char *build;
    string_list groups;
};

static int most_wins_first(const void *first, const void *second)
{
    const struct wins *a = first, *b = second;
    int order = ORDER(b->groups.count, a->groups.count);
    return order ? order : strcmp(a->build, b->build);
}

static const char *summarise_groups(struct pool *pool, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    VEC(struct wins) wins = {0};
    struct map by_build = {0};
    string_list undecided = {0}, lone = {0};
    VEC_EACH (run, d->ranking.order) {
        const struct winner *winner = &d->winners[*run];
        const char *build = title_in_plan(d, *run);
        if (!is_first_in_group(e, &d->ranking, run) || e->plan.entries[*run].failed)
            continue;
        string_list *list = winner->runner_up == NO_INDEX ? &lone : &undecided;
        if (winner->runner_up != NO_INDEX && !winner->rivals.count) {
            size_t at = *map_insert(pool, &by_build, key_string(build), wins.count);
            VEC_EXTEND(pool, wins, at + 1);
            wins.at[at].build = build;
            list = &wins.at[at].groups;
        }
        VEC_PUSH(pool, *list, group_of(e, *run));
    }
    VEC_SORT(wins, most_wins_first);
    struct text text = {.pool = pool};
    for (size_t i = 0; i < wins.count && i < MOST_NAMES; i++) {
        const string_list *groups = &wins.at[i].groups;
        if (groups->count == e->plan.groups.count)
            SAY(&text, "%s is fastest for every value of %s.", wins.at[i].build,
                text_list(pool, &e->plan.by, MOST_NAMES));
        else
            SAY(&text, "%s is fastest for %s.", wins.at[i].build,
                text_list(pool, groups, MOST_NAMES));
    }
    if (wins.count > MOST_NAMES)
        SAY(&text, "Other builds win the rest.");
    if (undecided.count)
        SAY(&text, "No build is clearly fastest for %s.", text_list(pool, &undecided, MOST_NAMES));
    if (lone.count)
        SAY(&text, "Only one build has a result for %s.", text_list(pool, &lone, MOST_NAMES));
    say_failed(&text, d);
    return text_string(&text);
}

static const char *overall_text(struct pool *pool, const struct diff *d)
{
    const struct evidence *e = d->evidence;
    const struct overall *overall = &d->overall;
    const char *best = overall->builds.at[0].title, *second = overall->builds.at[1].title;
    bool is_clear = overall->margin.verdict == VERDICT_FASTER;
    struct text text = {.pool = pool};
    if (is_clear)
        SAY(&text, "Overall, by the geometric mean, %s is best: %s.", best,
            margin_text(pool, e, &overall->margin, second));
    else
        SAY(&text, "Overall, by the geometric mean, neither %s nor %s is clearly best.", best,
            second);
    string_list exceptions = {0};
    VEC_EACH (run, overall->exceptions)
        VEC_PUSH(pool, exceptions,
                 pool_printf(pool, "%s for %s", title_in_plan(d, *run), group_of(e, *run)));
    if (exceptions.count && is_clear)
        SAY(&text, "It loses to %s.", text_list(pool, &exceptions, MOST_NAMES));
    if (overall->incomplete.count)
        SAY(&text, "That leaves out %s, which some group lacks.",
            text_list(pool, &overall->incomplete, MOST_NAMES));
    return text_string(&text);
}

/*
 * The same functions tend to explain every group, so only the largest change is explained. If the
 * best build overall is not the baseline, the largest change of that build is chosen.
 */
static void explain_largest_change(struct pool *pool, const struct diff *d,
                                   explanation_list *explanations)
{
    const struct plan *plan = &d->evidence->plan;
    const struct overall_build *best = d->overall.builds.at;
    bool takes_any = !d->overall.builds.count || !strcmp(best->title, plan->title);
    id_list changed = {0};
    VEC_EACH (run, d->ranking.order)
        if (verdict_is_change(d->ranking.outcomes[*run].change.verdict) &&
            (takes_any || best->runs.at[plan->entries[*run].group] == *run))
            VEC_PUSH(pool, changed, *run);
    if (!changed.count)
        return;
    sort_most_changed_first(d, &changed);
    struct explanation explanation = explain_change(pool, d, changed.at[0], 1);
    if (explanation.sentence)
        VEC_PUSH(pool, *explanations, explanation);
}

static void add_run(struct grid *grid, const comparison *c, const uint32_t *run,
                    const char *heading)
{
    const struct evidence *e = c->diff.evidence;
    const struct outcome *outcome = &c->diff.ranking.outcomes[*run];
    struct pool *pool = grid->pool;
    const char *group = is_first_in_group(e, &c->diff.ranking, run) ? group_of(e, *run) : NULL,

               *change =
                   is_compared(e, *run) ? signed_change_text(pool, e, &outcome->change) : NULL;
    const struct titled_cell cells[] = {
        {"Group", ROLE_WORD, TONE_PLAIN, group},
        {heading, ROLE_NAME, TONE_PLAIN, title_in_plan(&c->diff, *run)},
        {measure_title(pool, e), ROLE_NUMBER, TONE_PLAIN, total_text(pool, e, *run)},
        {"Change", ROLE_NUMBER, verdict_tone(outcome), change},
        {"95% interval", ROLE_NUMBER, TONE_QUIET,
         interval_text(pool, outcome->change.interval_pct)},
        {"Verdict", ROLE_WORD, verdict_tone(outcome), verdict_word(c, *run)}};
    grid_add_row(grid, cells, COUNT_OF(cells));
}

void groups_overview(struct pool *pool, comparison *c)
{
    const struct diff *d = &c->diff;
    const struct evidence *e = d->evidence;
    bool shows_all = c->shown.shows_all || e->plan.count <= MOST_ROWS;
    struct grid grid = {.pool = pool};
    VEC_EACH (run, d->ranking.order)
        if (shows_all || is_first_in_group(e, &d->ranking, run))
            add_run(&grid, c, run, shows_all ? "Build" : "Fastest");
    if (!shows_all)
        grid.footnote = pool_printf(pool, "The baseline is %s. --all shows all %zu rows.",
                                    e->plan.title, e->plan.count);
    replace_ranking(c, &grid,
                    pool_printf(pool, "The builds by %s, for each value of %s", e->basis.measure,
                                text_list(pool, &e->plan.by, MOST_NAMES)));
    c->sentences.summary = summarise_groups(pool, d);
    explain_largest_change(pool, d, &c->sentences.changes);
    if (d->overall.builds.count)
        VEC_PUSH(pool, c->sentences.changes,
                 (struct explanation){.run = NO_INDEX, .sentence = overall_text(pool, d)});
}
