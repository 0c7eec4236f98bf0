#include "report/comparison.h"

#include "report/plans/views.h"

const char *factor_text(struct pool *pool, double factor)
{
    return pool_printf(pool, "%.*f", factor < 9.95 ? 1 : 0, factor);
}

void say_failed(struct text *text, const struct diff *d)
{
    string_list failed = {0};
    VEC_EACH (run, d->ranking.order)
        if (d->ranking.outcomes[*run].failed)
            VEC_PUSH(text->pool, failed, d->ranking.outcomes[*run].name);
    if (failed.count)
        SAY(text, "%s failed.", text_list(text->pool, &failed, 4));
}

static bool view_ranking(struct pool *pool, const comparison *c, struct view *view)
{
    view->summary = summarise(pool, &c->diff);
    view->changes = explain_changes(pool, &c->diff);
    return true;
}

/* Completes a story with the causes and notes that the diff has found. */
static struct story story_from(struct pool *pool, const struct diff *d, const char *summary,
                               explanation_list changes)
{
    string_list notes = word_findings(pool, d, &changes);
    string_list sentences = {0};
    VEC_EACH (explanation, changes) {
        VEC_PUSH(pool, sentences, explanation->sentence);
        VEC_EACH (reason, explanation->reasons)
            VEC_PUSH(pool, sentences, *reason);
    }
    return (struct story){text_printable(pool, summary), changes, sentences, notes};
}

void overview_make(struct pool *pool, comparison *c)
{
    static view_maker *const makers[] = {view_history,   view_scaling, view_groups,
                                         view_campaigns, view_sweep,   view_ranking};
    struct view *view = POOL_NEW(pool, struct view);
    /* Runs that have shares alone are not ranked, whatever the plan. */
    size_t maker = is_ranked(c->diff.evidence) ? 0 : COUNT_OF(makers) - 1;
    while (!makers[maker](pool, c, view))
        maker++;
    c->story = story_from(pool, &c->diff, view->summary, view->changes);
    c->overview =
        (struct overview){.subject = view->subject,
                          .table = view->table.columns.count ? &view->table : NULL,
                          .hides_functions = view->hides_functions && !c->shown.was_asked_for,
                          .has_fixed_baselines = view->has_fixed_baselines};
}
