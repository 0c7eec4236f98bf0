#include "options/run_choice.h"

#include "base/text.h"

#include <fnmatch.h>

/* The ways in which a name that the user typed can match a run, the most exact first. */
enum closeness {
    BY_NAME,
    BY_PATH,
    BY_LOOSE_NAME, /* A loose name such as "GCC" matches the run "gcc.txt". */
    BY_PATTERN
};

static struct span without_slash(const char *text)
{
    struct span span = span_of(text);
    span_strip_suffix(&span, "/");
    return span;
}

static bool is_called(const struct run *run, const char *wanted, enum closeness closeness)
{
    struct span label = without_slash(run->label), text = without_slash(wanted);
    switch (closeness) {
    case BY_NAME:
        return span_is(text, run->name);
    case BY_PATH:
        return span_strip_tail(&label, text) && (!label.length || span_last(label) == '/');
    case BY_LOOSE_NAME:
        return !strncasecmp(run->name, text.at, text.length) &&
               (!run->name[text.length] || run->name[text.length] == '.');
    default:
        return !fnmatch(wanted, run->name, 0) || (run->build && !fnmatch(wanted, run->build, 0));
    }
}

static id_list closest_runs(struct pool *pool, const run_list *runs, const char *wanted,
                            enum closeness loosest)
{
    id_list found = {0};
    for (enum closeness closeness = 0; !found.count && closeness <= loosest; closeness++)
        for (uint32_t i = 0; i < runs->count; i++)
            if (is_called(&runs->at[i], wanted, closeness))
                VEC_PUSH(pool, found, i);
    return found;
}

static noreturn void refuse_name(struct pool *pool, const run_list *runs, const char *problem,
                                 const char *wanted)
{
    string_list names = {0};
    VEC_EACH (run, *runs)
        VEC_PUSH(pool, names, run->name);
    pool_fail(pool, OVDIFF_ERROR_OPTION, "%s called '%s'; the runs are %s", problem, wanted,
              text_list(pool, &names, 50));
}

size_t baseline_called(struct pool *pool, const run_list *runs, const char *wanted)
{
    id_list found = closest_runs(pool, runs, wanted, BY_LOOSE_NAME);
    if (found.count != 1)
        refuse_name(pool, runs,
                    found.count ? "--baseline: several runs are" : "--baseline: no run is", wanted);
    if (run_failed(&runs->at[found.at[0]]))
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--baseline: %s failed, so nothing can be compared with it", wanted);
    return found.at[0];
}

const char *campaign_called(struct pool *pool, const run_list *runs, const char *wanted)
{
    struct span text = without_slash(wanted);
    bool names_a_run = closest_runs(pool, runs, wanted, BY_NAME).count;
    const char *loose_fit = NULL;
    VEC_EACH (run, *runs) {
        struct span name = span_of(run->campaign);
        if (span_equal(name, text))
            return names_a_run && !run->is_alone ? NULL : run->campaign;
        bool is_stem = span_strip_prefix(&name, wanted) && span_first(name) == '.';
        if (!loose_fit && (is_stem || span_equal(without_slash(run->origin), text)))
            loose_fit = run->campaign;
    }
    return names_a_run ? NULL : loose_fit;
}

static void mark_wanted(struct pool *pool, const run_list *runs, const char *list, bool *wanted)
{
    /* A run's name may hold a comma, so the whole list is first tried as one name. */
    bool is_one_name = closest_runs(pool, runs, list, BY_NAME).count;
    for (struct span rest = span_of(list); rest.length;) {
        struct span piece = span_trim(span_take(&rest, is_one_name ? '\0' : ','));
        const char *name = pool_copy(pool, piece.at, piece.length);
        id_list found = closest_runs(pool, runs, name, BY_PATTERN);
        if (!found.count)
            refuse_name(pool, runs, "--runs: no run is", name);
        VEC_EACH (run, found)
            wanted[*run] = true;
        for (size_t run = 0; run < runs->count; run++)
            wanted[run] |= !text_order(runs->at[run].build, name);
    }
}

run_list runs_called(struct pool *pool, const run_list *runs, const string_list *lists,
                     size_t *kept)
{
    bool *wanted = POOL_ARRAY(pool, bool, runs->count);
    VEC_EACH (list, *lists)
        mark_wanted(pool, runs, *list, wanted);
    run_list chosen = {0};
    VEC_RESERVE(pool, chosen, runs->count);
    for (size_t i = 0, baseline = *kept; i < runs->count; i++) {
        if (i == baseline)
            *kept = chosen.count;
        if (i == baseline || !lists->count || wanted[i])
            VEC_PUSH(pool, chosen, runs->at[i]);
    }
    return chosen;
}
