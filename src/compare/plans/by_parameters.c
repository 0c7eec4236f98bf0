#include "compare/plan.h"

#include "base/text.h"
#include "options/run_choice.h"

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
        bool needs_name = !*value || is_known(number_parse(span_of(value)));
        text_printf(&title, "%s%s%s%s", title.bytes.count ? " " : "", needs_name ? *name : "",
                    needs_name ? "=" : "", value);
    }
    return title.bytes.count ? text_string(&title) : NULL;
}

static void check_parameter(struct pool *pool, const run_list *runs, const char *option,
                            const char *name)
{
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
}

/* --record plans with runs that come from no input yet, and so have no measured threads. */
static bool is_yet_to_be_measured(const run_list *runs, const char *name)
{
    return !runs->at[0].campaign && span_in(span_of(name), "threads processes") &&
           !parameters_get(&runs->at[0].parameters, name);
}

struct parameter_roles parameter_roles(struct pool *pool, const run_list *runs,
                                       const ovdiff_options *options)
{
    struct parameter_roles roles = {.scale = options->scale};
    VEC_EACH (list, options->by)
        add_names(pool, &roles.by, *list);
    bool is_as_saved = !options->scale && !options->by.count && !options->baseline;
    VEC_EACH (run, *runs)
        is_as_saved &= !strcmp(run->origin, runs->at[0].origin);
    if (is_as_saved) {
        roles.scale = runs->at[0].saved_scale;
        add_names(pool, &roles.by, runs->at[0].saved_by);
    }
    if (roles.scale && is_yet_to_be_measured(runs, roles.scale))
        return (struct parameter_roles){0};
    if (roles.scale && is_listed(&roles.by, roles.scale))
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--by and --scale cannot both name %s", roles.scale);
    if (roles.scale)
        check_parameter(pool, runs, "--scale", roles.scale);
    VEC_EACH (name, roles.by) {
        if (is_yet_to_be_measured(runs, *name))
            return (struct parameter_roles){0};
        check_parameter(pool, runs, "--by", *name);
    }
    return roles;
}

/* In a study of MPI ranks, threads and processes grow together, and so make only one curve. */
static bool follows_scale(struct pool *pool, const run_list *runs, const char *name,
                          const char *scale)
{
    if (!span_in(span_of(name), "threads processes") ||
        !span_in(span_of(scale), "threads processes"))
        return false;
    struct map values = {0}, pairs = {0};
    VEC_EACH (run, *runs) {
        struct span value = span_of(run_parameter(pool, run, scale));
        map_add(pool, &values, key_text(value));
        map_add(pool, &pairs, key_texts(value, span_of(run_parameter(pool, run, name))));
    }
    return pairs.count == values.count;
}

static string_list other_parameters(struct pool *pool, const run_list *runs,
                                    struct parameter_roles roles)
{
    string_list varying = varying_parameters(pool, runs->at, runs->count), others = {0};
    VEC_EACH (name, varying)
        if (!is_listed(&roles.by, *name) && text_order(*name, roles.scale) != 0 &&
            !follows_scale(pool, runs, *name, roles.scale))
            VEC_PUSH(pool, others, *name);
    return others;
}

bool other_parameters_vary(struct pool *pool, const run_list *runs, struct parameter_roles roles)
{
    return other_parameters(pool, runs, roles).count;
}

/* Returns the name with "*" in place of the value, once for each place at which it has that. */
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
 * Where no parameter tells the builds apart, their names may: gcc_1.data and gcc_2.data are one
 * build, gcc_*.data. Returns false if some name does not hold its run's value.
 */
static bool builds_from_names(struct pool *pool, const run_list *runs, const char *parameter,
                              const char **builds)
{
    string_list *patterns = POOL_ARRAY(pool, string_list, runs->count);
    struct map uses = {0};
    for (size_t run = 0; run < runs->count; run++) {
        patterns[run] =
            name_patterns(pool, runs->at[run].name, run_parameter(pool, &runs->at[run], parameter));
        if (!patterns[run].count)
            return false;
        VEC_EACH (pattern, patterns[run])
            ++*map_insert(pool, &uses, key_string(*pattern), 0);
    }
    for (size_t run = 0; run < runs->count; run++)
        VEC_EACH (pattern, patterns[run])
            if (!builds[run] ||
                map_get(&uses, key_string(*pattern)) > map_get(&uses, key_string(builds[run])))
                builds[run] = *pattern;
    return true;
}

/* A build is what a run is, apart from the parameters that have a role. It may be NULL. */
static const char **builds_of(struct pool *pool, const run_list *runs, struct parameter_roles roles)
{
    const char **builds = POOL_ARRAY(pool, const char *, runs->count);
    string_list others = other_parameters(pool, runs, roles);
    bool has_campaigns = false;
    VEC_EACH (run, *runs)
        has_campaigns |= !run->is_alone && text_order(run->campaign, runs->at[0].campaign) != 0;
    /* An input that declares the scale's parameter would declare its builds too. */
    bool is_one_study = roles.scale && !runs->at[0].is_alone &&
                        parameters_get(&runs->at[0].parameters, roles.scale);
    if (!others.count && !has_campaigns && !is_one_study)
        builds_from_names(pool, runs, roles.scale ? roles.scale : roles.by.at[0], builds);
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = &runs->at[i];
        if (others.count)
            builds[i] = parameters_title(pool, run, &others);
        if (has_campaigns)
            builds[i] =
                builds[i] ? pool_printf(pool, "%s/%s", run->campaign, builds[i]) : run->campaign;
        run->campaign = has_campaigns ? run->campaign : NULL;
        run->build = run->build ? run->build : run->name;
    }
    return builds;
}

/* --baseline may name a build, as "gcc" or "cc=gcc", or one of its runs. */
static uint32_t wanted_baseline(const struct draft *draft, const run_list *runs, const char *wanted)
{
    const char *equals = strchr(wanted, '=');
    const char *name = equals ? pool_copy(draft->pool, wanted, (size_t)(equals - wanted)) : "";
    for (uint32_t run = 0; run < runs->count; run++) {
        const char *value = parameters_get(&runs->at[run].parameters, name);
        if (!draft->entries[run].failed && (!strcmp(draft->entries[run].title, wanted) ||
                                            (equals && value && !strcmp(value, equals + 1))))
            return run;
    }
    return (uint32_t)baseline_called(draft->pool, runs, wanted);
}

/*
 * Each group's baseline is the counterpart of the plan's. Where that is missing, another run stands
 * in. If that run is compared in other groups, or is alone, it counts as one that was not judged.
 */
static void compare_within_groups(struct draft *draft)
{
    const id_list *members = plan_members(draft->pool, &draft->plan);
    struct plan_entry *entries = draft->entries;
    const char *title = entries[draft->plan.baseline].title;
    struct map candidates = {0};
    VEC_EACH (run, members[entries[draft->plan.baseline].group])
        map_add(draft->pool, &candidates, key_string(entries[*run].title));
    for (size_t group = 0; group < draft->plan.groups.count; group++) {
        uint32_t counterpart = NO_INDEX;
        VEC_EACH (run, members[group])
            if (!entries[*run].failed && !strcmp(entries[*run].title, title) &&
                (counterpart == NO_INDEX || *run == draft->plan.baseline))
                counterpart = *run;
        uint32_t baseline =
            counterpart != NO_INDEX ? counterpart : draft_default_baseline(draft, &members[group]);
        if (baseline == NO_INDEX)
            continue;
        draft_compare_with(draft, &members[group], baseline);
        if (counterpart == NO_INDEX)
            entries[baseline].is_baseline =
                members[group].count > 1 &&
                map_get(&candidates, key_string(entries[baseline].title)) == NO_INDEX;
    }
}

static void group_by_values(struct draft *draft, const char **builds)
{
    for (size_t i = 0; i < draft->plan.count; i++) {
        const struct run *run = &draft->plan.runs[i];
        struct text title = {.pool = draft->pool};
        VEC_EACH (name, draft->plan.by)
            text_printf(&title, "%s%s=%s", title.bytes.count ? " " : "", *name,
                        run_parameter(draft->pool, run, *name));
        draft->entries[i].group = draft_group(draft, text_string(&title));
        draft->entries[i].title = builds[i] ? builds[i] : run->name;
    }
}

static double scale_value(const struct draft *draft, size_t run)
{
    const char *name = draft->plan.scale,
               *text = run_parameter(draft->pool, &draft->plan.runs[run], name);
    double value = number_parse(span_of(text));
    if (!is_known(value) || value == 0)
        pool_fail(draft->pool, OVDIFF_ERROR_OPTION,
                  "--scale: %s is '%s' in %s, which is no number above 0; --by takes any value",
                  name, text, draft->plan.runs[run].name);
    return value;
}

static void group_by_builds(struct draft *draft, const char **builds)
{
    struct pool *pool = draft->pool;
    const struct run *runs = draft->plan.runs;
    const char *name = draft->plan.scale;
    struct map taken = {0};
    for (size_t run = 0; run < draft->plan.count; run++) {
        struct plan_entry *entry = &draft->entries[run];
        const char *part = parameters_title(pool, &runs[run], &draft->plan.by),
                   *title = builds[run];
        if (part)
            title = title ? pool_printf(pool, "%s %s", title, part) : part;
        entry->group = draft_group(draft, title);
        entry->position = scale_value(draft, run);
        entry->title = pool_printf(pool, "%s=%.15g", name, entry->position);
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
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--scale: no build has two values of %s", name);
}

/* A build's baseline is its smallest value that did not fail, unless --baseline named another. */
static void compare_with_smallest(struct draft *draft, bool is_named)
{
    const id_list *members = plan_members(draft->pool, &draft->plan);
    const struct plan_entry *entries = draft->entries, *chosen = &entries[draft->plan.baseline];
    for (size_t group = 0; group < draft->plan.groups.count; group++) {
        uint32_t baseline = NO_INDEX;
        VEC_EACH (run, members[group])
            if (!entries[*run].failed &&
                (baseline == NO_INDEX || entries[*run].position < entries[baseline].position))
                baseline = *run;
        VEC_EACH (run, members[group])
            if (is_named && !entries[*run].failed && entries[*run].position == chosen->position)
                baseline = *run;
        if (baseline != NO_INDEX)
            draft_compare_with(draft, &members[group], baseline);
        /* A build with one point has no speed-up, and a gate has not judged it. */
        if (members[group].count == 1)
            draft->entries[members[group].at[0]].is_baseline = false;
    }
    draft->plan.baseline = chosen->baseline;
}

/* A saved baseline that is not its build's smallest value must have come from --baseline. */
static bool was_named_when_saved(const struct draft *draft)
{
    const struct run *run = &draft->plan.runs[draft->plan.baseline];
    const struct plan_entry *chosen = &draft->entries[draft->plan.baseline];
    if (run->baseline_claim != CLAIM_SAVED || text_order(run->saved_scale, draft->plan.scale) != 0)
        return false;
    for (const struct plan_entry *entry = draft->entries;
         entry < draft->entries + draft->plan.count; entry++)
        if (entry->group == chosen->group && !entry->failed && entry->position < chosen->position)
            return true;
    return false;
}

struct plan plan_by_parameters(struct pool *pool, const run_list *runs,
                               struct parameter_roles roles, const char *wanted)
{
    const char **builds = builds_of(pool, runs, roles);
    struct draft draft = draft_new(pool, runs->at, runs->count);
    draft.plan.by = roles.by;
    draft.plan.scale = roles.scale;
    if (roles.scale)
        group_by_builds(&draft, builds);
    else
        group_by_values(&draft, builds);
    draft.plan.baseline =
        wanted ? wanted_baseline(&draft, runs, wanted) : draft_default_baseline(&draft, NULL);
    if (roles.scale)
        compare_with_smallest(&draft, wanted || was_named_when_saved(&draft));
    else
        compare_within_groups(&draft);
    if (roles.scale)
        draft.plan.kind = PLAN_SCALING;
    else if (draft.plan.groups.count > 1)
        draft.plan.kind = PLAN_GROUPS;
    draft.plan.title = draft.entries[draft.plan.baseline].title;
    return draft.plan;
}
