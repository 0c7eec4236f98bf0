/* Reads qaas_compilers.csv and qaas_multicore.csv, which time every build that QaaS ran. */
#include "base/limits.h"
#include "base/text.h"
#include "io/sheet.h"
#include "read/maqao/maqao.h"

enum column_name {
    APPLICATION,
    COMPILER,
    OPTION,
    TIME,
    FLAGS,
    RANKS,
    THREADS,
    AFFINITY,
    COLUMN_COUNT
};

static const char *const titles[COLUMN_COUNT] = {
    [APPLICATION] = "appname", [COMPILER] = "compiler", [OPTION] = "option",
    [TIME] = "times",          [FLAGS] = "flags",       [RANKS] = "mpi",
    [THREADS] = "omp",         [AFFINITY] = "affinity",
};

static bool recognises(struct span head)
{
    return sheet_separator_after(head, "compiler") && sheet_separator_after(head, "option #");
}

struct build {
    struct span cells[COLUMN_COUNT];
    size_t line;
    const char *name; /* It reads "app/gcc_2", so the application shows only among several. */
    double ranks, threads, time;
    const char *mode; /* This is how a multicore run uses its cores. It is NULL for one core. */
};

typedef VEC(struct build) build_list;

static void parse_build(const struct input *input, struct number_style *style, struct build *build)
{
    const struct span *cells = build->cells;
    double option = cell_number(input, style, cells[OPTION], true);
    if (!is_known(option) || !cells[COMPILER].length)
        input_fail(input, "the row lacks its compiler or option number");
    build->name = pool_printf(input->pool, "%.*s/%.*s_%s", SPAN_ARGS(cells[APPLICATION]),
                              SPAN_ARGS(cells[COMPILER]),
                              option > 0 ? pool_printf(input->pool, "%.0f", option) : "default");
    build->ranks = cell_number(input, style, cells[RANKS], true);
    build->threads = build->ranks * cell_number(input, style, cells[THREADS], true);
    build->time = cell_number(input, style, cells[TIME], false);
    if (build->ranks > 1 && build->threads > build->ranks)
        build->mode = pool_printf(input->pool, "%.0f ranks", build->ranks);
    else if (build->threads > 1)
        build->mode = build->ranks > 1 ? "MPI" : "OpenMP";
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
    profile_set_fact(profile, FACT_COMPILER, build->cells[COMPILER]);
    profile_set_fact(profile, FACT_FLAGS, build->cells[FLAGS]);
    VEC_LAST(reading->runs).is_timing = true;
    return &VEC_LAST(reading->runs);
}

/* Adds a multicore run as a point of the curve that `curve` is on, which is most often itself. */
static void add_point(struct reading *reading, const struct build *build, const struct build *curve)
{
    struct pool *pool = reading->scratch;
    struct span affinity =
        title_is(curve->cells[AFFINITY], "ref") ? NO_SPAN : curve->cells[AFFINITY];
    struct text label = {.pool = pool};
    text_printf(&label, "%s_%.*sx%.*s", build->name, SPAN_ARGS(build->cells[RANKS]),
                SPAN_ARGS(build->cells[THREADS]));
    if (affinity.length)
        text_printf(&label, "_%.*s", SPAN_ARGS(affinity));
    if (curve != build)
        text_printf(&label, "_%s", curve->mode);
    struct run *run = add_run(reading, build, text_string(&label));
    const char *names[] = {"application", "build", "mode", "affinity", "threads"};
    const struct span values[] = {build->cells[APPLICATION], span_base_name(span_of(build->name)),
                                  span_of(curve->mode), affinity,
                                  span_of(run_parameter(pool, run, "threads"))};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (values[i].length)
            parameters_set(reading->kept, &run->parameters, span_of(names[i]), values[i]);
}

/* QaaS runs a build on one core only once, but under --scale each of its curves starts there. */
static void add_points(struct reading *reading, const build_list *builds)
{
    struct pool *pool = reading->scratch;
    struct map on_one_core = {0}, with_curves = {0}, curves = {0};
    for (size_t i = 0; reading->options->scale && i < builds->count; i++) {
        const struct build *build = &builds->at[i];
        if (build->mode)
            map_add(pool, &with_curves, key_string(build->name));
        else
            map_insert(pool, &on_one_core, key_string(build->name), i);
    }
    VEC_EACH (build, *builds) {
        uint32_t start = map_get(&on_one_core, key_string(build->name));
        if (start == build - builds->at &&
            map_get(&with_curves, key_string(build->name)) != NO_INDEX)
            continue;
        if (start != NO_INDEX && build->mode &&
            map_add(pool, &curves,
                    (struct key){span_of(build->mode), build->cells[AFFINITY], start}))
            add_point(reading, &builds->at[start], build);
        add_point(reading, build, build);
    }
}

static build_list read_builds(struct input *input, bool *varies_cores)
{
    char separator = sheet_separator_after(input_head(input), "compiler");
    struct sheet *sheet = sheet_open(input, (char)(separator ? separator : ','), true);
    struct cells row = sheet_header(sheet, titles[OPTION]);
    size_t width = row.count, columns[COLUMN_COUNT];
    for (enum column_name column = 0; column < COLUMN_COUNT; column++)
        columns[column] = cells_find(row, titles[column]);
    if (columns[TIME] == width)
        input_fail(input, "the header has no time(s) column");
    *varies_cores = columns[AFFINITY] < width;
    build_list builds = {0};
    /* One row past the limit is enough to have the file refused. */
    while (builds.count <= LIMIT_RUNS && sheet_row(sheet, &row)) {
        if (cells_next_filled(row, 0) == row.count)
            continue;
        cells_check_width(input, row, width);
        struct build build = {.line = input->line};
        for (enum column_name column = 0; column < COLUMN_COUNT; column++) {
            struct span cell = cell_text(row, columns[column]);
            build.cells[column] =
                (struct span){pool_copy(input->pool, cell.at, cell.length), cell.length};
        }
        VEC_PUSH(input->pool, builds, build);
    }
    if (!builds.count)
        input_fail(input, "the table has a header but no rows");
    return builds;
}

/* Any time that shows the decimal mark settles a doubtful one, such as 1,250, in any other row. */
static struct number_style style_of_times(const build_list *builds)
{
    struct decimal time;
    VEC_EACH (build, *builds)
        if (decimal_parse(build->cells[TIME], &time) && time.mark && !time.doubtful)
            return (struct number_style){.mark = time.mark};
    return (struct number_style){0};
}

static void read_campaign(struct reading *reading, struct input *input)
{
    bool varies_cores;
    build_list builds = read_builds(input, &varies_cores);
    struct number_style style = style_of_times(&builds);
    VEC_EACH (build, builds) {
        input->line = build->line;
        parse_build(input, &style, build);
        if (!varies_cores)
            add_run(reading, build, build->name);
    }
    if (varies_cores)
        add_points(reading, &builds);
}

const struct reader qaas_reader = {.name = "qaas",
                                   .recognises = recognises,
                                   .read = read_campaign,
                                   .read_directory = maqao_read_directory};
