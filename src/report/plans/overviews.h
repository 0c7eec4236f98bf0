/* Each kind of plan has its own overview: the report's headline, explanations and first table. */
#pragma once

#include "report/tables/grid.h"
#include "report/wording.h"

/*
 * An overview maker sets the summary and the changes in c->sentences. It also overrides any
 * defaults in c->overview that do not suit its kind of plan.
 */
typedef void overview_maker(struct pool *pool, comparison *c);

overview_maker ranking_overview, campaigns_overview, groups_overview, scaling_overview,
    history_overview;

/*
 * Makes the grid the report's first table, and hides the table of functions, the page's waterfall
 * charts and its menu of baselines. `subject` says what is compared, as in "How wall time scales
 * with threads".
 */
void replace_ranking(comparison *c, struct grid *grid, const char *subject);

void say_builds_changed(struct text *text, const struct diff *d,
                        const struct campaign_change *change);

/* Returns what the plan calls a run, such as the name of its build within a campaign. */
static inline const char *title_in_plan(const struct diff *d, size_t run)
{
    return d->evidence->plan.entries[run].title;
}
