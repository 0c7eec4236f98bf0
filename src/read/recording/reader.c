/*
 * Reads perf.data in two walks: survey.c finds the mappings and the times, and count.c charges the
 * samples. This file then describes the run as a whole.
 */
#include "base/text.h"
#include "io/paths.h"
#include "read/common/event.h"
#include "read/recording/stacks.h"
#include "read/recording/stamp.h"
#include "read/recording/survey.h"

#include <unistd.h>

/* perf record --threads and --kcore write a directory, in which this file has the header. */
#define HEADER_FILE "data"

/* The kernel keeps this much of a program's name. */
#define SHORT_NAME_LENGTH 15

static bool names_command(const struct survey *survey, size_t at)
{
    const char *const *arguments = survey->recording->arguments.at;
    struct span name = span_head(span_base_name(span_of(arguments[at])), SHORT_NAME_LENGTH);
    return span_is(name, survey->command) && !span_in(span_of(arguments[at - 1]), "-o --output");
}

/* The command follows perf's own arguments, and starts with the name of what ran first. */
static struct span command_of(const struct survey *survey)
{
    const string_list *arguments = &survey->recording->arguments;
    struct text command = {.pool = survey->recording->pool};
    size_t at = 2;
    while (at < arguments->count && !names_command(survey, at))
        at++;
    for (; at < arguments->count; at++)
        text_printf(&command, strchr(arguments->at[at], ' ') ? "'%s' " : "%s ", arguments->at[at]);
    return text_span(&command);
}

/* A user who records instructions or cache misses wants runs ranked by those, and not by time. */
static bool counts_time(const struct recording *recording, const struct profile *profile)
{
    const char *family = event_family(recording->pool, span_of(profile->facts[FACT_EVENT]));
    VEC_EACH (event, recording->events)
        if (event_follows_time(*event) && !strcmp((*event)->family, family))
            return true;
    return false;
}

static void describe_gaps(const struct survey *survey, struct profile *profile)
{
    if (survey->lost_samples > 0)
        profile->figures[FIGURE_LOST_SAMPLES] = survey->lost_samples;
    profile->traits[TRAIT_UNDERCOUNTED] |= survey->is_throttled || survey->is_overwritten ||
                                           survey->stopped_early || survey->unsampled_program;
    if (survey->is_throttled)
        ADD_REMARK(profile, "throttled", NO_VALUES);
    if (survey->is_overwritten)
        ADD_REMARK(profile, "overwritten", NO_VALUES);
    if (survey->unsampled_program)
        ADD_REMARK(profile, "setuid", text_value("program", survey->unsampled_program));
    else if (survey->stopped_early)
        ADD_REMARK(profile, "stopped_early", NO_VALUES);
}

/* A stamp is what --record knows of a repeat. The command is then the last of perf's arguments. */
static void apply_stamp(const struct recording *recording, struct profile *profile)
{
    struct stamp stamp;
    if (!recording->arguments.count || !stamp_read(recording->descriptor, recording->size, &stamp))
        return;
    stamp_describe(&stamp, profile, counts_time(recording, profile));
    profile_set_fact(profile, FACT_COMMAND, span_of(VEC_LAST(recording->arguments)));
}

static void describe_run(const struct survey *survey, struct profile *profile)
{
    const struct recording *recording = survey->recording;
    if (survey->has_wall_time && counts_time(recording, profile))
        profile->figures[FIGURE_WALL_TIME] = interval_seconds(survey->life);
    else if (survey->has_times && survey->sampled.end > survey->sampled.start)
        profile->figures[FIGURE_SPAN] = interval_seconds(survey->sampled);
    threads_describe(&survey->threads, profile);
    profile_set_fact(profile, FACT_HOST, span_of(recording->host));
    profile_set_fact(profile, FACT_PROCESSOR, span_of(recording->processor));
    if (survey->command)
        profile_set_fact(profile, FACT_COMMAND, command_of(survey));
    /* Only perf record -k notes the date. Otherwise it is the file's, as perf report shows it. */
    profile_set_date(profile, is_known(recording->started_at) ? recording->started_at
                                                              : recording->written_at);
    apply_stamp(recording, profile);
    describe_gaps(survey, profile);
    /* Cycles give no CPU time, so this is what tells how long the mean thread ran. */
    double *figures = profile->figures;
    if (!is_known(figures[FIGURE_CPU_TIME]) && survey->running_seconds > 0)
        figures[FIGURE_ACTIVITY] = round_ratio(100 * survey->running_seconds /
                                               figures[FIGURE_THREADS] / figures[FIGURE_WALL_TIME]);
}

static bool has_foreign_stacks(const struct survey *survey)
{
    VEC_EACH (event, survey->recording->events)
        if (!stacks_can_be_read(survey->recording, *event))
            return true;
    return survey->has_deferred_stacks;
}

/* Returns why only perf can read the recording, or NULL if ovdiff can. */
static const char *reason_for_perf(struct survey *survey)
{
    if (survey->has_hardware_trace)
        return "it holds a hardware trace";
    if (recording_wants_stacks(survey->recording) && has_foreign_stacks(survey))
        return "its stacks are of a kind that only perf decodes";
    return binaries_can_be_read() ? NULL : "ovdiff lacks elfutils (libdw)";
}

static void read_recording(struct reading *reading, struct input *input)
{
    struct recording *recording = recording_open(reading, input);
    if (recording->is_byte_swapped) {
        read_through_perf(recording, "it comes from a machine of the other byte order");
        return;
    }
    struct survey *survey = survey_take(recording);
    const char *reason = reason_for_perf(survey);
    describe_run(survey, reason ? read_through_perf(recording, reason) : count_samples(survey));
}

static bool recognises(struct span head)
{
    return span_starts(head, RECORDING_MAGIC) || span_starts(head, RECORDING_MAGIC_SWAPPED);
}

static bool recognises_directory(struct pool *pool, const char *path)
{
    char magic[sizeof RECORDING_MAGIC] = {0};
    int file = open_regular_file(path_join(pool, path, HEADER_FILE));
    if (file < 0)
        return false;
    bool is_recording = read(file, magic, sizeof magic - 1) > 0 && recognises(span_of(magic));
    close(file);
    return is_recording;
}

static void read_directory(struct reading *reading, const char *path)
{
    struct input *input =
        input_open(reading->scratch, path_join(reading->scratch, path, HEADER_FILE));
    read_recording(reading, reading_watch(reading, input));
    input_close(input);
}

const struct reader perf_data_reader = {.name = "perf-data",
                                        .recognises = recognises,
                                        .read = read_recording,
                                        .recognises_directory = recognises_directory,
                                        .read_directory = read_directory};
