/* Each kind of plan has a view, which gives a report its headline and its first table. */
#pragma once

#include "report/tables/grid.h"
#include "report/wording.h"

/* A view sets the summary and changes of c->sentences, and whatever it needs of c->overview. */
typedef void view(struct pool *pool, comparison *c);

view view_ranking, view_campaigns, view_groups, view_scaling, view_history;

/* Makes the grid the report's first table, and hides the table of functions. `subject` says what is compared, as in "How wall time scales with threads". */
void replace_ranking(comparison *c, struct grid *grid, const char *subject);

void say_builds_changed(struct text *text, const struct diff *d,
                        const struct campaign_change *change);

/* Returns what the plan calls a run, such as the name of its build within a campaign. */
static inline const char *title_in_plan(const struct diff *d, size_t run)
{
    return d->evidence->plan.entries[run].title;
}
