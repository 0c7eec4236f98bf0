/* Makes the overview that suits the kind of plan, and completes the report's sentences. */
#include "report/plans/overviews.h"

void replace_ranking(comparison *c, struct grid *grid, const char *subject)
{
    struct grid *table = POOL_NEW(grid->pool, struct grid);
    *table = grid_finish(grid);
    c->overview.subject = subject;
    c->overview.table = table;
    c->overview.hides_functions = c->overview.hides_waterfalls = c->overview.has_fixed_baselines =
        true;
}

void overview_make(struct pool *pool, comparison *c)
{
    static overview_maker *const makers[] = {[PLAN_RANKING] = ranking_overview,
                                             [PLAN_CAMPAIGNS] = campaigns_overview,
                                             [PLAN_GROUPS] = groups_overview,
                                             [PLAN_SCALING] = scaling_overview,
                                             [PLAN_HISTORY] = history_overview};
    const struct evidence *e = c->diff.evidence;
    c->overview.inputs = e->plan.runs;
    c->overview.input_count = e->plan.count;
    c->overview.words =
        (struct page_words){e->plan.title,
                            "ranking",
                            "Along each parameter",
                            pool_printf(pool, "By %s", grouping_names[c->diff.table->grouping]),
                            {"waterfalls", "Changes", "What explains each change"},
                            "the baseline's total to each build's own"};
    /*
     * Runs with no total in common, such as seconds and cycles, cannot be ranked. Only the plain
     * ranking's headline has words for that, so it is used for every kind of plan.
     */
    makers[is_ranked(e) ? e->plan.kind : PLAN_RANKING](pool, c);
    c->overview.hides_functions &= !c->shown.was_asked_for;
    c->overview.hides_waterfalls &= !c->shown.was_asked_for;
    struct sentences *sentences = &c->sentences;
    sentences->summary = text_printable(pool, sentences->summary);
    sentences->notes = word_findings(pool, &c->diff, &sentences->changes);
    VEC_EACH (explanation, sentences->changes) {
        VEC_PUSH(pool, sentences->explanations, explanation->sentence);
        VEC_EACH (reason, explanation->reasons)
            VEC_PUSH(pool, sentences->explanations, *reason);
    }
}
