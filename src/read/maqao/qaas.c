/* qaas_compilers.csv and qaas_multicore.csv: the wall time of every build that QaaS ran. */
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
};

typedef VEC(struct build) build_list;

/* The application is a directory of the label, so it shows only where there are several. */
static struct span label_of(struct pool *pool, const struct span *cells, double option,
                            bool varies_cores)
{
    struct text label = {.pool = pool};
    text_printf(&label, "%.*s/%.*s_", SPAN_ARGS(cells[APPLICATION]), SPAN_ARGS(cells[COMPILER]));
    if (option > 0)
        text_printf(&label, "%.0f", option);
    else
        text_printf(&label, "default");
    if (varies_cores)
        text_printf(&label, "_%.*sx%.*s", SPAN_ARGS(cells[RANKS]), SPAN_ARGS(cells[THREADS]));
    /* The run on one core, which the others refer to, has no affinity. */
    if (cells[AFFINITY].length && !title_is(cells[AFFINITY], "ref"))
        text_printf(&label, "_%.*s", SPAN_ARGS(cells[AFFINITY]));
    return text_span(&label);
}

static void add_build(struct reading *reading, const struct input *input,
                      struct number_style *style, const struct span *cells, bool varies_cores)
{
    double option = cell_number(input, style, cells[OPTION], true);
    if (!is_known(option) || !cells[COMPILER].length)
        input_fail(input, "the row lacks its compiler or option number");
    struct profile *profile =
        reading_add_run(reading, label_of(input->pool, cells, option, varies_cores));
    VEC_LAST(reading->runs).is_timing = true;
    double ranks = cell_number(input, style, cells[RANKS], true);
    double time = cell_number(input, style, cells[TIME], false);
    /* QaaS writes no time, or 0.0, for a build that failed. */
    profile->traits[TRAIT_FAILED] = !(time > 0);
    profile->traits[TRAIT_CUT] = true;
    profile->figures[FIGURE_WALL_TIME] = time > 0 ? time : ABSENT;
    profile->figures[FIGURE_PROCESSES] = ranks;
    profile->figures[FIGURE_THREADS] = ranks * cell_number(input, style, cells[THREADS], true);
    profile_set_fact(profile, FACT_COMPILER, cells[COMPILER]);
    profile_set_fact(profile, FACT_FLAGS, cells[FLAGS]);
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
        add_build(reading, input, &style, build->cells, varies_cores);
    }
}

const struct reader qaas_reader = {.name = "qaas",
                                   .recognises = recognises,
                                   .read = read_campaign,
                                   .read_directory = maqao_read_directory};
