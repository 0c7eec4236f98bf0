/* Reads TAU's profile.NODE.CONTEXT.THREAD files. A file is one thread, and a directory is a run. */
#include "io/paths.h"
#include "model/sum.h"
#include "read/common/costs.h"
#include "read/readers.h"

/* TAU has many names for a metric that counts microseconds of wall time. */
static const char wall_clocks[] =
    "TIME GET_TIME_OF_DAY CLOCK_GET_TIME LINUX_TIMERS CRAY_TIMERS BGL_TIMERS BGP_TIMERS BGQ_TIMERS "
    "TAUGPU_TIME PAPI_TIME P_WALL_CLOCK_TIME";

struct tau {
    struct input *input;
    /*
     * A run with sampling lists its time twice, by timer and by sample. The samples are used if
     * there are any, since they have more detail.
     */
    struct costs *timers, *samples;
    double longest_timer, sample_count;
    const char *root; /* The first timer, normally ".TAU application", contains all others. */
    bool is_time, has_paths, paths_are_truncated;
    id_list frames;
};

static uint32_t located_symbol(struct tau *tau, struct span name, struct span file,
                               struct span position)
{
    double line = number_parse(span_take_while(&position, is_digit));
    struct span source = span_base_name(span_trim(file));
    if (line > 0 && source.length)
        source = span_of(pool_printf(tau->input->pool, "%.*s:%.0f", SPAN_ARGS(source), line));
    return costs_symbol(tau->timers, name, NO_SPAN, source);
}

/*
 * Opari times each OpenMP construct and does not name its function: "parallelfor (loop body)
 * [OpenMP location: file:/src/a.c <251, 277>]". Apart from barriers and overhead, a construct gets
 * the name that old Clang gives to every parallel region, so that it is matched across runs by its
 * source line.
 */
static uint32_t openmp_symbol(struct tau *tau, struct span timer)
{
    struct span kind = span_take_until(&timer, " [OpenMP"), where = span_after(timer, "file:");
    if (span_find(kind, "barrier"))
        return costs_symbol(tau->timers, span_of("OpenMP barrier"), NO_SPAN, NO_SPAN);
    if (!where.length || span_find(kind, "fork/join"))
        return costs_symbol(tau->timers, span_of("OpenMP overhead"), NO_SPAN, NO_SPAN);
    struct span file = span_take(&where, '<');
    return located_symbol(tau, span_of(".omp_outlined."), file, where);
}

/* Returns the symbol that a row's name stands for. A sample with a line number gives a place. */
static uint32_t symbol_of(struct tau *tau, struct span timer, bool is_sample)
{
    timer = span_trim(timer);
    span_strip_suffix(&timer, " [THROTTLED]");
    if (span_find(timer, " [OpenMP"))
        return openmp_symbol(tau, timer);
    if (span_strip_prefix(&timer, "UNRESOLVED "))
        return costs_symbol(tau->timers, span_of("[unknown]"), span_take_word(&timer), NO_SPAN);
    /* A name reads "int f(int) C [{a.c} {289,1}-{390,1}]", where C is the language. */
    struct span name = span_trim(span_take_until(&timer, " [{")), file = span_take(&timer, '}');
    span_strip_suffix(&name, " C");
    span_take(&timer, '{');
    if (!is_sample)
        return located_symbol(tau, name, file, timer);
    return costs_line(tau->samples, costs_symbol(tau->samples, name, NO_SPAN, NO_SPAN), file,
                      number_parse(span_take_while(&timer, is_digit)));
}

/*
 * A timer named "a => b => c" has the part of c's self time that was spent under those callers. TAU
 * keeps only the last few callers, so a path that does not start at the root is truncated.
 */
static void add_path(struct tau *tau, struct span path, double self)
{
    tau->has_paths = true;
    tau->paths_are_truncated |= !tau->root || !span_starts(path, tau->root);
    tau->frames.count = 0;
    while (path.length)
        VEC_PUSH(tau->input->pool, tau->frames,
                 symbol_of(tau, span_take_until(&path, " => "), false));
    id_list_reverse(&tau->frames);
    costs_add_path(tau->timers, &tau->frames, self);
}

/* Tells whether a row only splits up time that another row has, as by call site or argument. */
static bool repeats_another_row(struct span name, struct span groups)
{
    return span_find(name, "[CONTEXT]") || span_find(name, "[UNWIND]") ||
           span_find(name, "[SUMMARY]") || span_find(name, "[CALLSITE]") ||
           span_find(groups, "TAU_PARAM");
}

/* A row reads: "name" calls subroutines exclusive inclusive 0 GROUP="A|B". */
static void read_timer(struct tau *tau, struct span line)
{
    struct span groups = line, name = span_take_until(&groups, " GROUP=\"");
    double numbers[5];
    bool is_row = true;
    for (size_t i = COUNT_OF(numbers); i--;)
        is_row &= is_known(numbers[i] = number_parse(span_take_last_word(&name)));
    name = span_trim(name);
    if (!is_row || !span_strip_prefix(&name, "\"") || !span_strip_suffix(&name, "\""))
        input_fail(tau->input, "expected a timer's name and five numbers, but found '%.*s'",
                   SPAN_BRIEF(line));
    name = span_trim(name);
    double scale = tau->is_time ? 1e-6 : 1;
    double calls = numbers[0], self = scale * numbers[2], inclusive = scale * numbers[3];
    if (repeats_another_row(name, groups))
        return;
    if (span_find(name, " => ")) {
        add_path(tau, name, self);
    } else if (span_strip_prefix(&name, "[SAMPLE]")) {
        costs_add(tau->samples, symbol_of(tau, name, true), self);
        tau->sample_count += calls;
    } else {
        uint32_t symbol = symbol_of(tau, name, false);
        costs_add(tau->timers, symbol, self);
        costs_set_inclusive(tau->timers, symbol, inclusive);
        tau->longest_timer = larger(tau->longest_timer, inclusive);
        if (!tau->root) {
            tau->root = span_copy(tau->input->pool, name).at;
            costs_add_path(tau->timers, &(id_list){&symbol, 1, 1}, self);
        }
    }
}

/* The first line gives the count of timers and their metric: 23 templated_functions_MULTI_TIME. */
static bool recognises(struct span head)
{
    return is_known(number_parse(span_take_word(&head))) &&
           span_starts(span_trim(head_take_line(&head)), "templated_functions");
}

static struct span next_line(struct input *input)
{
    for (struct span line; input_pasted_line(input, &line);)
        if (span_trim(line).length)
            return line;
    input_fail(input, "the profile is cut short");
}

/* Reads the first line, and returns how many timers it announces. */
static double read_title(struct tau *tau, struct reading *reading)
{
    struct input *input = tau->input;
    struct span line = next_line(input);
    if (!recognises(line))
        input_fail(input, "expected TAU's first line, such as '12 templated_functions_MULTI_TIME'");
    struct span metric = span_trim(span_after(line, "templated_functions"));
    span_strip_prefix(&metric, "_MULTI_");
    metric = metric.length ? metric : span_of("TIME");
    const char *wanted = reading->options->event;
    if (wanted && !span_is_like(metric, wanted))
        input_fail(input, "it has no event '%s', only %.*s", wanted, SPAN_BRIEF(metric));
    tau->is_time = span_in(metric, wall_clocks);
    enum cost_kind kind = tau->is_time ? COSTS_SECONDS : COSTS_EVENTS;
    const char *name = tau->is_time ? "TAU time" : span_copy(input->pool, metric).at;
    tau->timers = costs_new(reading, input, kind, name);
    tau->samples = costs_new(reading, input, kind, name);
    return number_parse(span_take_word(&line));
}

static void read_thread(struct reading *reading, struct input *input)
{
    struct tau tau = {.input = input, .longest_timer = ABSENT};
    double count = read_title(&tau, reading);
    struct span metadata = span_copy(input->pool, next_line(input));
    for (size_t row = 0; (double)row < count; row++)
        read_timer(&tau, next_line(input));
    if (!span_find(next_line(input), "aggregates"))
        input_fail(input, "there are more timers than the %.0f that the first line gives", count);
    refuse_second_report(input, recognises);
    if (tau.paths_are_truncated || !tau.has_paths)
        costs_drop_paths(tau.timers);
    tau.samples->period = tau.sample_count > 0 ? tau.samples->listed / tau.sample_count : ABSENT;
    struct profile *profile = costs_finish(tau.samples->listed > 0 ? tau.samples : tau.timers);
    if (tau.is_time)
        profile->figures[FIGURE_WALL_TIME] = round_places(tau.longest_timer, 9);
    profile->figures[FIGURE_THREADS] = 1;
    struct span host = span_after(metadata, "<name>Hostname</name><value>");
    struct span processor = span_after(metadata, "<name>CPU Type</name><value>");
    profile_set_fact(profile, FACT_HOST, span_take(&host, '<'));
    profile_set_fact(profile, FACT_PROCESSOR, span_take(&processor, '<'));
}

static bool is_thread_file(struct span name)
{
    span_strip_suffix(&name, ".gz");
    bool matches = span_is(span_take(&name, '.'), "profile");
    for (size_t i = 0; i < 3; i++)
        matches &= span_all(span_take(&name, '.'), is_digit);
    return matches && !name.length;
}

/*
 * Lists a run's profile.* files. A run with several metrics has a subdirectory for each metric, and
 * the first metric in `wanted` that has one is used.
 */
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

/* The threads of a run ran at the same time, so they are added up like the parts of a --sum. */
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
