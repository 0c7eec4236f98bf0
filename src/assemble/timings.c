#include "assemble/timings.h"

#include "base/secrets.h"
#include "base/text.h"

/* In a map of runs, this stands for a key that several have. */
#define SEVERAL (NO_INDEX - 1)

/* This finds the timings by each kind of name that a profiled run can share with one. */
struct timing_index {
    struct map by_label, by_given, by_file;
};

static struct span last_component(const char *path)
{
    struct span text = span_of(path);
    span_strip_suffix(&text, "/");
    return span_base_name(text);
}

/* Returns "gcc" for runs/gcc.data.gz. */
static struct span stem(const char *path)
{
    struct span name = last_component(path);
    span_strip_suffix(&name, ".gz");
    const char *dot = span_find_last(name, '.');
    return dot ? span_between(name.at, dot) : name;
}

/* Returns the NAME= of the run's input, or NULL. */
static const char *given_name(const struct run *run)
{
    return run->naming == NAMED_BY_USER ? run->campaign : NULL;
}

static struct key label_key(const struct run *run)
{
    return key_texts(last_component(run->label), span_of(given_name(run)));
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
        enter(pool, &index.by_label, label_key(run), i);
        if (given_name(run))
            enter(pool, &index.by_given, key_string(given_name(run)), i);
        else
            enter(pool, &index.by_file, key_text(stem(run->origin)), i);
    }
    return index;
}

/* Returns the index of a profiled run's timing, or NO_INDEX, or SEVERAL. */
static uint32_t find_timing(const struct timing_index *index, const struct run *run)
{
    const char *given = given_name(run);
    uint32_t found = map_get(&index->by_label, label_key(run));
    /* Only a run that is all of its input is also known by that input's NAME= or file. */
    if (found != NO_INDEX || strcmp(run->label, given ? given : run->origin) != 0)
        return found;
    struct span name = given ? span_of(given) : stem(run->origin);
    if (given)
        found = map_get(&index->by_given, key_text(name));
    if (found == NO_INDEX)
        found = map_get(&index->by_label, key_text(name));
    return found == NO_INDEX ? map_get(&index->by_file, key_text(name)) : found;
}

struct join {
    struct pool *pool;
    run_list *runs;
    const struct run **timing_of; /* Each run has the timing that describes it, or NULL. */
    bool *is_joined;              /* This is set for each timing that describes a run. */
    /* This maps the path of a joined timing's input to the first run that it describes. */
    struct map joined_files;
};

static void match(struct join *join)
{
    const run_list *runs = join->runs;
    struct timing_index index = index_timings(join->pool, runs);
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->at[i];
        uint32_t found = run->is_timing ? NO_INDEX : find_timing(&index, run);
        if (found == NO_INDEX)
            continue;
        if (found == SEVERAL || join->is_joined[found])
            pool_fail(join->pool, OVDIFF_ERROR_INPUT,
                      "%s: it is unclear which timing describes the run %s; give each profile and "
                      "its timing a NAME=",
                      run->origin, secrets_mask(join->pool, span_of(run->label)));
        join->timing_of[i] = &runs->at[found];
        join->is_joined[found] = true;
        map_insert(join->pool, &join->joined_files, key_string(runs->at[found].origin), i);
    }
}

/*
 * Wall times with and without a profiler attached do not mix, so timings rank only if they cover
 * every profiled run, and every wall time that it has. Returns a run that they miss, or NULL.
 */
static const struct run *find_uncovered(const struct join *join)
{
    for (size_t i = 0; i < join->runs->count; i++) {
        const struct run *run = &join->runs->at[i], *timing = join->timing_of[i];
        if (run->is_timing || run_failed(run))
            continue;
        if (!timing || (is_known(run_figure(run, FIGURE_WALL_TIME)) &&
                        timing->repeats.count < run->repeats.count))
            return run;
    }
    return NULL;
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
            time->traits[TRAIT_TRUNCATED] = profiled.repeats.at[0]->traits[TRAIT_TRUNCATED];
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
    if (!run->parameters.count)
        run->parameters = timing->parameters;
    VEC_EACH (profile, run->repeats) {
        (*profile)->traits[TRAIT_FAILED] |= run_failed(timing);
        if (!(*profile)->facts[FACT_FLAGS]) {
            profile_set_fact(*profile, FACT_COMPILER, span_of(run_fact(timing, FACT_COMPILER)));
            profile_set_fact(*profile, FACT_FLAGS, span_of(run_fact(timing, FACT_FLAGS)));
        }
    }
}

static const char *short_label(struct pool *pool, const struct run *run)
{
    return secrets_mask(pool, run->naming == NAMED_BY_LABEL ? span_of(run->label)
                                                            : last_component(run->label));
}

/* QaaS times every flag set but profiles only the best few, and the report is about those. */
static bool is_qaas_build(const struct run *timing)
{
    return run_fact(timing, FACT_COMPILER);
}

/* The timings of one input that are in no run. */
struct left_out {
    string_list names;
    const struct run *fastest; /* This is the fastest of all of the input's timings. */
};

static void remark(const struct join *join, struct run *run, const struct left_out *left_out,
                   const struct run *uncovered)
{
    struct pool *pool = join->pool;
    struct profile *profile = run->repeats.at[0];
    const struct run *fastest = left_out->fastest;
    struct finding_value names = text_value(LEFT_OUT_KEY, text_list(pool, &left_out->names, 4));

    if (uncovered) {
        ADD_REMARK(profile, "timings_left_out", names,
                   text_value("untimed", short_label(pool, uncovered)));
        return;
    }
    ADD_REMARK(profile, "builds_left_out", names);
    if (!join->is_joined[fastest - join->runs->at])
        ADD_REMARK(profile, "fastest_left_out", text_value("build", short_label(pool, fastest)),
                   number_value("wall_time_s", run_figure(fastest, FIGURE_WALL_TIME)));
}

static bool is_faster(const struct run *run, const struct run *other)
{
    return !other || run_failed(other) ||
           (!run_failed(run) &&
            run_figure(run, FIGURE_WALL_TIME) < run_figure(other, FIGURE_WALL_TIME));
}

/* Takes the timings off the list that have joined a run or are left out, and names the latter. */
static void remove_timings(const struct join *join, const struct run *uncovered)
{
    run_list *runs = join->runs;
    struct left_out *left_out = POOL_ARRAY(join->pool, struct left_out, runs->count);
    bool *is_removed = POOL_ARRAY(join->pool, bool, runs->count);
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->at[i];
        uint32_t first = map_get(&join->joined_files, key_string(run->origin));
        if (!run->is_timing || first == NO_INDEX)
            continue;
        bool is_left_out = uncovered || (!join->is_joined[i] && is_qaas_build(run));
        is_removed[i] = is_left_out || join->is_joined[i];
        if (is_left_out)
            VEC_PUSH(join->pool, left_out[first].names, short_label(join->pool, run));
        if (is_faster(run, left_out[first].fastest))
            left_out[first].fastest = run;
    }
    for (size_t i = 0; i < runs->count; i++)
        if (left_out[i].names.count)
            remark(join, &runs->at[i], &left_out[i], uncovered);
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++)
        if (!is_removed[i])
            runs->at[kept++] = runs->at[i];
    runs->count = kept;
}

void timings_join(struct pool *scratch, run_list *runs)
{
    struct join join = {.pool = scratch,
                        .runs = runs,
                        .timing_of = POOL_ARRAY(scratch, const struct run *, runs->count),
                        .is_joined = POOL_ARRAY(scratch, bool, runs->count)};
    match(&join);
    const struct run *uncovered = find_uncovered(&join);
    for (size_t i = 0; i < runs->count; i++) {
        if (join.timing_of[i])
            describe(&runs->at[i], join.timing_of[i]);
        if (join.timing_of[i] && !uncovered)
            take_wall_times(&runs->at[i], join.timing_of[i]);
    }
    remove_timings(&join, uncovered);
}

void timings_name_lone(struct pool *scratch, run_list *runs)
{
    struct timing_index index = index_timings(scratch, runs);
    struct map commands = {0};
    bool share_a_command = false;
    VEC_EACH (run, *runs)
        share_a_command |= !map_add(scratch, &commands, key_string(run->label));
    VEC_EACH (run, *runs) {
        const char *given = given_name(run);
        if (run->is_timing && given && map_get(&index.by_given, key_string(given)) != SEVERAL) {
            run->label = given;
        } else if (run->is_timing && !given && run->is_alone && share_a_command) {
            run->label = run->origin;
            run->naming = NAMED_BY_PATH;
        }
    }
}
