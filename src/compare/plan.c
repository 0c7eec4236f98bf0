/* Chooses the kind of plan from the options and the inputs, and gives each run its baseline. */
#include "compare/plan.h"

#include "base/text.h"
#include "options/run_choice.h"

struct draft {
    struct pool *pool;
    struct plan plan;
    id_list all_runs;
    struct map groups_by_title;
};

static struct draft draft_new(struct pool *pool, const struct run *runs, size_t count)
{
    struct plan_entry *entries = POOL_ARRAY(pool, struct plan_entry, count);
    struct draft draft = {
        .pool = pool,
        .plan = {.runs = runs, .entries = entries, .count = count, .failed_baseline = NO_INDEX}};
    for (uint32_t run = 0; run < count; run++) {
        struct plan_entry *entry = &entries[run];
        *entry = (struct plan_entry){runs[run].name, .baseline = run,
                                     .failed = run_failed(&runs[run]), .is_truncated = true};
        VEC_EACH (profile, runs[run].repeats) {
            entry->has_rows |= (*profile)->symbols.count > 0;
            entry->is_truncated &= entry->failed || (*profile)->traits[TRAIT_TRUNCATED];
        }
        VEC_PUSH(pool, draft.all_runs, run);
    }
    return draft;
}

/* Finds the group that has the title, or adds it. */
static struct run_group *group_called(struct draft *draft, const char *title)
{
    size_t count = draft->plan.groups.count;
    uint32_t at = *map_insert(draft->pool, &draft->groups_by_title, key_string(title), count);
    if (at == count)
        VEC_PUSH(draft->pool, draft->plan.groups, (struct run_group){.title = title});
    return &draft->plan.groups.at[at];
}

static void add_to_group(struct draft *draft, uint32_t run, const char *title)
{
    struct run_group *group = group_called(draft, title);
    VEC_PUSH(draft->pool, group->runs, run);
    draft->plan.entries[run].group = (uint32_t)(group - draft->plan.groups.at);
}

/* Returns the candidate with the highest `baseline_claim` that did not fail, or NO_INDEX. */
static uint32_t best_claim(const struct plan *plan, const id_list *candidates)
{
    uint32_t best = NO_INDEX;
    VEC_EACH (run, *candidates)
        if (!plan->entries[*run].failed &&
            (best == NO_INDEX || plan->runs[*run].baseline_claim > plan->runs[best].baseline_claim))
            best = *run;
    return best;
}

static uint32_t default_baseline(const struct draft *draft)
{
    uint32_t best = best_claim(&draft->plan, &draft->all_runs);
    if (best == NO_INDEX)
        pool_fail(draft->pool, OVDIFF_ERROR_INPUT,
                  "%s: every run failed, so there is nothing to compare", draft->plan.runs->origin);
    return best;
}

/* Returns the run that would have been the default baseline had it not failed, or NO_INDEX. */
static size_t find_failed_baseline(const struct plan *plan)
{
    size_t best = 0;
    for (size_t run = 0; run < plan->count; run++)
        if (plan->runs[run].baseline_claim > plan->runs[best].baseline_claim)
            best = run;
    return plan->entries[best].failed ? best : NO_INDEX;
}

static void set_baseline(struct plan *plan, const struct run_group *group, uint32_t baseline)
{
    VEC_EACH (run, group->runs)
        plan->entries[*run].baseline = baseline;
    plan->entries[baseline].is_baseline = true;
}

struct plan plan_against(struct pool *pool, const struct run *runs, size_t count, size_t baseline)
{
    struct draft draft = draft_new(pool, runs, count);
    group_called(&draft, NULL)->runs = draft.all_runs;
    draft.plan.baseline = baseline == SIZE_MAX ? default_baseline(&draft) : baseline;
    draft.plan.title = runs[draft.plan.baseline].name;
    set_baseline(&draft.plan, draft.plan.groups.at, (uint32_t)draft.plan.baseline);
    return draft.plan;
}

struct plan plan_unpaired(struct pool *pool, const struct run *runs, size_t count)
{
    struct plan plan = plan_against(pool, runs, count, SIZE_MAX);
    for (uint32_t run = 0; run < count; run++) {
        plan.entries[run].baseline = run;
        plan.entries[run].is_baseline = true;
    }
    return plan;
}

struct plan plan_against_campaign(struct pool *pool, const struct run *runs, size_t count,
                                  const char *campaign)
{
    struct draft draft = draft_new(pool, runs, count);
    struct plan *plan = &draft.plan;
    plan->kind = PLAN_CAMPAIGNS;
    plan->title = campaign;
    plan->has_levels = !strcmp(campaign, LEVEL_TITLE);
    group_called(&draft, campaign)->is_reference = true;
    struct map references = {0};
    for (uint32_t run = 0; run < count; run++) {
        add_to_group(&draft, run, runs[run].campaign);
        plan->entries[run].title = runs[run].build;
        plan->entries[run].is_baseline = plan->entries[run].group == 0;
        if (plan->entries[run].is_baseline)
            map_insert(pool, &references, key_string(runs[run].build), run);
    }
    for (size_t run = 0; run < count; run++) {
        uint32_t counterpart = map_get(&references, key_string(runs[run].build));
        if (counterpart != NO_INDEX && !plan->entries[run].is_baseline)
            plan->entries[run].baseline = counterpart;
    }
    uint32_t best = best_claim(plan, &plan->groups.at[0].runs);
    plan->baseline = best != NO_INDEX ? best : default_baseline(&draft);
    return *plan;
}

/* `wanted` comes from --baseline, which may name a build, as "gcc" or "cc=gcc", or a single run. */
static size_t choose_baseline(const struct draft *draft, const run_list *runs, const char *wanted)
{
    if (!wanted)
        return default_baseline(draft);
    const char *equals = strchr(wanted, '=');
    const char *name = equals ? pool_copy(draft->pool, wanted, (size_t)(equals - wanted)) : "";
    for (size_t run = 0; run < runs->count; run++) {
        const struct plan_entry *entry = &draft->plan.entries[run];
        const char *value = parameters_get(&runs->at[run].parameters, name);
        if (!entry->failed &&
            (!strcmp(entry->title, wanted) || (equals && value && !strcmp(value, equals + 1))))
            return run;
    }
    return baseline_called(draft->pool, runs, wanted);
}

/*
 * Gives each group its baseline, which is the run with the same title as the plan's baseline. If a
 * group has no such run that worked, another run stands in. A gate expects a comparison for every
 * run that is not marked `is_baseline`. So that no build escapes the gate, a stand-in gets no mark
 * if it is alone in its group, or if its build also has a run in the group of the plan's baseline.
 */
static void compare_within_groups(struct pool *pool, struct plan *plan)
{
    struct plan_entry *entries = plan->entries;
    struct map judged_builds = {0};
    for (size_t run = 0; run < plan->count; run++)
        if (entries[run].group == entries[plan->baseline].group)
            map_add(pool, &judged_builds, key_string(entries[run].title));
    VEC_EACH (group, plan->groups) {
        uint32_t counterpart = NO_INDEX, stand_in = best_claim(plan, &group->runs);
        VEC_EACH (run, group->runs)
            if (!entries[*run].failed && !strcmp(entries[*run].title, plan->title) &&
                (counterpart == NO_INDEX || *run == plan->baseline))
                counterpart = *run;
        if (counterpart != NO_INDEX) {
            set_baseline(plan, group, counterpart);
        } else if (stand_in != NO_INDEX) {
            set_baseline(plan, group, stand_in);
            entries[stand_in].is_baseline =
                group->runs.count > 1 &&
                map_get(&judged_builds, key_string(entries[stand_in].title)) == NO_INDEX;
        }
    }
}

static struct plan plan_groups(struct pool *pool, const run_list *runs, struct roles roles,
                               const char *wanted)
{
    const char **builds = builds_of(pool, runs, roles);
    struct draft draft = draft_new(pool, runs->at, runs->count);
    struct plan *plan = &draft.plan;
    for (uint32_t run = 0; run < runs->count; run++) {
        struct text title = {.pool = pool};
        VEC_EACH (name, roles.by)
            text_printf(&title, "%s%s=%s", title.bytes.count ? " " : "", *name,
                        run_parameter(pool, &runs->at[run], *name));
        add_to_group(&draft, run, text_string(&title));
        if (builds[run])
            plan->entries[run].title = builds[run];
    }
    plan->kind = plan->groups.count > 1 ? PLAN_GROUPS : PLAN_RANKING;
    plan->by = roles.by;
    plan->baseline = choose_baseline(&draft, runs, wanted);
    plan->title = plan->entries[plan->baseline].title;
    compare_within_groups(pool, plan);
    if (!wanted && plan->kind == PLAN_RANKING)
        plan->failed_baseline = find_failed_baseline(plan);
    return *plan;
}

/*
 * Makes a group for each build and value of --by. A group's runs differ only in the scaled
 * parameter.
 */
static void group_by_build(struct draft *draft, const char **builds, struct roles roles)
{
    struct pool *pool = draft->pool;
    const struct run *runs = draft->plan.runs;
    struct map taken = {0};
    for (uint32_t run = 0; run < draft->plan.count; run++) {
        struct plan_entry *entry = &draft->plan.entries[run];
        const char *part = parameters_title(pool, &runs[run], &roles.by), *title = builds[run],
                   *value = run_parameter(pool, &runs[run], roles.scale);
        if (part)
            title = title ? pool_printf(pool, "%s %s", title, part) : part;
        add_to_group(draft, run, title);
        entry->scale_value = or_zero(number_parse(span_of(value)));
        if (entry->scale_value == 0)
            pool_fail(pool, OVDIFF_ERROR_OPTION,
                      "--scale: %s is '%s' in %s, which is no number above 0; --by takes any value",
                      roles.scale, value, runs[run].name);
        entry->title = pool_printf(pool, "%s=%.15g", roles.scale, entry->scale_value);
        uint32_t first =
            *map_insert(pool, &taken, key_numbered(span_of(entry->title), entry->group), run);
        if (first != run)
            pool_fail(pool, OVDIFF_ERROR_OPTION,
                      "--scale: %s and %s both have %s; give the runs of one build names that "
                      "differ only in that number, as in gcc_1=FILE gcc_2=FILE, and give repeats "
                      "the same name",
                      runs[first].name, runs[run].name, entry->title);
    }
    if (draft->plan.groups.count == draft->plan.count)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--scale: no build has two values of %s", roles.scale);
}

/*
 * Returns the group's run at the `preferred` value of the scaled parameter, or else at its smallest
 * value. Failed runs are skipped, so the result may be NO_INDEX.
 */
static uint32_t run_at_scale(const struct plan *plan, const struct run_group *group,
                             double preferred)
{
    uint32_t smallest = NO_INDEX;
    VEC_EACH (run, group->runs) {
        const struct plan_entry *entry = &plan->entries[*run];
        if (entry->failed)
            continue;
        if (entry->scale_value == preferred)
            return *run;
        if (smallest == NO_INDEX || entry->scale_value < plan->entries[smallest].scale_value)
            smallest = *run;
    }
    return smallest;
}

static struct plan plan_scaling(struct pool *pool, const run_list *runs, struct roles roles,
                                const char *wanted)
{
    struct draft draft = draft_new(pool, runs->at, runs->count);
    struct plan *plan = &draft.plan;
    plan->kind = PLAN_SCALING;
    plan->by = roles.by;
    plan->scale = roles.scale;
    group_by_build(&draft, builds_of(pool, runs, roles), roles);
    size_t chosen = choose_baseline(&draft, runs, wanted);
    const struct plan_entry *entry = &plan->entries[chosen];
    /*
     * By default a build's baseline is its run at the smallest value. A saved result whose baseline
     * has another value was therefore made with --baseline, and that choice is kept.
     */
    bool was_named = runs->at[chosen].baseline_claim == CLAIM_SAVED &&
                     !text_order(runs->at[chosen].saved_scale, roles.scale) &&
                     run_at_scale(plan, &plan->groups.at[entry->group], 0) != chosen;
    VEC_EACH (group, plan->groups) {
        uint32_t baseline = run_at_scale(plan, group, wanted || was_named ? entry->scale_value : 0);
        /* A build with one run has no speed-up. Having no baseline, it cannot pass a gate. */
        if (baseline != NO_INDEX && group->runs.count > 1)
            set_baseline(plan, group, baseline);
    }
    plan->baseline = entry->baseline;
    plan->title = plan->entries[plan->baseline].title;
    return *plan;
}

/*
 * Matches each input that has only one run with the build of the same name in `builds`. Such inputs
 * form one campaign where they are given side by side, as gcc.data and icx.data do in `ovdiff
 * yesterday.json gcc.data icx.data`.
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

/*
 * Tells whether the inputs are campaigns that share a build. If so, inputs that have only one run
 * are joined into campaigns too.
 */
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
        const struct run *first = &runs->at[*map_insert(pool, &builds, key_string(run->build), i)];
        /*
         * A saved history has two campaigns: its levels, called LEVEL_TITLE, and its newest point.
         * They count as campaigns even if they share no build.
         */
        share_a_build |=
            strcmp(first->campaign, run->campaign) != 0 || !strcmp(run->campaign, LEVEL_TITLE);
    }
    VEC_EACH (run, *runs)
        share_a_build |= run->is_alone && (map_get(&builds, key_string(run->build)) != NO_INDEX ||
                                           map_get(&builds, key_string(run->campaign)) != NO_INDEX);
    if (share_a_build)
        join_lone_runs(pool, runs, &builds);
    return share_a_build;
}

/* The first campaign is the reference, unless a saved result records another as its reference. */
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
    if (!plan.entries[plan.baseline].is_baseline && !plan.has_levels)
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "%s: it has no run that did not fail, so nothing can be compared with it",
                  reference);
    return plan;
}

static struct plan plan_ranking(struct pool *pool, const run_list *runs, size_t baseline)
{
    struct plan plan = plan_against(pool, runs->at, runs->count, baseline);
    if (baseline == SIZE_MAX)
        plan.failed_baseline = find_failed_baseline(&plan);
    const struct run *chosen = &runs->at[plan.baseline];
    VEC_EACH (run, *runs)
        plan.has_unrelated_campaigns |= baseline == SIZE_MAX && !chosen->is_alone &&
                                        text_order(run->campaign, chosen->campaign) != 0;
    /* JSON saves each run's campaign, and a saved ranking must not be read back as campaigns. */
    VEC_EACH (run, *runs) {
        run->campaign = plan.has_unrelated_campaigns ? run->campaign : NULL;
        run->build = run->is_alone ? run->name : run->build;
    }
    return plan;
}

struct plan plan_choose(struct pool *pool, const run_list *runs, const ovdiff_options *options)
{
    const char *wanted = options->baseline;
    if (options->history && (wanted || options->by.count || options->scale))
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--baseline, --by and --scale do not go with --history, which compares each "
                  "point with the level before it");
    size_t baseline = SIZE_MAX;
    run_list chosen = runs_called(pool, runs, &options->runs, &baseline);
    if (options->history) {
        struct plan plan = plan_unpaired(pool, chosen.at, chosen.count);
        plan.kind = PLAN_HISTORY;
        return plan;
    }
    bool are_campaigns = form_campaigns(pool, &chosen);
    struct roles roles = choose_roles(pool, &chosen, options);
    if (roles.scale && are_campaigns && options_have_gate(options))
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--scale compares no campaign with another, so a gate would not see a "
                  "regression; leave out --scale for the gate");
    if (roles.scale)
        return plan_scaling(pool, &chosen, roles, wanted);
    /* Campaigns of several builds ignore --by, which would compare one build with another. */
    if (roles.by.count && !(are_campaigns && roles.others.count))
        return plan_groups(pool, &chosen, roles, wanted);
    const char *campaign = NULL;
    if (are_campaigns)
        campaign = wanted ? campaign_called(pool, &chosen, wanted) : default_campaign(&chosen);
    if (campaign)
        return plan_campaigns(pool, &chosen, campaign);
    if (wanted) {
        baseline = baseline_called(pool, runs, wanted);
        chosen = runs_called(pool, runs, &options->runs, &baseline);
    }
    return plan_ranking(pool, &chosen, baseline);
}
