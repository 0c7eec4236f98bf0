/* Reads qaas_compilers.csv and qaas_multicore.csv, which time every build that QaaS ran. */
#include "base/limits.h"
#include "read/maqao/maqao.h"

struct build {
    struct span application, compiler, flags, affinity, time_text;
    size_t line;
    /* The name is a path such as "app/gcc_2", which loses "app/" if all builds share it. */
    const char *name;
    const char *cores; /* Four ranks with two threads each are spelt "4x2". */
    double ranks, threads, time;
    /* The mode is "MPI", "OpenMP", "4 ranks" if both are used, or NULL on one core. */
    const char *mode;
};

typedef VEC(struct build) build_list;

static bool is_header(struct span line)
{
    return span_find_char(line, '#') && line_has_title(line, "compiler") &&
           line_has_title(line, "option");
}

static bool recognises(struct span head)
{
    return head_has_line(head, is_header);
}

static struct build read_build(struct sheet *sheet)
{
    struct pool *pool = sheet->input->pool;
    sheet_check_width(sheet);
    struct build build = {.application = span_copy(pool, sheet_text(sheet, "appname")),
                          .compiler = span_copy(pool, sheet_text(sheet, "compiler")),
                          .flags = span_copy(pool, sheet_text(sheet, "flags")),
                          .affinity = span_copy(pool, sheet_text(sheet, "affinity")),
                          .time_text = span_copy(pool, sheet_text(sheet, "times")),
                          .line = sheet->input->line};
    double option = sheet_number(sheet, sheet_text(sheet, "option"), true);
    if (!is_known(option) || !build.compiler.length)
        input_fail(sheet->input, "the row lacks its compiler or option number");
    build.name = pool_printf(pool, "%s/%s_%s", build.application.at, build.compiler.at,
                             option > 0 ? pool_printf(pool, "%.0f", option) : "default");
    struct span ranks = sheet_text(sheet, "mpi"), threads = sheet_text(sheet, "omp");
    build.cores = pool_printf(pool, "%.*sx%.*s", SPAN_ARGS(ranks), SPAN_ARGS(threads));
    build.ranks = sheet_number(sheet, ranks, true);
    build.threads = build.ranks * sheet_number(sheet, threads, true);
    if (build.ranks > 1 && build.threads > build.ranks)
        build.mode = pool_printf(pool, "%.0f ranks", build.ranks);
    else if (build.threads > 1)
        build.mode = build.ranks > 1 ? "MPI" : "OpenMP";
    return build;
}

/* Times are parsed last, so that a later row's decimal mark can show what 1,250 means. */
static void parse_times(struct input *input, build_list *builds)
{
    struct number_style style = {0};
    struct decimal time;
    VEC_EACH (build, *builds)
        if (!style.mark && decimal_parse(build->time_text, &time) && !time.doubtful)
            style.mark = time.mark;
    VEC_EACH (build, *builds) {
        input->line = build->line;
        build->time = field_number(input, &style, build->time_text, false);
    }
}

static struct run *add_run(struct reading *reading, const struct build *build, const char *label)
{
    struct profile *profile = reading_add_run(reading, span_of(label));
    /* QaaS writes no time, or 0.0, for a build that failed. */
    profile->traits[TRAIT_FAILED] = or_zero(build->time) == 0;
    profile->traits[TRAIT_TRUNCATED] = true;
    profile->figures[FIGURE_WALL_TIME] = build->time > 0 ? build->time : ABSENT;
    profile->figures[FIGURE_PROCESSES] = build->ranks;
    profile->figures[FIGURE_THREADS] = build->threads;
    profile_set_fact(profile, FACT_COMPILER, build->compiler);
    profile_set_fact(profile, FACT_FLAGS, build->flags);
    VEC_LAST(reading->runs).is_timing = true;
    return &VEC_LAST(reading->runs);
}

/*
 * Adds the row `build` of qaas_multicore.csv as a run, which is a point on a scaling curve. The
 * mode and affinity that identify the curve come from the row `curve`. The two rows differ only
 * when a one-core run is copied onto a curve.
 */
static void add_point(struct reading *reading, const struct build *build, const struct build *curve)
{
    struct span affinity = title_is(curve->affinity, "ref") ? NO_SPAN : curve->affinity;
    struct text label = {.pool = reading->scratch};
    text_printf(&label, "%s_%s", build->name, build->cores);
    if (affinity.length)
        text_printf(&label, "_%s", affinity.at);
    if (curve != build)
        text_printf(&label, "_%s", curve->mode);
    struct run *run = add_run(reading, build, text_string(&label));
    reading_set_parameter(reading, run, "application", build->application);
    reading_set_parameter(reading, run, "build", span_base_name(span_of(build->name)));
    reading_set_parameter(reading, run, "mode", span_of(curve->mode));
    reading_set_parameter(reading, run, "affinity", affinity);
    reading_set_parameter(reading, run, "threads",
                          span_of(run_parameter(reading->scratch, run, "threads")));
}

/*
 * Adds the rows of qaas_multicore.csv as runs. QaaS times a build on one core only once, so with
 * --scale that row is copied as the first point of each of the build's scaling curves.
 */
static void add_points(struct reading *reading, const build_list *builds)
{
    struct pool *pool = reading->scratch;
    struct map on_one_core = {0}, on_more_cores = {0}, curves = {0};
    for (size_t i = 0; reading->options->scale && i < builds->count; i++)
        map_insert(pool, builds->at[i].mode ? &on_more_cores : &on_one_core,
                   key_string(builds->at[i].name), i);
    VEC_EACH (build, *builds) {
        uint32_t start = map_get(&on_one_core, key_string(build->name));
        if (start == build - builds->at &&
            map_get(&on_more_cores, key_string(build->name)) != NO_INDEX)
            continue;
        if (start != NO_INDEX && build->mode &&
            map_add(pool, &curves, (struct key){span_of(build->mode), build->affinity, start}))
            add_point(reading, &builds->at[start], build);
        add_point(reading, build, build);
    }
}

static void read_qaas(struct reading *reading, struct input *input)
{
    struct sheet sheet = sheet_open(input, "option");
    sheet.is_multiline = true;
    if (!sheet_has(&sheet, "times"))
        input_fail(input, "the header has no time(s) column");
    build_list builds = {0};
    /* One row past the limit is enough to have the file refused. */
    while (builds.count <= LIMIT_RUNS && sheet_next_row(&sheet))
        VEC_PUSH(input->pool, builds, read_build(&sheet));
    if (!builds.count)
        input_fail(input, "the table has a header but no rows");
    parse_times(input, &builds);
    if (sheet_has(&sheet, "affinity"))
        add_points(reading, &builds);
    else
        VEC_EACH (build, builds)
            add_run(reading, build, build->name);
}

const struct reader qaas_reader = {.name = "qaas",
                                   .recognises = recognises,
                                   .read = read_qaas,
                                   .read_directory = maqao_read_directory};
