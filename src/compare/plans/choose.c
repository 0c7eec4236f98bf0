/* Chooses the plan, from the options and from how the runs came. */
#include "base/text.h"
#include "compare/plan.h"
#include "options/run_choice.h"

/*
 * A run that came alone stands for the build of a campaign that has its name. Neighbours form one
 * campaign, as today's gcc.data and icx.data do against yesterday's saved result.
 */
static void join_lone_runs(struct pool *pool, const run_list *runs, const struct map *builds)
{
    for (size_t first = 0, end; first < runs->count; first = end) {
        struct map taken = {0};
        string_list inputs = {0};
        for (end = first; end < runs->count && runs->at[end].is_alone; end++) {
            struct run *run = &runs->at[end];
            if (!run->build || map_get(builds, key_string(run->build)) == NO_INDEX)
                run->build = run->campaign;
            if (!map_add(pool, &taken, key_string(run->build)))
                break;
            if (!strcmp(run->name, run->campaign) && strcmp(run->name, run->build) != 0)
                run->name = pool_printf(pool, "%s/%s", run->campaign, run->build);
            VEC_PUSH(pool, inputs, run->campaign);
        }
        const char *title = text_list(pool, &inputs, 2);
        for (size_t run = first; run < end; run++)
            runs->at[run].campaign = title;
        end += end == first;
    }
}

/* Tells whether the runs are campaigns to compare build by build, and if so makes them ready. */
static bool form_campaigns(struct pool *pool, const run_list *runs)
{
    struct map builds = {0};
    bool share_a_build = false;
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->at[i];
        if (!run->campaign)
            return false;
        if (run->is_alone)
            continue;
        const struct run *namesake =
            &runs->at[*map_insert(pool, &builds, key_string(run->build), i)];
        /* A saved history is read back as campaigns even if all of its builds are new. */
        share_a_build |=
            strcmp(namesake->campaign, run->campaign) != 0 || !strcmp(run->campaign, LEVEL_TITLE);
    }
    VEC_EACH (run, *runs)
        share_a_build |= run->is_alone && (map_get(&builds, key_string(run->build)) != NO_INDEX ||
                                           map_get(&builds, key_string(run->campaign)) != NO_INDEX);
    if (share_a_build)
        join_lone_runs(pool, runs, &builds);
    return share_a_build;
}

/* The first campaign is the reference, unless a saved result was compared with another. */
static const char *default_campaign(const run_list *runs)
{
    const char *campaign = runs->at[0].campaign;
    VEC_EACH (run, *runs) {
        if (!strcmp(run->campaign, LEVEL_TITLE) && !strcmp(run->origin, runs->at[0].origin))
            return run->campaign;
        if (run->baseline_claim == CLAIM_SAVED)
            campaign = run->campaign;
    }
    return campaign;
}

static struct plan plan_campaigns(struct pool *pool, const run_list *runs, const char *reference)
{
    struct plan plan = plan_against_campaign(pool, runs->at, runs->count, reference);
    if (!plan.entries[plan.baseline].is_baseline && strcmp(reference, LEVEL_TITLE) != 0)
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "%s: it has no run that did not fail, so nothing can be compared with it",
                  reference);
    return plan;
}

/* A run keeps its campaign only where that shapes the plan, since JSON saves it. */
static struct plan rank_together(struct pool *pool, const run_list *runs, size_t baseline)
{
    struct plan plan = plan_against(pool, runs->at, runs->count, baseline);
    const struct run *chosen = &runs->at[plan.baseline];
    VEC_EACH (run, *runs)
        plan.is_arbitrary |= baseline == SIZE_MAX && !chosen->is_alone &&
                             text_order(run->campaign, chosen->campaign) != 0;
    VEC_EACH (run, *runs) {
        run->campaign = plan.is_arbitrary ? run->campaign : NULL;
        run->build = run->is_alone ? run->name : run->build;
    }
    return plan;
}

static struct plan plan_history(struct pool *pool, const run_list *runs,
                                const ovdiff_options *options)
{
    if (options->baseline || options->by.count || options->scale)
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--baseline, --by and --scale do not go with --history, which compares each "
                  "point with the level before it");
    run_list chosen = runs_called(pool, runs, &options->runs, &(size_t){SIZE_MAX});
    struct plan plan = plan_unpaired(pool, chosen.at, chosen.count);
    plan.kind = PLAN_HISTORY;
    return plan;
}

struct plan plan_choose(struct pool *pool, const run_list *runs, const ovdiff_options *options)
{
    if (options->history)
        return plan_history(pool, runs, options);
    const char *wanted = options->baseline;
    size_t baseline = SIZE_MAX;
    run_list chosen = runs_called(pool, runs, &options->runs, &baseline);
    bool are_campaigns = form_campaigns(pool, &chosen);
    struct parameter_roles roles = parameter_roles(pool, &chosen, options);
    if (roles.scale && are_campaigns && options_have_gate(options))
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--scale compares no campaign with another, so a gate would not see a "
                  "regression; leave out --scale for the gate");
    /* Namesakes have the same values already, and must not be compared with other builds. */
    bool keeps_namesakes = are_campaigns && other_parameters_vary(pool, &chosen, roles);
    if (roles.scale || (roles.by.count && !keeps_namesakes))
        return plan_by_parameters(pool, &chosen, roles, wanted);
    const char *campaign = NULL;
    if (are_campaigns)
        campaign = wanted ? campaign_called(pool, &chosen, wanted) : default_campaign(&chosen);
    if (campaign)
        return plan_campaigns(pool, &chosen, campaign);
    if (wanted) {
        baseline = baseline_called(pool, runs, wanted);
        chosen = runs_called(pool, runs, &options->runs, &baseline);
    }
    return rank_together(pool, &chosen, baseline);
}
