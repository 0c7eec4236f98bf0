#include "compare/plan.h"

struct draft draft_new(struct pool *pool, const struct run *runs, size_t count)
{
    struct plan_entry *entries = POOL_ARRAY(pool, struct plan_entry, count);
    for (uint32_t run = 0; run < count; run++) {
        bool failed = run_failed(&runs[run]), all_truncated = true;
        VEC_EACH (profile, runs[run].repeats)
            all_truncated &= (*profile)->traits[TRAIT_TRUNCATED];
        entries[run] = (struct plan_entry){.title = runs[run].name,
                                           .baseline = run,
                                           .failed = failed,
                                           .is_truncated = all_truncated || failed};
    }
    return (struct draft){.pool = pool,
                          .plan = {.runs = runs, .entries = entries, .count = count},
                          .entries = entries};
}

uint32_t draft_group(struct draft *draft, const char *title)
{
    uint32_t group =
        *map_insert(draft->pool, &draft->groups, key_string(title), draft->plan.groups.count);
    if (group == draft->plan.groups.count)
        VEC_PUSH(draft->pool, draft->plan.groups, (struct run_group){.title = title});
    return group;
}

uint32_t draft_default_baseline(const struct draft *draft, const id_list *members)
{
    const struct run *runs = draft->plan.runs;
    uint32_t best = NO_INDEX;
    for (uint32_t i = 0; i < (members ? members->count : draft->plan.count); i++) {
        uint32_t run = members ? members->at[i] : i;
        if (!draft->entries[run].failed &&
            (best == NO_INDEX || runs[run].baseline_claim > runs[best].baseline_claim))
            best = run;
    }
    if (best == NO_INDEX && !members)
        pool_fail(draft->pool, OVDIFF_ERROR_INPUT,
                  "%s: every run failed, so there is nothing to compare", runs[0].origin);
    return best;
}

void draft_compare_with(struct draft *draft, const id_list *members, uint32_t baseline)
{
    VEC_EACH (run, *members)
        draft->entries[*run].baseline = baseline;
    draft->entries[baseline].is_baseline = true;
}

const id_list *plan_members(struct pool *pool, const struct plan *plan)
{
    id_list *members = POOL_ARRAY(pool, id_list, plan->groups.count);
    for (uint32_t run = 0; run < plan->count; run++)
        VEC_PUSH(pool, members[plan->entries[run].group], run);
    return members;
}

static struct draft one_group(struct pool *pool, const struct run *runs, size_t count,
                              size_t baseline)
{
    struct draft draft = draft_new(pool, runs, count);
    draft_group(&draft, NULL);
    draft.plan.baseline = baseline == SIZE_MAX ? draft_default_baseline(&draft, NULL) : baseline;
    draft.plan.title = runs[draft.plan.baseline].name;
    return draft;
}

struct plan plan_against(struct pool *pool, const struct run *runs, size_t count, size_t baseline)
{
    struct draft draft = one_group(pool, runs, count, baseline);
    draft_compare_with(&draft, plan_members(pool, &draft.plan), (uint32_t)draft.plan.baseline);
    return draft.plan;
}

struct plan plan_unpaired(struct pool *pool, const struct run *runs, size_t count)
{
    struct draft draft = one_group(pool, runs, count, SIZE_MAX);
    for (size_t run = 0; run < count; run++)
        draft.entries[run].is_baseline = true;
    return draft.plan;
}

struct plan plan_against_campaign(struct pool *pool, const struct run *runs, size_t count,
                                  const char *campaign)
{
    struct draft draft = draft_new(pool, runs, count);
    draft_group(&draft, campaign);
    draft.plan.groups.at[0].is_reference = true;
    draft.plan.title = campaign;
    draft.plan.kind = PLAN_CAMPAIGNS;
    for (size_t run = 0; run < count; run++) {
        draft.entries[run].group = draft_group(&draft, runs[run].campaign);
        draft.entries[run].title = runs[run].build;
    }
    const id_list *references = plan_members(pool, &draft.plan);
    struct map by_build = {0};
    VEC_EACH (run, *references) {
        draft.entries[*run].is_baseline = true;
        map_insert(pool, &by_build, key_string(runs[*run].build), *run);
    }
    for (size_t run = 0; run < count; run++) {
        uint32_t namesake = map_get(&by_build, key_string(runs[run].build));
        if (namesake != NO_INDEX && !draft.entries[run].is_baseline)
            draft.entries[run].baseline = namesake;
    }
    uint32_t sound = draft_default_baseline(&draft, references);
    draft.plan.baseline = sound != NO_INDEX ? sound : draft_default_baseline(&draft, NULL);
    return draft.plan;
}
