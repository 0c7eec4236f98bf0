#include "assemble/timings.h"

/* In a map of runs, this stands for a key that several have. */
#define SEVERAL (NO_INDEX - 1)

/* The timings, by each kind of name that a profiled run can share with one. */
struct timing_index {
    struct map by_label, by_given, by_file;
};

struct profile *timing_add(struct reading *reading, struct run *run, struct span command,
                           double seconds)
{
    struct profile *profile =
        run ? reading_add_repeat(reading, run) : reading_add_run(reading, command);
    if (!run)
        VEC_LAST(reading->runs).is_timing = VEC_LAST(reading->runs).name_is_final = true;
    profile->figures[FIGURE_WALL_TIME] = round_places(seconds, 12);
    profile->traits[TRAIT_CUT] = true;
    return profile;
}

static struct span last_component(const char *path)
{
    struct span text = span_of(path);
    span_strip_suffix(&text, "/");
    return span_base_name(text);
}

/* "gcc" for runs/gcc.data.gz */
static struct span stem(const char *path)
{
    struct span name = last_component(path);
    span_strip_suffix(&name, ".gz");
    const char *dot = span_find_last(name, '.');
    return dot ? span_between(name.at, dot) : name;
}

static void enter(struct pool *pool, struct map *map, struct key key, size_t run)
{
    uint32_t *owner = map_insert(pool, map, key, run);
    *owner = *owner == run ? *owner : SEVERAL;
}

static struct timing_index index_timings(struct pool *pool, const run_list *runs)
{
    struct timing_index index = {0};
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->at[i];
        if (!run->is_timing)
            continue;
        enter(pool, &index.by_label, key_texts(last_component(run->label), span_of(run->given)), i);
        if (run->given)
            enter(pool, &index.by_given, key_string(run->given), i);
        else
            enter(pool, &index.by_file, key_text(stem(run->origin)), i);
    }
    return index;
}

/* The timing of a profiled run: its index, NO_INDEX or SEVERAL. */
static uint32_t find_timing(const struct timing_index *index, const struct run *run)
{
    uint32_t found =
        map_get(&index->by_label, key_texts(last_component(run->label), span_of(run->given)));
    /* Only a run that is all of its input is also known by that input's NAME= or file. */
    if (found != NO_INDEX || strcmp(run->label, run->given ? run->given : run->origin) != 0)
        return found;
    struct span name = run->given ? span_of(run->given) : stem(run->origin);
    if (run->given)
        found = map_get(&index->by_given, key_text(name));
    if (found == NO_INDEX)
        found = map_get(&index->by_label, key_text(name));
    return found == NO_INDEX ? map_get(&index->by_file, key_text(name)) : found;
}

/* For each run, the timing that describes it, or NULL. */
static const struct run **match(struct pool *pool, const run_list *runs,
                                const struct timing_index *index)
{
    const struct run **timing_of = POOL_ARRAY(pool, const struct run *, runs->count);
    struct map taken = {0};
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->at[i];
        uint32_t found = run->is_timing ? NO_INDEX : find_timing(index, run);
        if (found == NO_INDEX)
            continue;
        if (found == SEVERAL || !map_add(pool, &taken, key_number(found)))
            pool_fail(pool, OVDIFF_ERROR_INPUT,
                      "%s: it is unclear which timing describes the run %s; give each profile and "
                      "its timing a NAME=",
                      run->origin, run->label);
        timing_of[i] = &runs->at[found];
    }
    return timing_of;
}

static bool is_timed(const struct run *run)
{
    return is_known(run_figure(run, FIGURE_WALL_TIME));
}

/*
 * Wall times with and without a profiler attached do not mix, so runs give up their own only if all
 * of them do, and then not for fewer.
 */
static bool timings_rank(const run_list *runs, const struct run **timing_of)
{
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->at[i];
        if (!run->is_timing && is_timed(run) &&
            (!timing_of[i] || timing_of[i]->repeats.count < run->repeats.count))
            return false;
    }
    return true;
}

static int by_wall_time(const void *a, const void *b)
{
    return ORDER((*(struct profile *const *)a)->figures[FIGURE_WALL_TIME],
                 (*(struct profile *const *)b)->figures[FIGURE_WALL_TIME]);
}

/*
 * Times beyond the number of profiles become repeats that have a wall time and no functions. The
 * profiles get the middle times, so that their functions explain the median.
 */
static void take_wall_times(struct run *run, const struct run *timing)
{
    const struct run profiled = *run;
    struct pool *pool = profiled.repeats.at[0]->pool;
    size_t count = timing->repeats.count, first = 0;
    if (count > profiled.repeats.count) {
        VEC_SORT(timing->repeats, by_wall_time);
        first = (count - profiled.repeats.count) / 2;
    }
    /* The list may belong to another pool, so it cannot grow in place. */
    memset(&run->repeats, 0, sizeof run->repeats);
    VEC_EACH (profile, profiled.repeats)
        VEC_PUSH(pool, run->repeats, *profile);
    for (size_t i = 0; i < count; i++) {
        struct profile *time = timing->repeats.at[(first + i) % count];
        if (i == run->repeats.count) {
            time->traits[TRAIT_CUT] = profiled.repeats.at[0]->traits[TRAIT_CUT];
            profile_set_fact(time, FACT_INPUT, span_of(timing->origin));
            VEC_PUSH(pool, run->repeats, time);
        }
        double *figures = run->repeats.at[i]->figures;
        figures[FIGURE_WALL_TIME] = time->figures[FIGURE_WALL_TIME];
        figures[FIGURE_WALL_ROUNDING] = time->figures[FIGURE_WALL_ROUNDING];
    }
}

static void describe(struct run *run, const struct run *timing)
{
    VEC_EACH (profile, run->repeats) {
        (*profile)->traits[TRAIT_FAILED] |= run_failed(timing);
        if (!(*profile)->facts[FACT_FLAGS]) {
            profile_set_fact(*profile, FACT_COMPILER, span_of(run_fact(timing, FACT_COMPILER)));
            profile_set_fact(*profile, FACT_FLAGS, span_of(run_fact(timing, FACT_FLAGS)));
        }
    }
}

/* The fastest build may be one that was not profiled, and must not go unmentioned. */
static void remark_on_fastest(const run_list *runs, const struct run **timing_of, size_t at)
{
    const struct run *fastest = timing_of[at];
    double least = run_figure(fastest, FIGURE_WALL_TIME);
    VEC_EACH (run, *runs) {
        if (!run->is_timing || strcmp(run->origin, fastest->origin) != 0 || run_failed(run) ||
            run_figure(run, FIGURE_WALL_TIME) >= least)
            continue;
        fastest = run;
        least = run_figure(run, FIGURE_WALL_TIME);
    }
    for (size_t i = 0; i < runs->count; i++)
        if (timing_of[i] == fastest)
            return;
    struct profile *profile = runs->at[at].repeats.at[0];
    struct span name = fastest->name_is_final && !fastest->given ? span_of(fastest->label)
                                                                 : last_component(fastest->label);
    profile_add_remark(
        profile, pool_printf(profile->pool,
                             "%.*s's fastest build, %.*s (%.4g s), has no profile here; give "
                             "that file alone to rank all of its builds.",
                             SPAN_ARGS(last_component(fastest->origin)), SPAN_ARGS(name), least));
}

/* A timing that stands alone is called as a profile would be, unless its command says more. */
static void name_timings(struct pool *pool, run_list *runs, const struct timing_index *index)
{
    struct map by_command = {0}, by_origin = {0};
    for (size_t i = 0; i < runs->count; i++) {
        enter(pool, &by_command, key_string(runs->at[i].label), i);
        enter(pool, &by_origin, key_string(runs->at[i].origin), i);
    }
    VEC_EACH (run, *runs) {
        if (!run->is_timing)
            continue;
        if (run->given && map_get(&index->by_given, key_string(run->given)) != SEVERAL) {
            run->label = run->given;
        } else if (!run->given && map_get(&by_command, key_string(run->label)) == SEVERAL &&
                   map_get(&by_origin, key_string(run->origin)) != SEVERAL) {
            run->label = run->origin;
            run->name_is_final = false;
        }
    }
}

void timings_join(struct pool *scratch, run_list *runs)
{
    struct timing_index index = index_timings(scratch, runs);
    const struct run **timing_of = match(scratch, runs, &index);
    bool takes_wall_times = timings_rank(runs, timing_of);
    struct map used_files = {0};
    for (size_t i = 0; i < runs->count; i++) {
        if (!timing_of[i])
            continue;
        if (!takes_wall_times && !used_files.count)
            profile_add_remark(runs->at[i].repeats.at[0],
                               "The wall times are the profiler's, since the timings do not cover "
                               "every run and repeat.");
        if (map_add(scratch, &used_files, key_string(timing_of[i]->origin)))
            remark_on_fastest(runs, timing_of, i);
        describe(&runs->at[i], timing_of[i]);
        if (takes_wall_times)
            take_wall_times(&runs->at[i], timing_of[i]);
    }
    size_t kept = 0;
    VEC_EACH (run, *runs)
        if (!run->is_timing || map_get(&used_files, key_string(run->origin)) == NO_INDEX)
            runs->at[kept++] = *run;
    runs->count = kept;
    name_timings(scratch, runs, &index);
}
