/* Reads TAU's profile.NODE.CONTEXT.THREAD files. Each is a thread, and their directory is a run. */
#include "io/paths.h"
#include "io/tool_table.h"
#include "model/sum.h"
#include "read/common/costs.h"
#include "read/readers.h"

static struct span location(struct pool *pool, struct span file, double line)
{
    file = span_base_name(span_trim(file));
    return line > 0 && file.length ? span_of(pool_printf(pool, "%.*s:%.0f", SPAN_ARGS(file), line))
                                   : file;
}

static double leading_number(struct span text)
{
    struct span rest = text;
    return number_parse(span_head(text, span_strip_leading(&rest, is_digit)));
}

/*
 * Opari times each OpenMP construct and does not name its function: "parallelfor (loop body)
 * [OpenMP location: file:/src/a.c <251, 277>]". A body gets the name that old Clang gives a region,
 * so that its source line can match it.
 */
static uint32_t openmp_symbol(struct costs *costs, struct span kind, struct span where)
{
    if (span_find(kind, "barrier"))
        return costs_symbol(costs, span_of("OpenMP barrier"), NO_SPAN, NO_SPAN);
    if (!where.length || span_find(kind, "fork/join"))
        return costs_symbol(costs, span_of("OpenMP overhead"), NO_SPAN, NO_SPAN);
    struct span file = span_take(&where, '<');
    return costs_symbol(costs, span_of(".omp_outlined."), NO_SPAN,
                        location(costs->tally->input->pool, file, leading_number(where)));
}

/* Returns the symbol for a timer's name, or the place for a sample that has a line. */
static uint32_t tau_symbol(struct costs *costs, struct span timer, bool is_sample)
{
    timer = span_trim(timer);
    span_strip_suffix(&timer, " [THROTTLED]");
    const char *openmp = span_find(timer, " [OpenMP");
    if (openmp) {
        const char *file = span_find(span_between(openmp, span_end(timer)), "file:");
        return openmp_symbol(costs, span_between(timer.at, openmp),
                             file ? span_between(file + strlen("file:"), span_end(timer))
                                  : NO_SPAN);
    }
    if (span_strip_prefix(&timer, "UNRESOLVED "))
        return costs_symbol(costs, span_of("[unknown]"), span_take_word(&timer), NO_SPAN);
    /* A name reads "int f(int) C [{a.c} {289,1}-{390,1}]", where C is the language. */
    const char *bracket = span_find(timer, " [{");
    struct span name = span_trim(bracket ? span_between(timer.at, bracket) : timer);
    struct span where = bracket ? span_between(bracket + strlen(" [{"), span_end(timer)) : NO_SPAN;
    span_strip_suffix(&name, " C");
    struct span file = span_take(&where, '}');
    span_take(&where, '{');
    double line = leading_number(where);
    if (is_sample)
        return costs_line(costs, costs_symbol(costs, name, NO_SPAN, NO_SPAN), file, line);
    return costs_symbol(costs, name, NO_SPAN, location(costs->tally->input->pool, file, line));
}

static const struct cost_meaning timed = {COSTS_SECONDS, "TAU time"};

/* Each of TAU's clocks counts microseconds of wall time. */
static const char wall_clocks[] =
    "TIME GET_TIME_OF_DAY CLOCK_GET_TIME LINUX_TIMERS CRAY_TIMERS BGL_TIMERS BGP_TIMERS BGQ_TIMERS "
    "TAUGPU_TIME PAPI_TIME P_WALL_CLOCK_TIME";

struct timer {
    struct span name, groups;
    double calls, exclusive, inclusive;
};

struct tau {
    struct input *input;
    /* Samples cover the same time as the timers again, and in more detail. */
    struct costs *timers, *samples;
    double longest, sample_count;
    const char *root;
    bool is_time, has_paths, paths_are_truncated;
    id_list frames;
};

/* The first line reads "23 templated_functions_MULTI_TIME". */
static bool parse_title(struct span line, double *count, struct span *metric)
{
    *count = number_parse(span_take_word(&line));
    *metric = span_trim(line);
    bool is_title = is_known(*count) && span_strip_prefix(metric, "templated_functions");
    span_strip_prefix(metric, "_MULTI_");
    return is_title;
}

static bool recognises(struct span head)
{
    double count;
    struct span metric;
    span_strip_leading(&head, is_blank);
    return parse_title(head_take_line(&head), &count, &metric);
}

/* A row reads: "name" calls subroutines exclusive inclusive 0 GROUP="A|B". */
static struct timer parse_timer(const struct tau *tau, struct span line)
{
    const char *group = span_find(line, " GROUP=\"");
    struct span rest = group ? span_between(line.at, group) : line;
    double numbers[5];
    bool is_row = true;
    for (size_t i = COUNT_OF(numbers); i--;)
        is_row &= is_known(numbers[i] = number_parse(span_take_last_word(&rest)));
    rest = span_trim(rest);
    if (!is_row || !span_strip_prefix(&rest, "\"") || !span_strip_suffix(&rest, "\""))
        input_fail(tau->input, "expected a timer's name and five numbers, but found '%.*s'",
                   SPAN_BRIEF(line));
    double scale = tau->is_time ? 1e-6 : 1;
    return (struct timer){span_trim(rest), group ? span_between(group, span_end(line)) : NO_SPAN,
                          numbers[0], scale * numbers[2], scale * numbers[3]};
}

/* "a => b => c" repeats a part of c's own time. TAU keeps only the last few callers. */
static void add_path(struct tau *tau, struct timer timer)
{
    tau->has_paths = true;
    tau->paths_are_truncated |= !tau->root || !span_starts(timer.name, tau->root);
    tau->frames.count = 0;
    for (struct span rest = timer.name; rest.length;) {
        const char *arrow = span_find(rest, " => ");
        struct span name = arrow ? span_between(rest.at, arrow) : rest;
        VEC_PUSH(tau->input->pool, tau->frames, tau_symbol(tau->timers, name, false));
        rest = span_from(rest, name.length + strlen(" => "));
    }
    id_list_reverse(&tau->frames);
    costs_add_path(tau->timers, tau->frames.at, tau->frames.count, timer.exclusive);
}

static void add_timer(struct tau *tau, struct timer timer)
{
    /* These rows, and those that TAU_PARAM splits by an argument, repeat a part of another row. */
    static const char *const views[] = {"[CONTEXT]", "[UNWIND]", "[SUMMARY]", "[CALLSITE]"};
    for (size_t i = 0; i < COUNT_OF(views); i++)
        if (span_find(timer.name, views[i]) || span_find(timer.groups, "TAU_PARAM"))
            return;
    if (span_find(timer.name, " => ")) {
        add_path(tau, timer);
    } else if (span_strip_prefix(&timer.name, "[SAMPLE]")) {
        costs_add(tau->samples, tau_symbol(tau->samples, timer.name, true), timer.exclusive);
        tau->sample_count += timer.calls;
    } else {
        uint32_t symbol = tau_symbol(tau->timers, timer.name, false);
        costs_add(tau->timers, symbol, timer.exclusive);
        costs_set_inclusive(tau->timers, symbol, timer.inclusive);
        tau->longest = larger(tau->longest, timer.inclusive);
        if (!tau->root) {
            tau->root = pool_copy(tau->input->pool, timer.name.at, timer.name.length);
            costs_add_path(tau->timers, &symbol, 1, timer.exclusive);
        }
    }
}

static struct span attribute(struct span metadata, const char *start)
{
    const char *found = span_find(metadata, start);
    struct span rest = found ? span_between(found + strlen(start), span_end(metadata)) : NO_SPAN;
    return span_take(&rest, '<');
}

static struct span next_line(struct input *input)
{
    struct span line;
    do {
        if (!input_pasted_line(input, &line))
            input_fail(input, "the profile is cut short");
    } while (!span_trim(line).length);
    return line;
}

/* Reads the first line, and returns how many timers it announces. */
static double read_title(struct tau *tau, struct reading *reading)
{
    struct input *input = tau->input;
    const char *wanted = reading->options->event;
    double count;
    struct span metric;
    if (!parse_title(next_line(input), &count, &metric))
        input_fail(input, "expected TAU's first line, such as '12 templated_functions_MULTI_TIME'");
    metric = metric.length ? metric : span_of("TIME");
    if (wanted && !span_is_like(metric, wanted))
        input_fail(input, "it has no event '%s', only %.*s", wanted, SPAN_BRIEF(metric));
    tau->is_time = span_in(metric, wall_clocks);
    struct cost_meaning counted = {COSTS_EVENTS, pool_copy(input->pool, metric.at, metric.length)};
    tau->timers = costs_new(reading, input, tau->is_time ? timed : counted);
    tau->samples = costs_new(reading, input, tau->is_time ? timed : counted);
    return count;
}

static void read_thread(struct reading *reading, struct input *input)
{
    struct tau tau = {.input = input};
    double count = read_title(&tau, reading);
    struct span metadata = next_line(input);
    metadata.at = pool_copy(input->pool, metadata.at, metadata.length);
    for (size_t row = 0; (double)row < count; row++)
        add_timer(&tau, parse_timer(&tau, next_line(input)));
    if (!span_find(next_line(input), "aggregates"))
        input_fail(input, "there are more timers than the %.0f that the first line gives", count);
    refuse_second_report(input, recognises);
    if (tau.paths_are_truncated || !tau.has_paths)
        costs_drop_paths(tau.timers);
    tau.samples->period = tau.sample_count > 0 ? tau.samples->listed / tau.sample_count : ABSENT;
    struct profile *profile = costs_finish(tau.samples->listed > 0 ? tau.samples : tau.timers);
    profile->figures[FIGURE_WALL_TIME] =
        tau.is_time && tau.root ? round_places(tau.longest, 9) : ABSENT;
    profile->figures[FIGURE_THREADS] = 1;
    profile_set_fact(profile, FACT_HOST, attribute(metadata, "<name>Hostname</name><value>"));
    profile_set_fact(profile, FACT_PROCESSOR, attribute(metadata, "<name>CPU Type</name><value>"));
}

static bool is_thread_file(struct span name)
{
    span_strip_suffix(&name, ".gz");
    bool matches = span_is(span_take(&name, '.'), "profile");
    for (size_t i = 0; i < 3; i++)
        matches &= span_all(span_take(&name, '.'), is_digit);
    return matches && !name.length;
}

/* With several metrics, TAU writes a directory for each. This takes the first that is wanted. */
static string_list thread_files(struct pool *pool, const char *directory, const char *wanted)
{
    for (struct span rest = span_of(wanted); rest.length;) {
        struct span metric = span_take_word(&rest);
        const char *inner = pool_printf(pool, "%s/MULTI__%.*s", directory, SPAN_ARGS(metric));
        if (path_is_directory(inner)) {
            directory = inner;
            break;
        }
    }
    string_list names = path_list(pool, directory), files = {0};
    VEC_EACH (name, names)
        if (is_thread_file(span_of(*name)))
            VEC_PUSH(pool, files, path_join(pool, directory, *name));
    return files;
}

static bool recognises_directory(struct pool *pool, const char *path)
{
    return thread_files(pool, path, wall_clocks).count;
}

/* The threads ran side by side, as the parts of a --sum do. */
static void read_directory(struct reading *reading, const char *path)
{
    const char *event = reading->options->event;
    string_list files = thread_files(reading->scratch, path, event ? event : wall_clocks);
    if (!files.count)
        pool_fail(reading->scratch, OVDIFF_ERROR_INPUT, "%s: it has no profile.*.*.* files of %s",
                  path, event ? event : "TIME");
    if (files.count == 1) {
        read_thread(reading, input_open(reading->scratch, files.at[0]));
        return;
    }
    struct sum *sum = sum_new(reading->scratch, reading->symbols, reading->options->keeps_paths);
    VEC_EACH (file, files) {
        struct reading thread = *reading;
        thread.kept = thread.scratch = pool_child(reading->scratch);
        read_thread(&thread, input_open(thread.scratch, *file));
        sum_add(sum, thread.runs.at[0].repeats.at[0], *file);
        pool_free(thread.scratch);
    }
    sum_finish(sum, reading_add_run(reading, NO_SPAN));
}

const struct reader tau_reader = {.name = "tau",
                                  .recognises = recognises,
                                  .read = read_thread,
                                  .recognises_directory = recognises_directory,
                                  .read_directory = read_directory};
