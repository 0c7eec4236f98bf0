/* Each kind of plan has its own headline and first table. overview.c chooses among them. */
#pragma once

#include "report/tables/grid.h"

struct view {
    const char *subject; /* This is the report's title, or NULL for the usual one. */
    const char *summary;
    explanation_list changes;
    struct grid table; /* It has no columns where the ranking serves. */
    bool hides_functions, has_fixed_baselines;
};

/* Each returns false, and leaves the view as it is, if the comparison is not of its kind. */
typedef bool view_maker(struct pool *pool, const comparison *c, struct view *view);

view_maker view_history, view_scaling, view_groups, view_campaigns, view_sweep;

void say_builds_changed(struct text *text, const struct diff *d,
                        const struct campaign_change *change);
/* Where every build may have changed, only a few are explained, unless --all is given. */
explanation_list explain_largest_changes(struct pool *pool, const comparison *c);
void say_failed(struct text *text, const struct diff *d);

struct grid history_grid(struct pool *pool, const comparison *c);

/* Returns a factor such as "3.1" or "120". */
const char *factor_text(struct pool *pool, double factor);

/* Returns what the plan calls a run, such as the name of its build within a campaign. */
static inline const char *title_in_plan(const struct diff *d, size_t run)
{
    return d->evidence->plan.entries[run].title;
}
