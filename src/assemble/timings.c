/* Joins the wall times from hyperfine, perf stat or QaaS to the profiles of the same builds. */
#include "assemble/read.h"
#include "base/secrets.h"

/* The index of timings has this value for a name that several of them share. */
#define SEVERAL (NO_INDEX - 1)

/* The index finds a timing by its label, and also by its input's NAME= or else by its file. */
enum name_kind {
    BY_LABEL,
    BY_GIVEN_NAME,
    BY_FILE
};

/* A pairing holds what timings_join finds out about one run. */
struct pairing {
    /* For a profiled run, `timing` is the run with the wall times of the same build, or NULL. */
    const struct run *timing;
    /* For a timing, `is_joined` tells whether a profiled run was paired with it. */
    bool is_joined;
    bool is_left_out;
    /*
     * One remark names all the timings of an input that are left out, and another may name the
     * input's fastest. Both are collected in the pairing of the first profiled run that has a
     * timing from that input.
     */
    string_list left_out;
    const struct run *fastest_timing;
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
    return (struct key){last_component(run->label), span_of(given_name(run)), BY_LABEL};
}

static struct key input_key(const struct run *run)
{
    return given_name(run) ? key_numbered(span_of(given_name(run)), BY_GIVEN_NAME)
                           : key_numbered(stem(run->origin), BY_FILE);
}

static struct map index_timings(struct pool *pool, const run_list *runs)
{
    struct map index = {0};
    for (size_t i = 0; i < runs->count; i++) {
        const struct key keys[] = {label_key(&runs->at[i]), input_key(&runs->at[i])};
        for (size_t k = 0; runs->at[i].is_timing && k < COUNT_OF(keys); k++) {
            uint32_t *timing = map_insert(pool, &index, keys[k], i);
            *timing = *timing == i ? *timing : SEVERAL;
        }
    }
    return index;
}

/* Returns the index of a profiled run's timing, or NO_INDEX, or SEVERAL. */
static uint32_t find_timing(const struct map *index, const struct run *run)
{
    const char *given = given_name(run);
    uint32_t found = map_get(index, label_key(run));
    /*
     * A profiled run is also looked up by its input's NAME= or file name, but only if it has no
     * label of its own, such as a run's name in a MAQAO report.
     */
    if (strcmp(run->label, given ? given : run->origin) != 0)
        return found;
    struct key input = input_key(run);
    if (found == NO_INDEX && given)
        found = map_get(index, input);
    if (found == NO_INDEX)
        found = map_get(index, key_numbered(input.text, BY_LABEL));
    return found == NO_INDEX ? map_get(index, key_numbered(input.text, BY_FILE)) : found;
}

/*
 * Wall times with and without a profiler attached do not mix, so timings are used only if they can
 * replace every wall time of every profiled run.
 */
static bool has_enough_times(const struct run *run, const struct run *timing)
{
    return run_failed(run) || (timing && (timing->repeats.count >= run->repeats.count ||
                                          !is_known(run_figure(run, FIGURE_WALL_TIME))));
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
    /* The list of repeats may belong to another pool, so it cannot grow in place. */
    memset(&run->repeats, 0, sizeof run->repeats);
    VEC_APPEND(pool, run->repeats, profiled.repeats);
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

static void copy_build_facts(struct run *run, const struct run *timing)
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

static bool is_faster(const struct run *run, const struct run *other)
{
    return !other || run_failed(other) ||
           (!run_failed(run) &&
            run_figure(run, FIGURE_WALL_TIME) < run_figure(other, FIGURE_WALL_TIME));
}

/*
 * Marks the timings that are dropped from the comparison, and names them in remarks. `untimed` is
 * a profiled run whose wall times no timing can replace, or NULL.
 */
static void leave_out(struct pool *pool, const run_list *runs, struct pairing *pairings,
                      const struct run *untimed)
{
    struct map first_joined = {0};
    for (size_t i = 0; i < runs->count; i++)
        if (pairings[i].timing)
            map_insert(pool, &first_joined, key_string(pairings[i].timing->origin), i);
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->at[i];
        uint32_t first = map_get(&first_joined, key_string(run->origin));
        if (!run->is_timing || first == NO_INDEX)
            continue;
        /* QaaS times every flag set, but profiles only the best few, which the report is about. */
        bool is_from_qaas = run_fact(run, FACT_COMPILER);
        pairings[i].is_left_out = untimed || (is_from_qaas && !pairings[i].is_joined);
        if (pairings[i].is_left_out)
            VEC_PUSH(pool, pairings[first].left_out, short_label(pool, run));
        if (is_faster(run, pairings[first].fastest_timing))
            pairings[first].fastest_timing = run;
    }
    for (size_t i = 0; i < runs->count; i++) {
        if (!pairings[i].left_out.count)
            continue;
        struct profile *profile = runs->at[i].repeats.at[0];
        const struct run *fastest = pairings[i].fastest_timing;
        ADD_REMARK(profile, untimed ? "timings_left_out" : "builds_left_out",
                   text_value(LEFT_OUT_KEY, text_list(pool, &pairings[i].left_out, 4)),
                   text_value("untimed", untimed ? short_label(pool, untimed) : NULL));
        if (!untimed && !pairings[fastest - runs->at].is_joined)
            ADD_REMARK(profile, "fastest_left_out", text_value("build", short_label(pool, fastest)),
                       number_value("wall_time_s", run_figure(fastest, FIGURE_WALL_TIME)));
    }
}

void timings_join(struct pool *scratch, run_list *runs)
{
    struct pairing *pairings = POOL_ARRAY(scratch, struct pairing, runs->count);
    struct map index = index_timings(scratch, runs);
    const struct run *untimed = NULL;
    for (size_t i = 0; i < runs->count; i++) {
        const struct run *run = &runs->at[i];
        uint32_t found = run->is_timing ? NO_INDEX : find_timing(&index, run);
        if (found != NO_INDEX) {
            if (found == SEVERAL || pairings[found].is_joined)
                pool_fail(scratch, OVDIFF_ERROR_INPUT,
                          "%s: it is unclear which timing describes the run %s; give each profile "
                          "and its timing a NAME=",
                          run->origin, secrets_mask(scratch, span_of(run->label)));
            pairings[i].timing = &runs->at[found];
            pairings[found].is_joined = true;
        }
        if (!untimed && !run->is_timing && !has_enough_times(run, pairings[i].timing))
            untimed = run;
    }
    for (size_t i = 0; i < runs->count; i++) {
        if (pairings[i].timing)
            copy_build_facts(&runs->at[i], pairings[i].timing);
        if (pairings[i].timing && !untimed)
            take_wall_times(&runs->at[i], pairings[i].timing);
    }
    leave_out(scratch, runs, pairings, untimed);
    size_t kept = 0;
    for (size_t i = 0; i < runs->count; i++)
        if (!pairings[i].is_joined && !pairings[i].is_left_out)
            runs->at[kept++] = runs->at[i];
    runs->count = kept;
}

void timings_relabel(struct pool *scratch, run_list *runs)
{
    struct map index = index_timings(scratch, runs), commands = {0};
    bool share_a_command = false;
    VEC_EACH (run, *runs)
        share_a_command |= !map_add(scratch, &commands, key_string(run->label));
    VEC_EACH (run, *runs) {
        const char *given = given_name(run);
        if (run->is_timing && given && map_get(&index, input_key(run)) != SEVERAL) {
            run->label = given;
        } else if (run->is_timing && !given && run->is_alone && share_a_command) {
            run->label = run->origin;
            run->naming = NAMED_BY_PATH;
        }
    }
}
