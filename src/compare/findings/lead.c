#include "compare/findings/lead.h"

const struct lead *find_leads(struct pool *pool, const struct evidence *e,
                              const struct ranking *ranking)
{
    struct lead *leads = POOL_ARRAY(pool, struct lead, e->plan.count);
    const struct plan_entry *entries = e->plan.entries;
    const id_list *order = &ranking->order;
    for (size_t i = 0; i < order->count; i++) {
        uint32_t run = order->at[i], next = order->at[at_most(i + 1, order->count - 1)];
        bool is_first = is_first_in_group(e, ranking, &order->at[i]);
        leads[run].runner_up = NO_INDEX;
        if (is_first && next != run && entries[next].group == entries[run].group &&
            ranking->outcomes[next].rank)
            leads[run] = (struct lead){next, judge_runs(pool, e, next, run),
                                       ranking_rivals(pool, e, ranking, run)};
    }
    return leads;
}
