/*
 * Reads an experiment directory. Each of its runs has lprof_functions.csv and lprof_loops.csv in
 * shared/lprof*_run_N, and its totals in shared/run_N.
 */
#include "read/maqao/maqao.h"

static const char functions_file[] = "lprof_functions.csv";

struct experiment {
    struct reading *reading;
    const char *directory, *shared;
    string_list lprof_directories;
    bool reads_all_runs, has_repeats, has_names;
    struct loop_analysis analysis;
};

static bool is_header(struct span line)
{
    return line_separator(line) && line_has_title(line, "functionname sourcefunction") &&
           line_has_title(line, "timep inctimep sourceinfo cqacycles");
}

/* A lone CSV of loops is no profile, but is recognised so that its error can give advice. */
static bool recognises(struct span head)
{
    return head_has_line(head, is_header);
}

static bool next_row(struct sheet *sheet, const struct metric_columns *columns,
                     struct values *values)
{
    if (!sheet_next_row(sheet))
        return false;
    sheet_check_width(sheet);
    if (!metric_columns_read(columns, sheet, 0, values))
        input_fail(sheet->input, "the row has no figures");
    return true;
}

/* A loop refers to its function by module and id, or in MAQAO 2.12 by module and name. */
static struct key function_key(struct sheet *sheet, bool by_id)
{
    return (struct key){sheet_text(sheet, "module"),
                        sheet_text(sheet, by_id ? "functionid" : "functionname"), by_id};
}

/*
 * Reads lprof_functions.csv. Unless `rows` is NULL, it is filled with a map from each function_key
 * to the function's row.
 */
static void read_functions(struct reading *reading, struct input *input, struct profile *profile,
                           struct map *rows)
{
    struct sheet sheet = sheet_open(input, "functionname sourcefunction");
    if (sheet_has(&sheet, "loopid level") || !sheet_has(&sheet, "functionname"))
        input_fail(input, "this file lists loops alone; give the experiment directory or its "
                          "lprof_functions.csv, and the loops are read with it");
    struct metric_columns columns = metric_columns_find(sheet.header, 0, sheet.header.count);
    for (struct values values; next_row(&sheet, &columns, &values);) {
        if (rows) {
            map_insert(input->pool, rows, function_key(&sheet, true), profile->symbols.count);
            map_insert(input->pool, rows, function_key(&sheet, false), profile->symbols.count);
        }
        uint32_t symbol = function_with_ranges(
            reading, input, sheet_text(&sheet, "functionname"), sheet_text(&sheet, "module"),
            sheet_text(&sheet, "sourceinfo"), values.of[METRIC_COVERAGE]);
        profile_add_row(profile, symbol, &values);
    }
    if (!profile->symbols.count)
        input_fail(input, "the table has a header but no rows");
    maqao_finish_profile(profile, &sheet.style, "wall_time_in_experiment");
}

/*
 * Tells whether a loop takes a notable share of the time. A serial loop in a parallel program has
 * little coverage, so the time of the loop's slowest thread is tested too.
 */
static bool is_hot_loop(const struct profile *profile, const struct values *values)
{
    const double hot_pct = 0.25;
    return values->of[METRIC_COVERAGE] >= hot_pct ||
           (profile->traits[TRAIT_THREADS_SLEPT] &&
            percent(values->of[METRIC_MAX_TIME], profile->figures[FIGURE_PROFILED_TIME]) >=
                hot_pct);
}

static void read_loops(struct experiment *experiment, struct input *input, struct profile *profile,
                       const struct map *rows)
{
    struct sheet sheet = sheet_open(input, "functionname sourcefunction");
    if (!sheet_has(&sheet, "loopid") || !sheet_has(&sheet, "level"))
        input_fail(input, "the header has no loop_id or no level column");
    struct metric_columns columns = metric_columns_find(sheet.header, 0, sheet.header.count);
    struct values values;
    for (size_t count = 1; next_row(&sheet, &columns, &values); count++) {
        loops_check_count(input, count);
        struct span module = sheet_text(&sheet, "module");
        struct loop loop = loop_parse(input, sheet_text(&sheet, "loopid"));
        bool is_hot = is_hot_loop(profile, &values);
        uint32_t row = map_get(rows, function_key(&sheet, sheet_has(&sheet, "functionid")));
        if (row == NO_INDEX && is_hot)
            input_fail(input, "the loop's function, %.*s in %.*s, is not in the table of functions",
                       SPAN_BRIEF(sheet_text(&sheet, "functionname")), SPAN_BRIEF(module));
        if (!loop_is_innermost(&sheet) || row == NO_INDEX)
            continue;
        struct analysed_loop *analysed = loop_analysis_get(&experiment->analysis, module, loop);
        /* CQA files are slow to read, so only those of hot loops and of the first five are. */
        if (is_hot || count <= 5)
            loop_analysis_read_cqa(&experiment->analysis, module, analysed);
        loop = analysed->code;
        loop.lines = symbols_source(experiment->reading->symbols, sheet_text(&sheet, "sourceinfo"));
        loop_split_off(experiment->reading, input, profile, row, &loop, values);
    }
}

/*
 * Reads a table of functions and any table of loops beside it. `run` is the directory that may have
 * expert_loops.csv, MAQAO's analysis of those loops.
 */
static void read_tables(struct experiment *experiment, const char *run, struct input *functions,
                        struct profile *profile)
{
    struct input *loops = input_open_beside(functions, "lprof_loops.csv");
    struct map rows = {0};
    read_functions(experiment->reading, functions, profile, loops ? &rows : NULL);
    if (!loops)
        return;
    struct input *analysis = input_open_in(functions->pool, run, "expert_loops.csv");
    if (analysis)
        loop_analysis_read_csv(&experiment->analysis, analysis);
    read_loops(experiment, loops, profile, &rows);
}

static string_list list_lprof_directories(struct pool *pool, const char *shared)
{
    string_list found = {0}, names = path_is_directory(shared) ? path_list(pool, shared) : found;
    VEC_EACH (name, names)
        if (span_starts(span_of(*name), "lprof") &&
            path_find(pool, path_join(pool, shared, *name), functions_file))
            VEC_PUSH(pool, found, *name);
    return found;
}

static struct span name_of(struct pool *pool, const char *path)
{
    return span_base_name(span_of(path_resolve_dots(pool, path)));
}

static const char *shared_directory(struct pool *pool, const char *directory)
{
    const char *inner = path_join(pool, directory, "shared");
    bool is_shared = span_is(name_of(pool, directory), "shared") && !path_is_directory(inner);
    return is_shared ? path_resolve_dots(pool, directory) : inner;
}

static struct experiment open_experiment(struct reading *reading, const char *shared)
{
    struct pool *pool = reading->scratch;
    const char *directory = path_resolve_dots(pool, path_parent(pool, shared));
    const char *cqa = path_join(pool, directory, "static_data/cqa");
    if (!path_is_directory(cqa))
        cqa = path_join(pool, directory, "cqa");
    return (struct experiment){reading, directory, shared, list_lprof_directories(pool, shared),
                               .analysis = {.pool = pool_child(pool), .cqa_directory = cqa}};
}

/* QaaS puts each experiment in BUILD/oneview_results_STAMP, and default builds under defaults/. */
static const char *label_of(struct pool *pool, const char *directory)
{
    struct span stamp = name_of(pool, directory);
    if (!span_strip_prefix(&stamp, "oneview_results_") || !span_all(stamp, is_digit))
        return directory;
    const char *build = path_resolve_dots(pool, path_parent(pool, directory));
    bool is_default = span_is(name_of(pool, path_parent(pool, build)), "defaults");
    if (is_default && !span_ends(span_of(build), "_default"))
        return pool_printf(pool, "%s_default", build);
    return build;
}

/* `lprof_directory` is a name such as "lprof_npsu_run_3", and `functions` is the table in it. */
static void read_run(struct experiment *experiment, const char *lprof_directory,
                     struct input *functions)
{
    struct reading *reading = experiment->reading;
    struct pool *pool = functions->pool;
    struct profile *profile = experiment->has_repeats
                                  ? reading_add_repeat(reading, &VEC_LAST(reading->runs))
                                  : reading_add_run(reading, NO_SPAN);
    const char *run_name = strstr(lprof_directory, "run_");
    run_name = run_name ? run_name : "run_0";
    const char *run = path_join(pool, experiment->shared, run_name);
    bool is_alone = experiment->lprof_directories.count == 1;
    struct run_setup setup =
        summary_read(pool, run, is_alone ? experiment->directory : NULL, profile);
    experiment->has_repeats |= setup.is_repeat && experiment->reads_all_runs;
    experiment->has_names |= setup.name != NULL;
    const char *label = label_of(pool, experiment->directory);
    if (!is_alone && !experiment->has_repeats)
        label = path_join(pool, label, setup.name && !setup.is_repeat ? setup.name : run_name);
    VEC_LAST(reading->runs).label = text_keep(reading->kept, span_of(label));
    read_tables(experiment, run, functions, profile);
}

/* Reads one table of functions, and the files around it if it is still where MAQAO put it. */
static void read_file(struct reading *reading, struct input *input)
{
    struct pool *pool = reading->scratch;
    const char *directory = path_directory_of_file(pool, input->path);
    if (!directory || !span_starts(name_of(pool, input->path), functions_file)) {
        read_functions(reading, input, reading_add_run(reading, NO_SPAN), NULL);
        return;
    }
    struct span name = name_of(pool, directory);
    const char *shared = path_resolve_dots(pool, path_parent(pool, directory));
    struct experiment experiment = {.reading = reading, .analysis.pool = pool};
    if (span_starts(name, "lprof") && span_is(name_of(pool, shared), "shared")) {
        experiment = open_experiment(reading, shared);
        read_run(&experiment, name.at, input);
    } else {
        read_tables(&experiment, directory, input, reading_add_run(reading, NO_SPAN));
    }
}

bool experiment_exists(struct pool *pool, const char *directory)
{
    return path_find(pool, directory, functions_file) ||
           list_lprof_directories(pool, shared_directory(pool, directory)).count;
}

void experiment_read(struct reading *reading, const char *directory)
{
    struct pool *pool = reading->scratch;
    struct input *input = input_open_in(pool, directory, functions_file);
    if (input) {
        read_file(reading, input);
        return;
    }
    struct experiment experiment = open_experiment(reading, shared_directory(pool, directory));
    experiment.reads_all_runs = true;
    size_t first = reading->runs.count;
    VEC_EACH (name, experiment.lprof_directories) {
        const char *path =
            path_find(pool, path_join(pool, experiment.shared, *name), functions_file);
        input = input_open(pool, path);
        read_run(&experiment, *name, input);
        input_close(input);
    }
    pool_free(experiment.analysis.pool);
    const char *build = name_of(pool, label_of(pool, experiment.directory)).at;
    if (maqao_set_scaling_parameters(reading, first, build) && !experiment.has_names)
        for (size_t run = first; run < reading->runs.count; run++)
            reading->runs.at[run].naming = NAMED_BY_PARAMETERS;
}

const struct reader lprof_reader = {.name = "maqao-csv",
                                    .recognises = recognises,
                                    .read = read_file,
                                    .read_directory = maqao_read_directory};
