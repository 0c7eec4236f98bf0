/* Reads the runs of an experiment directory. */

#include "base/text.h"
#include "io/paths.h"
#include "read/maqao/columns.h"
#include "read/maqao/lprof.h"
#include "read/maqao/maqao.h"
#include "read/maqao/summary.h"

static const char profile_file[] = "lprof_functions.csv";

struct experiment {
    struct reading *reading;
    const char *directory, *shared;
    string_list profiles; /* These name its lprof directories. */
    bool reads_all, has_repeats, has_names;
    struct loop_analysis analysis;
};

static string_list list_profiles(struct pool *pool, const char *shared)
{
    string_list profiles = {0};
    if (!path_is_directory(shared))
        return profiles;
    string_list names = path_list(pool, shared);
    VEC_EACH (name, names)
        if (span_starts(span_of(*name), "lprof") &&
            path_find(pool, path_join(pool, shared, *name), profile_file))
            VEC_PUSH(pool, profiles, *name);
    return profiles;
}

static const char *shared_directory(struct pool *pool, const char *directory)
{
    const char *named = path_named(pool, directory);
    return span_is(span_base_name(span_of(named)), "shared") &&
                   !path_is_directory(path_join(pool, named, "shared"))
               ? named
               : path_join(pool, directory, "shared");
}

static struct experiment open_experiment(struct reading *reading, const char *shared)
{
    struct pool *pool = reading->scratch;
    struct experiment experiment = {.reading = reading,
                                    .directory = path_named(pool, path_parent(pool, shared)),
                                    .shared = shared,
                                    .profiles = list_profiles(pool, shared),
                                    .analysis.pool = pool};
    static const char *const cqa_directories[] = {"cqa", "static_data/cqa"};
    for (size_t i = 0; i < COUNT_OF(cqa_directories); i++) {
        const char *path = path_join(pool, experiment.directory, cqa_directories[i]);
        if (path_is_directory(path))
            experiment.analysis.cqa_directory = path;
    }
    return experiment;
}

/* Returns the "run_3" of "lprof_npsu_run_3". */
static const char *run_directory(const char *profile_directory)
{
    const char *run = strstr(profile_directory, "run_");
    return run ? run : "run_0";
}

/* QaaS puts each experiment in BUILD/oneview_results_STAMP, and default builds under defaults/. */
static const char *label_of(struct pool *pool, const char *directory)
{
    struct span stamp = span_base_name(span_of(directory));
    if (!span_strip_prefix(&stamp, "oneview_results_") || !span_all(stamp, is_digit))
        return directory;
    const char *build = path_named(pool, path_parent(pool, directory));
    struct span kind = span_base_name(span_of(path_named(pool, path_parent(pool, build))));
    return span_is(kind, "defaults") && !span_ends(span_of(build), "_default")
               ? pool_printf(pool, "%s_default", build)
               : build;
}

static void read_tables(struct experiment *experiment, const char *run, struct input *functions,
                        struct profile *profile)
{
    struct pool *pool = functions->pool;
    const char *loops = path_find(pool, path_parent(pool, functions->path), "lprof_loops.csv");
    struct lprof lprof = {.reading = experiment->reading, .profile = profile, .has_loops = loops};
    lprof_read_functions(&lprof, functions);
    if (!loops)
        return;
    const char *analysis = path_find(pool, run, "expert_loops.csv");
    if (analysis)
        loop_analysis_read_csv(&experiment->analysis, input_open(pool, analysis));
    lprof_read_loops(&lprof, input_open(pool, loops), &experiment->analysis);
}

/* `name` is that of the lprof directory which holds `functions`. */
static void read_run(struct experiment *experiment, const char *name, struct input *functions)
{
    struct reading *reading = experiment->reading;
    struct pool *pool = functions->pool;
    struct profile *profile = experiment->has_repeats
                                  ? reading_add_repeat(reading, &VEC_LAST(reading->runs))
                                  : reading_add_run(reading, NO_SPAN);
    const char *run = path_join(pool, experiment->shared, run_directory(name));
    bool is_alone = experiment->profiles.count == 1;
    struct run_setup setup =
        totals_read(pool, run, is_alone ? experiment->directory : NULL, profile);
    experiment->has_repeats |= setup.is_repeat && experiment->reads_all;
    experiment->has_names |= setup.name != NULL;
    const char *label = label_of(pool, experiment->directory);
    if (!is_alone && !experiment->has_repeats)
        label = path_join(pool, label,
                          setup.name && !setup.is_repeat ? setup.name : run_directory(name));
    VEC_LAST(reading->runs).label = text_keep(reading->kept, span_of(label));
    read_tables(experiment, run, functions, profile);
}

/* Reads one profile file, and what lies around it if it is still where MAQAO put it. */
static void read_one(struct reading *reading, struct input *input)
{
    struct pool *pool = reading->scratch;
    const char *directory = path_directory_of_file(pool, input->path);
    struct span name = directory ? span_base_name(span_of(path_named(pool, directory))) : NO_SPAN;
    const char *shared = directory ? path_named(pool, path_parent(pool, directory)) : "";
    struct experiment experiment = {.reading = reading, .analysis.pool = pool};
    if (!directory || !span_starts(span_base_name(span_of(input->path)), profile_file)) {
        lprof_read_functions(
            &(struct lprof){.reading = reading, .profile = reading_add_run(reading, NO_SPAN)},
            input);
    } else if (span_starts(name, "lprof") && span_is(span_base_name(span_of(shared)), "shared")) {
        experiment = open_experiment(reading, shared);
        read_run(&experiment, name.at, input);
    } else {
        read_tables(&experiment, directory, input, reading_add_run(reading, NO_SPAN));
    }
}

bool experiment_exists(struct pool *pool, const char *directory)
{
    return path_find(pool, directory, profile_file) ||
           list_profiles(pool, shared_directory(pool, directory)).count;
}

void experiment_read(struct reading *reading, const char *directory)
{
    struct pool *pool = reading->scratch;
    const char *single = path_find(pool, directory, profile_file);
    if (single) {
        read_one(reading, input_open(pool, single));
        return;
    }
    struct experiment experiment = open_experiment(reading, shared_directory(pool, directory));
    experiment.reads_all = true;
    size_t first = reading->runs.count;
    VEC_EACH (name, experiment.profiles) {
        const char *path = path_find(pool, path_join(pool, experiment.shared, *name), profile_file);
        struct input *input = input_open(pool, path);
        read_run(&experiment, *name, input);
        input_close(input);
    }
    const char *build = span_base_name(span_of(label_of(pool, experiment.directory))).at;
    if (maqao_mark_study(reading, first, build) && !experiment.has_names)
        for (size_t run = first; run < reading->runs.count; run++)
            reading->runs.at[run].naming = NAMED_BY_PARAMETERS;
}

const struct reader lprof_reader = {.name = "maqao-csv",
                                    .recognises = lprof_recognises,
                                    .read = read_one,
                                    .read_directory = maqao_read_directory};
