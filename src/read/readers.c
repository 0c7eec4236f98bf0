#include "read/readers.h"

#include "io/paths.h"
#include "read/saved/saved.h"

#include <unistd.h>

/*
 * If several readers recognise an input, such as a job's log with several formats, the first wins.
 */
const struct reader *const readers[] = {
    &perf_data_reader,
    &hyperfine_reader,
    &saved_reader,
    &maqao_page_reader,
    &tau_reader,
    &callgrind_reader,
    &lprof_reader,
    &qaas_reader,
    &compare_text_reader,
    &perf_report_reader,
    &perf_script_reader,
    &uprof_reader,
    &vtune_reader,
    &nsys_reader,
    &rocprof_reader,
    &gprof_reader,
    &perf_stat_reader,
    &folded_reader,
    NULL,
};

const struct reader *reader_find(const char *name)
{
    for (size_t i = 0; readers[i]; i++)
        if (!strcmp(readers[i]->name, name))
            return readers[i];
    return NULL;
}

static const char *reader_names(struct pool *pool)
{
    string_list names = {0};
    for (size_t i = 0; readers[i]; i++)
        VEC_PUSH(pool, names, readers[i]->name);
    return text_list(pool, &names, names.count);
}

/* Returns the reader that the options name, or NULL if they leave the choice to the content. */
static const struct reader *named_reader(const struct reading *reading)
{
    const char *name = reading->options->input_format;
    const struct reader *reader = name ? reader_find(name) : NULL;
    if (name && !reader)
        pool_fail(reading->scratch, OVDIFF_ERROR_OPTION,
                  "'%s' is not an input format; the formats are %s", name,
                  reader_names(reading->scratch));
    return reader;
}

/* Fails if the coverages of any profile add up to far more than 100%. */
static void check_totals(const struct reading *reading)
{
    const double least_rounding_pct = 0.005;
    VEC_EACH (run, reading->runs) {
        VEC_EACH (repeat, run->repeats) {
            const double *figures = (*repeat)->figures;
            double rounding_pct =
                percent(figures[FIGURE_ROW_ROUNDING], figures[FIGURE_PROFILED_TIME]);
            reading_check_shares(reading, profile_sum(*repeat, METRIC_COVERAGE),
                                 larger(rounding_pct, least_rounding_pct) *
                                     (double)(*repeat)->symbols.count);
        }
    }
}

static const struct reader *recognised_reader(struct input *input, struct span head)
{
    /* An archive or a program may hold text that a reader would take for its own. */
    bool is_binary = span_find_char(head, '\0') && !perf_data_reader.recognises(head);
    /* The reader of saved results takes almost any JSON, so other tools' JSON is refused first. */
    bool is_other_json = saved_reader.recognises(head) && !span_find(head, "\"ovdiff\"");
    if (is_binary || is_other_json)
        refuse_known_file(input);
    for (size_t i = 0; readers[i]; i++)
        if (readers[i]->recognises(head))
            return readers[i];
    refuse_known_file(input);
    input_fail(input, "no profile found; the formats that ovdiff reads are %s",
               reader_names(input->pool));
}

/* Reads an input that is open, and closes it. */
static void read_file(struct reading *reading, struct input *input)
{
    const struct reader *reader = named_reader(reading);
    struct span head = input_head(input);
    if (!span_trim(head).length)
        input_fail(input, "it is empty");
    reader = reader ? reader : recognised_reader(input, head);
    reader->read(reading, reading_watch(reading, input));
    input_close(input);
    /* A result that an earlier release saved must open, even if that release misread its input. */
    if (reader != &saved_reader)
        check_totals(reading);
}

static void read_directory(struct reading *reading, const char *path)
{
    const struct reader *reader = named_reader(reading);
    const char *kept = path_find(reading->scratch, path, KEPT_RESULT);
    if (kept && (!reader || reader == &saved_reader)) {
        read_file(reading, input_open(reading->scratch, kept));
        return;
    }
    for (size_t i = 0; !reader && readers[i]; i++)
        if (readers[i]->recognises_directory &&
            readers[i]->recognises_directory(reading->scratch, path))
            reader = readers[i];
    if (reader && !reader->read_directory)
        pool_fail(reading->scratch, OVDIFF_ERROR_INPUT,
                  "%s: it is a directory, but %s input is a file", path, reader->name);
    if (!reader)
        refuse_known_directory(reading->scratch, path);
    /* A MAQAO report may lie anywhere below a directory, so it is searched for last. */
    (reader ? reader->read_directory : maqao_read_directory)(reading, path);
    check_totals(reading);
}

void read_input(struct reading *reading)
{
    struct pool *pool = reading->scratch;
    if (reading->bytes.at) {
        read_file(reading, input_open_bytes(pool, reading->bytes, reading->path));
    } else if (!strcmp(reading->path, "-")) {
        reading->path = STANDARD_INPUT;
        read_file(reading, input_open_descriptor(pool, STDIN_FILENO, reading->path));
    } else if (path_is_directory(reading->path)) {
        read_directory(reading, reading->path);
    } else {
        read_file(reading, input_open(pool, reading->path));
    }
}
