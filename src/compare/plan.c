/* Chooses the plan from the options and the inputs, and builds each kind of plan. */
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
        bool failed = run_failed(&runs[run]), all_truncated = true;
        VEC_EACH (profile, runs[run].repeats)
            all_truncated &= (*profile)->traits[TRAIT_TRUNCATED];
        entries[run] = (struct plan_entry){.title = runs[run].name,
                                           .baseline = run,
                                           .failed = failed,
                                           .is_truncated = all_truncated || failed};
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

/* Returns the candidate with the best claim to be a baseline, or NO_INDEX if all have failed. */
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

static bool is_listed(const string_list *names, const char *name)
{
    VEC_EACH (listed, *names)
        if (!text_order(*listed, name))
            return true;
    return false;
}

static void add_names(struct pool *pool, string_list *names, const char *list)
{
    for (struct span rest = span_of(list); rest.length;) {
        const char *name = text_keep(pool, span_trim(span_take(&rest, ',')));
        if (name && !is_listed(names, name))
            VEC_PUSH(pool, *names, name);
    }
}

string_list varying_parameters(struct pool *pool, const struct run *runs, size_t count)
{
    string_list names = {0};
    struct map seen = {0};
    for (size_t run = 0; run < count; run++) {
        VEC_EACH (parameter, runs[run].parameters) {
            bool varies = false;
            if (!map_add(pool, &seen, key_string(parameter->name)))
                continue;
            for (size_t other = 0; other < count && !varies; other++)
                varies = text_order(parameters_get(&runs[other].parameters, parameter->name),
                                    parameter->value) != 0;
            if (varies)
                VEC_PUSH(pool, names, parameter->name);
        }
    }
    return names;
}

const char *parameters_title(struct pool *pool, const struct run *run, const string_list *names)
{
    struct text title = {.pool = pool};
    VEC_EACH (name, *names) {
        const char *value = run_parameter(pool, run, *name);
        if (!value)
            continue;
        text_append(&title, span_of(title.bytes.count ? " " : ""));
        if (!*value || is_known(number_parse(span_of(value))))
            text_printf(&title, "%s=", *name);
        text_append(&title, span_of(value));
    }
    return title.bytes.count ? text_string(&title) : NULL;
}

static bool counts_workers(const char *parameter)
{
    return span_in(span_of(parameter), "threads processes");
}

/*
 * Fails unless every run has the parameter. Returns false if the parameter has yet to be measured:
 * --record checks its options on empty runs, before it can know how many threads they will have.
 */
static bool check_parameter(struct pool *pool, const run_list *runs, const char *option,
                            const char *name)
{
    if (!runs->at->campaign && counts_workers(name) && !parameters_get(&runs->at->parameters, name))
        return false;
    VEC_EACH (run, *runs) {
        if (run_parameter(pool, run, name))
            continue;
        string_list known = {0};
        VEC_EACH (parameter, run->parameters)
            VEC_PUSH(pool, known, parameter->name);
        if (known.count)
            pool_fail(pool, OVDIFF_ERROR_OPTION, "%s: %s has no parameter '%s', only %s", option,
                      run->name, name, text_list(pool, &known, 20));
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "%s: %s has no parameter '%s'; parameters come from -L, from hyperfine's scans, "
                  "and from QaaS's and MAQAO's scaling reports",
                  option, run->name, name);
    }
    return true;
}

/* In a study of MPI ranks, threads and processes grow together, and so make only one curve. */
static bool follows_scale(struct pool *pool, const run_list *runs, const char *name,
                          const char *scale)
{
    if (!counts_workers(name) || !counts_workers(scale))
        return false;
    struct map values = {0}, pairs = {0};
    VEC_EACH (run, *runs) {
        struct span value = span_of(run_parameter(pool, run, scale));
        map_add(pool, &values, key_text(value));
        map_add(pool, &pairs, key_texts(value, span_of(run_parameter(pool, run, name))));
    }
    return pairs.count == values.count;
}

/* --by and --scale each give a parameter a role. Other parameters that vary tell builds apart. */
struct roles {
    string_list by, others;
    const char *scale;
};

/* Takes the roles from the options, or else from a saved result that is the only input. */
static struct roles choose_roles(struct pool *pool, const run_list *runs,
                                 const ovdiff_options *options)
{
    struct roles roles = {.scale = options->scale};
    VEC_EACH (list, options->by)
        add_names(pool, &roles.by, *list);
    bool is_as_saved = !options->scale && !options->by.count && !options->baseline;
    VEC_EACH (run, *runs)
        is_as_saved &= !strcmp(run->origin, runs->at[0].origin);
    if (is_as_saved) {
        roles.scale = runs->at[0].saved_scale;
        add_names(pool, &roles.by, runs->at[0].saved_by);
    }
    if (roles.scale && is_listed(&roles.by, roles.scale))
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--by and --scale cannot both name %s", roles.scale);
    if (roles.scale && !check_parameter(pool, runs, "--scale", roles.scale))
        return (struct roles){0};
    VEC_EACH (name, roles.by)
        if (!check_parameter(pool, runs, "--by", *name))
            return (struct roles){0};
    string_list varying = varying_parameters(pool, runs->at, runs->count);
    VEC_EACH (name, varying)
        if (!is_listed(&roles.by, *name) && text_order(*name, roles.scale) != 0 &&
            !follows_scale(pool, runs, *name, roles.scale))
            VEC_PUSH(pool, roles.others, *name);
    return roles;
}

/* Returns a copy of the name for each occurrence of the value in it, with "*" in that position. */
static string_list name_patterns(struct pool *pool, const char *name, const char *value)
{
    string_list patterns = {0};
    size_t length = strlen(value);
    for (const char *at = name; length && (at = strstr(at, value)); at++)
        if ((at == name || !is_digit(at[-1])) && !is_digit(at[length]))
            VEC_PUSH(pool, patterns,
                     pool_printf(pool, "%.*s*%s", (int)(at - name), name, at + length));
    return patterns;
}

/*
 * Where no parameter tells the builds apart, run names may: gcc_1.data and gcc_2.data are one
 * build, called gcc_*.data. `builds` is left as it is unless each run's name holds the parameter's
 * value.
 */
static void builds_from_names(struct pool *pool, const run_list *runs, const char *parameter,
                              const char **builds)
{
    string_list *patterns = POOL_ARRAY(pool, string_list, runs->count);
    struct map uses = {0};
    for (size_t run = 0; run < runs->count; run++) {
        patterns[run] =
            name_patterns(pool, runs->at[run].name, run_parameter(pool, &runs->at[run], parameter));
        if (!patterns[run].count)
            return;
        VEC_EACH (pattern, patterns[run])
            ++*map_insert(pool, &uses, key_string(*pattern), 0);
    }
    for (size_t run = 0; run < runs->count; run++)
        VEC_EACH (pattern, patterns[run])
            if (!builds[run] ||
                map_get(&uses, key_string(*pattern)) > map_get(&uses, key_string(builds[run])))
                builds[run] = *pattern;
}

/* Names each run's build by what sets the run apart besides --by and --scale, or else as NULL. */
static const char **builds_of(struct pool *pool, const run_list *runs, struct roles roles)
{
    const char **builds = POOL_ARRAY(pool, const char *, runs->count);
    bool has_campaigns = false;
    VEC_EACH (run, *runs)
        has_campaigns |= !run->is_alone && text_order(run->campaign, runs->at[0].campaign) != 0;
    /* An input that declares the scaled parameter would also declare one that sets builds apart. */
    bool is_one_study = roles.scale && !runs->at[0].is_alone &&
                        parameters_get(&runs->at[0].parameters, roles.scale);
    if (!roles.others.count && !has_campaigns && !is_one_study)
        builds_from_names(pool, runs, roles.scale ? roles.scale : roles.by.at[0], builds);
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = &runs->at[i];
        if (roles.others.count)
            builds[i] = parameters_title(pool, run, &roles.others);
        if (has_campaigns)
            builds[i] =
                builds[i] ? pool_printf(pool, "%s/%s", run->campaign, builds[i]) : run->campaign;
        run->campaign = has_campaigns ? run->campaign : NULL;
        run->build = run->build ? run->build : run->name;
    }
    return builds;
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
 * Gives each group the counterpart of the plan's baseline as its own baseline. In a group that
 * lacks the counterpart, another run stands in. A gate must not pass over a stand-in that is alone,
 * or whose build is judged in the baseline's group, so such a run is not marked as a baseline.
 */
static void compare_within_groups(struct pool *pool, struct plan *plan)
{
    struct plan_entry *entries = plan->entries;
    struct map judged_builds = {0};
    VEC_EACH (run, plan->groups.at[entries[plan->baseline].group].runs)
        map_add(pool, &judged_builds, key_string(entries[*run].title));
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

/* Makes each build a group, whose runs differ only in the scaled parameter. */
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
    /* A saved baseline that is not at its build's smallest value came from --baseline. */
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
 * Takes an input with one run for the build in `builds` that has the same name. Such inputs that
 * are given side by side form one campaign, as today's gcc.data and icx.data do against yesterday's
 * saved result.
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

/* Tells whether the inputs are campaigns that share a build. If so, each run gets a campaign. */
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
        /* A saved history is read back as campaigns even if all of its builds are new. */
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
        plan.is_arbitrary |= baseline == SIZE_MAX && !chosen->is_alone &&
                             text_order(run->campaign, chosen->campaign) != 0;
    /* JSON saves each run's campaign, and a saved ranking must not be read back as campaigns. */
    VEC_EACH (run, *runs) {
        run->campaign = plan.is_arbitrary ? run->campaign : NULL;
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
