#include "compare/roles.h"

#include "base/text.h"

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

struct roles choose_roles(struct pool *pool, const run_list *runs, const ovdiff_options *options)
{
    struct roles roles = {.scale = options->scale};
    VEC_EACH (list, options->by)
        add_names(pool, &roles.by, *list);
    bool is_as_saved = !options->scale && !options->by.count && !options->baseline;
    for (size_t run = 1; run < runs->count; run++)
        is_as_saved &= !strcmp(runs->at[run].origin, runs->at[0].origin);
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

/*
 * Returns a copy of the name for each occurrence of the value in it, with "*" in that position. An
 * occurrence next to a digit, as of 1 in gcc_16, does not count.
 */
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

const char **builds_of(struct pool *pool, const run_list *runs, struct roles roles)
{
    const char **builds = POOL_ARRAY(pool, const char *, runs->count);
    bool has_campaigns = false;
    VEC_EACH (run, *runs)
        has_campaigns |= !run->is_alone && text_order(run->campaign, runs->at[0].campaign) != 0;
    /*
     * An input that states the scaled parameter for several runs would also state a parameter that
     * tells builds apart. If it has none, its runs are one build, whatever their names.
     */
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
