#include "compare/plan.h"

#include "base/text.h"

#include <fnmatch.h>

enum closeness {
    BY_NAME,
    BY_PATH,
    BY_LOOSE_NAME, /* in another letter case, or without its extension */
    BY_PATTERN,
    CLOSENESS_COUNT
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

/* The runs that come closest to a name. */
static id_list find_runs(struct pool *pool, const run_list *runs, const char *wanted,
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

static void mark_wanted(struct pool *pool, const run_list *runs, const char *list, bool *chosen)
{
    bool is_one_name = find_runs(pool, runs, list, BY_NAME).count;
    for (struct span rest = span_of(list); rest.length;) {
        struct span piece = span_trim(span_take(&rest, is_one_name ? '\0' : ','));
        const char *wanted = pool_copy(pool, piece.at, piece.length);
        id_list found = find_runs(pool, runs, wanted, BY_PATTERN);
        if (!found.count)
            refuse_name(pool, runs, "--runs: no run is", wanted);
        VEC_EACH (run, found)
            chosen[*run] = true;
    }
}

static size_t named_baseline(struct pool *pool, const run_list *runs, const char *wanted)
{
    id_list found = find_runs(pool, runs, wanted, BY_LOOSE_NAME);
    if (found.count != 1)
        refuse_name(pool, runs,
                    found.count ? "--baseline: several runs are" : "--baseline: no run is", wanted);
    if (run_failed(&runs->at[found.at[0]]))
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--baseline: %s failed, so nothing can be compared with it", wanted);
    return found.at[0];
}

/* Than the run at `best`, which is `count` while there is none. */
static bool has_better_claim(const struct run *runs, size_t run, size_t best, size_t count)
{
    return !run_failed(&runs[run]) &&
           (best == count || runs[run].baseline_claim > runs[best].baseline_claim);
}

static size_t default_baseline(struct pool *pool, const struct run *runs, size_t count)
{
    size_t first = count;
    for (size_t i = 0; i < count; i++)
        first = has_better_claim(runs, i, first, count) ? i : first;
    if (first == count)
        pool_fail(pool, OVDIFF_ERROR_INPUT, "%s: every run failed, so there is nothing to compare",
                  runs[0].origin);
    return first;
}

/* A plan with no groups yet, in which no run is compared. */
static struct plan plan_new(struct pool *pool, const struct run *runs, size_t count,
                            struct plan_entry **entries)
{
    *entries = POOL_ARRAY(pool, struct plan_entry, count);
    for (uint32_t run = 0; run < count; run++) {
        bool failed = run_failed(&runs[run]), all_truncated = true;
        VEC_EACH (profile, runs[run].repeats)
            all_truncated &= (*profile)->traits[TRAIT_CUT];
        (*entries)[run] = (struct plan_entry){
            .baseline = run, .failed = failed, .is_truncated = all_truncated || failed};
    }
    return (struct plan){.runs = runs, .entries = *entries, .count = count};
}

struct plan plan_against(struct pool *pool, const struct run *runs, size_t count, size_t baseline)
{
    struct plan_entry *entries;
    struct plan plan = plan_new(pool, runs, count, &entries);
    for (size_t run = 0; run < count; run++)
        entries[run].baseline = (uint32_t)baseline;
    entries[baseline].is_baseline = true;
    VEC_PUSH(pool, plan.groups, (struct run_group){0});
    plan.baseline = baseline;
    plan.title = runs[baseline].name;
    return plan;
}

struct plan plan_unpaired(struct pool *pool, const struct run *runs, size_t count)
{
    struct plan_entry *entries;
    struct plan plan = plan_new(pool, runs, count, &entries);
    for (size_t run = 0; run < count; run++)
        entries[run].is_baseline = true;
    VEC_PUSH(pool, plan.groups, (struct run_group){0});
    plan.baseline = default_baseline(pool, runs, count);
    plan.title = runs[plan.baseline].name;
    return plan;
}

/* Whether every run is from a campaign, and some build is in two. */
static bool are_campaigns(struct pool *pool, const struct run *runs, size_t count)
{
    struct map builds = {0};
    bool share_a_build = false;
    for (size_t i = 0; i < count; i++) {
        if (runs[i].is_alone || !runs[i].build)
            return false;
        share_a_build |=
            strcmp(runs[*map_insert(pool, &builds, key_string(runs[i].build), i)].campaign,
                   runs[i].campaign) != 0;
    }
    return share_a_build;
}

/* By its name, or by its input as that was typed. NULL if there is none, or a run has that name. */
static const char *named_campaign(struct pool *pool, const run_list *runs, const char *wanted)
{
    struct span text = without_slash(wanted);
    if (find_runs(pool, runs, wanted, BY_NAME).count || !are_campaigns(pool, runs->at, runs->count))
        return NULL;
    for (int pass = 0; pass < 2; pass++) {
        VEC_EACH (run, *runs) {
            struct span name = span_of(run->campaign), origin = without_slash(run->origin);
            bool is_stem =
                span_equal(span_head(name, text.length), text) && name.at[text.length] == '.';
            if (pass ? is_stem || span_equal(origin, text) : span_equal(name, text))
                return run->campaign;
        }
    }
    return NULL;
}

struct plan plan_against_campaign(struct pool *pool, const struct run *runs, size_t count,
                                  const char *campaign)
{
    struct plan_entry *entries;
    struct plan plan = plan_new(pool, runs, count, &entries);
    struct map groups = {0}, builds = {0};
    map_insert(pool, &groups, key_string(campaign), 0);
    VEC_PUSH(pool, plan.groups, (struct run_group){campaign, true});
    plan.title = campaign;
    plan.baseline = count;
    for (size_t run = 0; run < count; run++) {
        entries[run].group =
            *map_insert(pool, &groups, key_string(runs[run].campaign), plan.groups.count);
        if (entries[run].group == plan.groups.count)
            VEC_PUSH(pool, plan.groups, (struct run_group){runs[run].campaign, false});
        if (entries[run].group != 0)
            continue;
        entries[run].is_baseline = true;
        map_insert(pool, &builds, key_string(runs[run].build), run);
        if (has_better_claim(runs, run, plan.baseline, count))
            plan.baseline = run;
    }
    if (plan.baseline == count)
        pool_fail(pool, OVDIFF_ERROR_INPUT,
                  "%s: it has no run that did not fail, so nothing can be compared with it",
                  campaign);
    for (size_t run = 0; run < count; run++) {
        uint32_t namesake = map_get(&builds, key_string(runs[run].build));
        if (namesake != NO_INDEX)
            entries[run].baseline = namesake;
    }
    return plan;
}

/* The first, unless a saved result was compared with another. */
static const char *default_campaign(const run_list *runs)
{
    VEC_EACH (run, *runs)
        if (run->baseline_claim == CLAIM_SAVED)
            return run->campaign;
    return runs->at[0].campaign;
}

/* Those that --runs names, and the one at `kept`, which is moved to its new place. */
static run_list filter_runs(struct pool *pool, const run_list *runs, const string_list *lists,
                            size_t *kept)
{
    bool *wanted = POOL_ARRAY(pool, bool, runs->count);
    VEC_EACH (list, *lists)
        mark_wanted(pool, runs, *list, wanted);
    run_list chosen = {0};
    VEC_RESERVE(pool, chosen, runs->count);
    for (size_t i = 0, named = *kept; i < runs->count; i++) {
        *kept = i == named ? chosen.count : *kept;
        if (i == named || !lists->count || wanted[i])
            VEC_PUSH(pool, chosen, runs->at[i]);
    }
    return chosen;
}

struct plan plan_choose(struct pool *pool, const run_list *runs, const ovdiff_options *options)
{
    if (options->history && options->baseline)
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--baseline does not go with --history, which compares each point with the level "
                  "before it");
    const char *campaign = options->baseline ? named_campaign(pool, runs, options->baseline) : NULL;
    size_t named =
        options->baseline && !campaign ? named_baseline(pool, runs, options->baseline) : SIZE_MAX;
    run_list chosen = filter_runs(pool, runs, &options->runs, &named);
    if (named == SIZE_MAX && !options->history &&
        (campaign || are_campaigns(pool, chosen.at, chosen.count)))
        return plan_against_campaign(pool, chosen.at, chosen.count,
                                     campaign ? campaign : default_campaign(&chosen));
    return plan_against(pool, chosen.at, chosen.count,
                        named != SIZE_MAX ? named
                                          : default_baseline(pool, chosen.at, chosen.count));
}
