#include "compare/builds.h"

#include "model/flags.h"

/* They name files or ask for debugging information, and do not change the code. */
static bool is_irrelevant(struct span flag)
{
    static const char *const prefixes[] = {"-o ",
                                           "-I",
                                           "-L",
                                           "-MF",
                                           "-MT",
                                           "-W",
                                           "-grecord",
                                           "-gdwarf",
                                           "-isystem",
                                           "-fintrinsic-modules-path",
                                           "-fpre-include",
                                           "--driver-mode",
                                           "--gcc-toolchain"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts(flag, prefixes[i]))
            return true;
    return span_in(flag, "-c -g -g1 -g2 -g3 -MD -MMD") || !span_starts(flag, "-");
}

/* GCC records the tuning that follows from -march, or from having none, as if it had been given. */
static bool is_implied_tuning(struct span flag, const char *flags)
{
    const char *march = strstr(flags, "-march=");
    struct span rest = span_of(march ? march + strlen("-march=") : NULL);
    struct span processor = span_take_word(&rest);
    return span_strip_prefix(&flag, "-mtune=") &&
           (span_equal(flag, processor) ||
            (span_is(flag, "generic") && span_starts(processor, "x86-64")));
}

/* Words with no dash belong to the flag before them, if it is one that takes a value. */
static string_list split_flags(struct pool *pool, const char *text)
{
    string_list flags = {0};
    for (struct span rest = flags_as_given(pool, span_of(text)), flag;
         (flag = span_take_word(&rest)).length;) {
        if (span_in(flag, "-o -D -U -I -L -MF -MT -isystem -mllvm -x -tp -h --param "
                          "-fintrinsic-modules-path"))
            flag = span_between(flag.at, span_end(span_take_word(&rest)));
        if (!is_irrelevant(flag) && !is_implied_tuning(flag, text))
            VEC_PUSH(pool, flags, pool_copy(pool, flag.at, flag.length));
    }
    return flags;
}

/* Lower for a flag that says more about the code. */
static int flag_importance(const char *flag)
{
    static const char *const falling[] = {"-O",       "-march", "-mcpu", "-x", "-f",
                                          "-mprefer", "-mtune", "-q",    "-D"};
    for (int i = 0; i < (int)COUNT_OF(falling); i++)
        if (span_starts(span_of(flag), falling[i]))
            return i;
    return (int)COUNT_OF(falling) + span_starts(span_of(flag), "-m") +
           span_starts(span_of(flag), "-mno-") + 3 * span_starts(span_of(flag), "--param");
}

static int important_first(const void *first, const void *second)
{
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    int order = ORDER(flag_importance(a), flag_importance(b));
    return order ? order : strcmp(a, b);
}

static string_list missing_from(struct pool *pool, const string_list *flags,
                                const string_list *others)
{
    struct map seen = {0};
    string_list missing = {0};
    VEC_EACH (flag, *others)
        map_insert(pool, &seen, key_string(*flag), 0);
    for (size_t i = 0; i < flags->count; i++)
        if (*map_insert(pool, &seen, key_string(flags->at[i]), i + 1) == i + 1)
            VEC_PUSH(pool, missing, flags->at[i]);
    VEC_SORT(missing, important_first);
    return missing;
}

static struct build_change compare_build(struct pool *pool, const struct run *run,
                                         const struct run *baseline)
{
    const char *compiler = run_fact(run, FACT_COMPILER),
               *before = run_fact(baseline, FACT_COMPILER);
    struct build_change change = {.compiler =
                                      before && text_order(compiler, before) ? compiler : NULL};
    if (!run_fact(run, FACT_FLAGS) || !run_fact(baseline, FACT_FLAGS))
        return change;
    string_list own = split_flags(pool, run_fact(run, FACT_FLAGS)),
                base = split_flags(pool, run_fact(baseline, FACT_FLAGS));
    return (struct build_change){.compiler = before ? change.compiler : compiler,
                                 .added = missing_from(pool, &own, &base),
                                 .removed = missing_from(pool, &base, &own)};
}

/* What varies within a group. A flag varies if any run adds it to the baseline's, or removes it. */
struct variety {
    struct map flags;
    bool of_compilers;
};

static void find_own_settings(struct pool *pool, const struct evidence *e,
                              struct build_change *builds)
{
    struct variety *varieties = POOL_ARRAY(pool, struct variety, e->plan.groups.count);
    for (size_t run = 0; run < e->plan.count; run++) {
        struct variety *variety = &varieties[e->plan.entries[run].group];
        variety->of_compilers |= builds[run].compiler != NULL;
        VEC_EACH (flag, builds[run].added)
            map_add(pool, &variety->flags, key_string(*flag));
        VEC_EACH (flag, builds[run].removed)
            map_add(pool, &variety->flags, key_string(*flag));
    }
    for (size_t run = 0; run < e->plan.count; run++) {
        const struct variety *variety = &varieties[e->plan.entries[run].group];
        string_list flags = split_flags(pool, run_fact(&e->plan.runs[run], FACT_FLAGS));
        flags = missing_from(pool, &flags, &(string_list){0});
        if (variety->of_compilers)
            builds[run].own_compiler = run_fact(&e->plan.runs[run], FACT_COMPILER);
        VEC_EACH (flag, flags)
            if (map_get(&variety->flags, key_string(*flag)) != NO_INDEX)
                VEC_PUSH(pool, builds[run].own_flags, *flag);
    }
}

const struct build_change *compare_builds(struct pool *pool, const struct evidence *e)
{
    struct build_change *builds = POOL_ARRAY(pool, struct build_change, e->plan.count);
    for (size_t run = 0; run < e->plan.count; run++)
        builds[run] = compare_build(pool, &e->plan.runs[run], &e->plan.runs[baseline_of(e, run)]);
    find_own_settings(pool, e, builds);
    return builds;
}
