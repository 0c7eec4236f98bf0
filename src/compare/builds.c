#include "compare/diff.h"

#include "model/flags.h"

static struct build_change compare_build(struct pool *pool, const struct run *run,
                                         const struct run *baseline)
{
    const char *compiler = run_fact(run, FACT_COMPILER),
               *before = run_fact(baseline, FACT_COMPILER);
    struct build_change change = {.compiler =
                                      before && text_order(compiler, before) ? compiler : NULL};
    if (!run_fact(run, FACT_FLAGS) || !run_fact(baseline, FACT_FLAGS))
        return change;
    string_list own = flags_split(pool, run_fact(run, FACT_FLAGS)),
                base = flags_split(pool, run_fact(baseline, FACT_FLAGS));
    return (struct build_change){.compiler = before ? change.compiler : compiler,
                                 .added = flags_missing_from(pool, &own, &base),
                                 .removed = flags_missing_from(pool, &base, &own)};
}

/* GCC records this for a build that names no processor. */
static const char default_target[] = "-march=x86-64";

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
        string_list flags = flags_split(pool, run_fact(&e->plan.runs[run], FACT_FLAGS));
        flags = flags_missing_from(pool, &flags, &(string_list){0});
        if (variety->of_compilers)
            builds[run].own_compiler = run_fact(&e->plan.runs[run], FACT_COMPILER);
        VEC_EACH (flag, flags)
            if (strcmp(*flag, default_target) != 0 &&
                map_get(&variety->flags, key_string(*flag)) != NO_INDEX)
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
