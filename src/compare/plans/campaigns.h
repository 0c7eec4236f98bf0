/* How each campaign differs from the baseline's. */
#pragma once

#include "compare/ranking.h"

/* The lists hold runs, fastest first. */
struct campaign_change {
    const char *name;
    id_list slower, faster, unclear, ties;
    id_list added, gone; /* the gone ones are the baseline campaign's */
    id_list newly_failed, mended;
    bool moved_alike; /* every build changed, the same way and by about as much */
    /* The fastest run, and that of the baseline's campaign; NO_INDEX if all failed. */
    uint32_t winner, former_winner;
    bool has_rivals;     /* The campaign has more than one build. */
    bool winner_changed; /* the former one's namesake is clearly slower now, failed or gone */
};

typedef VEC(struct campaign_change) campaign_list;

/* One for each campaign but the baseline's; none unless the plan has a reference group. */
campaign_list compare_campaigns(struct pool *pool, const struct evidence *e,
                                const struct ranking *ranking);

/* Whether changes from the one size to the other are about equal. */
bool changes_are_alike(double least_pct, double most_pct);
