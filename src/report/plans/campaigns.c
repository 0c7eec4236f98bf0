/*
 * Words a comparison of campaigns, which are sets of builds such as yesterday's and today's: which
 * builds changed, and whether another build is now the fastest.
 */
#include "report/plans/overviews.h"

/* The headline covers this many of the latest campaigns. */
static const size_t most_campaigns = 3;

static id_list by_change(struct pool *pool, const struct diff *d, const id_list *runs)
{
    id_list sorted = {0};
    VEC_EACH (run, *runs)
        VEC_PUSH(pool, sorted, *run);
    sort_most_changed_first(d, &sorted);
    return sorted;
}

static void say_changed(struct text *text, const struct diff *d, const id_list *runs)
{
    say_about(text, d, by_change(text->pool, d, runs),
              runs->count > 1 ? "<{title} ({change})> are {probably}{verdict}."
                              : "{title} is {probably}{verdict}: {margin}.");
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

void say_builds_changed(struct text *text, const struct diff *d,
                        const struct campaign_change *change)
{
    if (change->moved_alike) {
        say_alike(text, d, change);
    } else {
        say_changed(text, d, &change->slower);
        say_changed(text, d, &change->faster);
    }
    say_about(text, d, change->unclear, "It is unclear whether <{title} ({change})> changed.");
    if (change->ties.count)
        SAY(text, "No %sbuild has clearly changed.",
            change->slower.count + change->faster.count + change->unclear.count ? "other " : "");
    say_about(text, d, change->newly_failed, "<{title}> {has|have} newly failed.");
    say_about(text, d, change->works_again, "<{title}> {works|work} again.");
    say_about(text, d, change->added, "<{title}> {is|are} new.");
    say_about(text, d, change->gone, "<{title}> {is|are} gone.");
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

void campaigns_overview(struct pool *pool, comparison *c)
{
    const struct diff *d = &c->diff;
    struct text text = {.pool = pool};
    size_t left_out = d->campaigns.count - at_most(d->campaigns.count, most_campaigns);
    for (size_t i = left_out; i < d->campaigns.count; i++) {
        const struct campaign_change *change = &d->campaigns.at[i];
        SAY(&text, "%s against %s:", change->name, d->evidence->plan.title);
        say_builds_changed(&text, d, change);
        say_winner(&text, d, change);
    }
    if (left_out)
        SAY(&text, "The table has %zu more; --history follows many campaigns over time.", left_out);
    c->sentences.summary = text_string(&text);
    c->sentences.changes = explain_changes(pool, d, c->shown.shows_all);
    c->overview.subject = pool_printf(pool, "Each build by %s, against the same build in %s",
                                      d->evidence->basis.measure, d->evidence->plan.title);
}
