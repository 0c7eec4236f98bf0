/* The verdict on campaigns in words: which builds changed, and whether the winner did. */
#include "report/plans/views.h"

enum {
    MOST_NAMES = 4,
    MOST_CAMPAIGNS = 3,
    MOST_EXPLAINED = 3
};

static const char *names(struct pool *pool, const struct diff *d, const id_list *runs,
                         bool with_changes)
{
    string_list list = {0};
    VEC_EACH (run, *runs) {
        const char *name = title_in_plan(d, *run),
                   *change =
                       signed_change_text(pool, d->evidence, &d->ranking.outcomes[*run].change);
        VEC_PUSH(pool, list, with_changes ? pool_printf(pool, "%s (%s)", name, change) : name);
    }
    return text_list(pool, &list, MOST_NAMES);
}

static id_list by_change(struct pool *pool, const struct diff *d, const id_list *runs)
{
    id_list sorted = {0};
    VEC_EACH (run, *runs)
        VEC_PUSH(pool, sorted, *run);
    sort_most_changed_first(d, &sorted);
    return sorted;
}

static void say_changed(struct text *text, const struct diff *d, const id_list *runs,
                        const char *how)
{
    id_list sorted = by_change(text->pool, d, runs);
    if (sorted.count == 1) {
        const struct judgement *change = &d->ranking.outcomes[sorted.at[0]].change;
        SAY(text, "%s is %s%s: %s.", title_in_plan(d, sorted.at[0]), probably(change), how,
            margin_text(text->pool, d->evidence, change, NULL));
    } else if (sorted.count) {
        SAY(text, "%s are %s%s.", names(text->pool, d, &sorted, true),
            probably(&d->ranking.outcomes[sorted.at[0]].change), how);
    }
}

static void say_alike(struct text *text, const struct diff *d, const struct campaign_change *change)
{
    struct pool *pool = text->pool;
    id_list sorted = by_change(pool, d, change->slower.count ? &change->slower : &change->faster);
    const char *least = change_text(pool, d->ranking.outcomes[VEC_LAST(sorted)].change.delta_pct),
               *most = change_text(pool, d->ranking.outcomes[sorted.at[0]].change.delta_pct);
    SAY(text,
        "All %zu builds are %s alike (%s%s%s in %s). That points to the source or the machine, not "
        "to a compiler.",
        sorted.count, change->slower.count ? "slower" : "faster", least,
        strcmp(least, most) ? " to " : "", strcmp(least, most) ? most : "",
        d->evidence->basis.measure);
}

static void say_about(struct text *text, const struct diff *d, const id_list *runs,
                      const char *of_one, const char *of_several)
{
    if (runs->count)
        SAY(text, "%s %s.", names(text->pool, d, runs, false),
            runs->count > 1 ? of_several : of_one);
}

void say_builds_changed(struct text *text, const struct diff *d,
                        const struct campaign_change *change)
{
    if (change->moved_alike) {
        say_alike(text, d, change);
    } else {
        say_changed(text, d, &change->slower, "slower");
        say_changed(text, d, &change->faster, "faster");
    }
    if (change->unclear.count)
        SAY(text, "It is unclear whether %s changed.",
            names(text->pool, d, &change->unclear, true));
    if (change->ties.count)
        SAY(text, "No %sbuild has clearly changed.",
            change->slower.count + change->faster.count + change->unclear.count ? "other " : "");
    say_about(text, d, &change->newly_failed, "has newly failed", "have newly failed");
    say_about(text, d, &change->works_again, "works again", "work again");
    say_about(text, d, &change->added, "is new", "are new");
    say_about(text, d, &change->gone, "is gone", "are gone");
}

static void say_winner(struct text *text, const struct diff *d,
                       const struct campaign_change *change)
{
    if (change->winner == NO_INDEX || change->former_winner == NO_INDEX)
        return;
    const char *winner = title_in_plan(d, change->winner),
               *former = title_in_plan(d, change->former_winner);
    if (change->winner_changed)
        SAY(text, "The winner has changed: %s comes first, where %s did.", winner, former);
    else if (strcmp(winner, former) != 0)
        SAY(text, "%s now comes first, but is too close to %s to call.", winner, former);
    else
        SAY(text, "%s still comes first.", winner);
}

explanation_list explain_largest_changes(struct pool *pool, const comparison *c)
{
    explanation_list all = explain_changes(pool, &c->diff), kept = {0};
    if (c->shown.shows_all || all.count <= MOST_EXPLAINED)
        return all;
    id_list runs = {0};
    VEC_EACH (explanation, all)
        VEC_PUSH(pool, runs, (uint32_t)explanation->run);
    sort_most_changed_first(&c->diff, &runs);
    for (size_t i = 0; i < MOST_EXPLAINED; i++)
        VEC_EACH (explanation, all)
            if (explanation->run == runs.at[i])
                VEC_PUSH(pool, kept, *explanation);
    return kept;
}

void view_campaigns(struct pool *pool, comparison *c)
{
    const struct diff *d = &c->diff;
    struct text text = {.pool = pool};
    size_t left_out = d->campaigns.count > MOST_CAMPAIGNS ? d->campaigns.count - MOST_CAMPAIGNS : 0;
    for (size_t i = left_out; i < d->campaigns.count; i++) {
        const struct campaign_change *change = &d->campaigns.at[i];
        SAY(&text, "%s against %s:", change->name, d->evidence->plan.title);
        say_builds_changed(&text, d, change);
        say_winner(&text, d, change);
    }
    if (left_out)
        SAY(&text, "The table has %zu more; --history follows many campaigns over time.", left_out);
    c->sentences.summary = text_string(&text);
    c->sentences.changes = explain_largest_changes(pool, c);
    c->overview.subject = pool_printf(pool, "Each build by %s, against the same build in %s",
                                      d->evidence->basis.measure, d->evidence->plan.title);
}
