/* Reads the wall times in the output of perf stat. The blocks of one command are its repeats. */
#include "read/readers.h"
#include "stats/statistics.h"

struct block {
    /* A block runs from perf stat's title to its elapsed time. Outside one, `command` is NULL. */
    const char *command;
    double runs;
};

static bool has_title(struct span line)
{
    return span_find(line, "Performance counter stats for ");
}

/* A title reads "Performance counter stats for './app 150' (5 runs):". */
static struct block parse_title(struct pool *pool, struct span line)
{
    struct span rest = span_trim(span_after(line, "stats for "));
    span_strip_suffix(&rest, ":");
    double runs = 1;
    if (span_strip_suffix(&rest, " runs)")) {
        runs = number_parse(span_from(span_take_last_word(&rest), 1));
        rest = span_trim(rest);
    }
    if (span_strip_prefix(&rest, "'"))
        span_strip_suffix(&rest, "'");
    return (struct block){span_copy(pool, rest).at, runs};
}

/* The elapsed time reads "5.21 seconds time elapsed" or "0.109 +- 0.002 seconds time elapsed". */
static void read_elapsed(struct reading *reading, const struct input *input, struct map *by_command,
                         struct block block, struct span line)
{
    double seconds = number_parse(span_take_word(&line)), error = ABSENT;
    struct span next = span_take_word(&line);
    if (!is_known(seconds) || !(span_is(next, "+-") || span_is(next, "seconds")))
        input_fail(input, "expected the elapsed time in seconds");
    if (span_is(next, "+-")) {
        error = number_parse(span_take_word(&line));
    } else if (span_find(line, "+-")) {
        /* Before perf 4.18, the error is only a percentage. */
        span_take(&line, '-');
        error = seconds * number_parse(span_trim(span_take(&line, '%'))) / 100;
    }
    size_t at =
        *map_insert(input->pool, by_command, key_string(block.command), reading->runs.count);
    struct profile *profile =
        reading_add_timing(reading, at < reading->runs.count ? &reading->runs.at[at] : NULL,
                           span_of(block.command), seconds);
    /* With -r the time is a mean, and its error is taken as the half-width of its 95% interval. */
    if (block.runs >= 2)
        profile->figures[FIGURE_WALL_ROUNDING] =
            round_places(error * student_quantile(0.05, block.runs - 1), 9);
}

static void read_perf_stat(struct reading *reading, struct input *input)
{
    struct block block = {0};
    struct map by_command = {0};
    for (struct span line; input_pasted_line(input, &line);) {
        if (has_title(line)) {
            if (block.command)
                input_fail(input, "the block above has no elapsed time");
            block = parse_title(input->pool, line);
        } else if (block.command && span_find(line, "seconds time elapsed")) {
            read_elapsed(reading, input, &by_command, block, line);
            block.command = NULL;
        }
    }
    if (block.command || !reading->runs.count)
        input_fail(input, "it ends before perf stat's line of \"seconds time elapsed\"");
}

const struct reader perf_stat_reader = {
    .name = "perf-stat", .recognises = has_title, .read = read_perf_stat};
