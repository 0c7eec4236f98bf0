/* Finds how each run's compiler and flags differ from its baseline's, and within its group. */
#include "compare/diff.h"

#include "model/flags.h"

static struct build_change compare_build(struct pool *pool, const struct run *run,
                                         const struct run *baseline)
{
    const char *compiler = run_fact(run, FACT_COMPILER),
               *before = run_fact(baseline, FACT_COMPILER);
    bool have_flags = run_fact(run, FACT_FLAGS) && run_fact(baseline, FACT_FLAGS);
    struct build_change change = {0};
    if ((before || have_flags) && text_order(compiler, before) != 0)
        change.compiler = compiler;
    if (have_flags) {
        string_list own = flags_split(pool, run_fact(run, FACT_FLAGS)),
                    base = flags_split(pool, run_fact(baseline, FACT_FLAGS));
        change.added = flags_missing_from(pool, &own, &base);
        change.removed = flags_missing_from(pool, &base, &own);
    }
    return change;
}

/* GCC records this flag for a build that names no processor, so it is left out of `own_flags`. */
static const char default_target[] = "-march=x86-64";

static void compare_group(struct pool *pool, const struct evidence *e, const id_list *runs,
                          struct build_change *builds)
{
    struct map varying_flags = {0};
    bool compilers_vary = false;
    VEC_EACH (run, *runs) {
        builds[*run] =
            compare_build(pool, &e->plan.runs[*run], &e->plan.runs[baseline_of(e, *run)]);
        compilers_vary |= builds[*run].compiler != NULL;
        VEC_EACH (flag, builds[*run].added)
            map_add(pool, &varying_flags, key_string(*flag));
        VEC_EACH (flag, builds[*run].removed)
            map_add(pool, &varying_flags, key_string(*flag));
    }
    VEC_EACH (run, *runs) {
        string_list flags = flags_split(pool, run_fact(&e->plan.runs[*run], FACT_FLAGS));
        flags = flags_missing_from(pool, &flags, &(string_list){0});
        if (compilers_vary)
            builds[*run].own_compiler = run_fact(&e->plan.runs[*run], FACT_COMPILER);
        VEC_EACH (flag, flags)
            if (strcmp(*flag, default_target) != 0 &&
                map_get(&varying_flags, key_string(*flag)) != NO_INDEX)
                VEC_PUSH(pool, builds[*run].own_flags, *flag);
    }
}

const struct build_change *compare_builds(struct pool *pool, const struct evidence *e)
{
    struct build_change *builds = POOL_ARRAY(pool, struct build_change, e->plan.count);
    VEC_EACH (group, e->plan.groups)
        compare_group(pool, e, &group->runs, builds);
    return builds;
}
