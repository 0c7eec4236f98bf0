#include "report/plans/overview.h"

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

void overview_make(struct pool *pool, comparison *c)
{
    static view_maker *const makers[] = {view_history,   view_scaling, view_groups,
                                         view_campaigns, view_sweep,   view_ranking};
    struct view *view = POOL_NEW(pool, struct view);
    /* Runs that have shares alone are not ranked, whatever the plan. */
    size_t maker = c->diff.evidence->basis.kind == BASIS_SHARE ? COUNT_OF(makers) - 1 : 0;
    while (!makers[maker](pool, c, view))
        maker++;
    c->story = story_from(pool, &c->diff, view->summary, view->changes);
    c->overview =
        (struct overview){.subject = view->subject,
                          .table = view->table.columns.count ? &view->table : NULL,
                          .hides_functions = view->hides_functions && !c->shown.was_asked_for,
                          .has_fixed_baselines = view->has_fixed_baselines};
}
