/* How each campaign differs from the reference campaign. */
#pragma once

#include "compare/ranking.h"

/* The lists hold runs, fastest first. Those in `gone` are the reference's. */
struct campaign_change {
    const char *name;
    id_list slower, faster, unclear, ties, added, gone, newly_failed, mended;
    bool moved_alike; /* Every build changed, the same way and by about as much. */
    /* These are the fastest run and the reference's, or NO_INDEX where there is no contest. */
    uint32_t winner, former_winner;
    bool winner_changed; /* The former winner's build is now clearly behind, failed or gone. */
};

typedef VEC(struct campaign_change) campaign_list;

/* Returns one for each group but the reference, and none if the plan has no reference. */
campaign_list compare_campaigns(struct pool *pool, const struct evidence *e,
                                const struct ranking *ranking);

/* Tells whether changes that range between these sizes are about equal. */
bool changes_are_alike(double least_pct, double most_pct);
