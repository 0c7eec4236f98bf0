/* Reads perf.data, by itself or through perf script, and describes the run as a whole. */
#include "io/paths.h"
#include "read/recording/recording.h"
#include "read/recording/stamp.h"

#include <unistd.h>

/* perf record --threads and --kcore write a directory, in which this file has the header. */
#define HEADER_FILE "data"
/* The kernel keeps only this many bytes of a program's name. */
#define SHORT_NAME_LENGTH 15

/* Finds the command among perf's arguments, by the name of the program that ran first. */
static struct span command_of(const struct recording *recording)
{
    const char *const *arguments = recording->arguments.at;
    struct text command = {.pool = recording->pool};
    for (size_t i = 2; i < recording->arguments.count; i++) {
        struct span name = span_head(span_base_name(span_of(arguments[i])), SHORT_NAME_LENGTH);
        if (command.bytes.count || (span_is(name, recording->command) &&
                                    !span_in(span_of(arguments[i - 1]), "-o --output")))
            text_printf(&command, strchr(arguments[i], ' ') ? "'%s' " : "%s ", arguments[i]);
    }
    return text_span(&command);
}

static void describe_gaps(const struct recording *recording, struct profile *profile)
{
    if (recording->lost_samples > 0)
        profile->figures[FIGURE_LOST_SAMPLES] = recording->lost_samples;
    profile->traits[TRAIT_UNDERCOUNTED] |= recording->is_throttled || recording->is_overwritten ||
                                           recording->stopped_early || recording->setuid_program;
    if (recording->is_throttled)
        ADD_REMARK(profile, "throttled", NO_VALUES);
    if (recording->is_overwritten)
        ADD_REMARK(profile, "overwritten", NO_VALUES);
    if (recording->setuid_program)
        ADD_REMARK(profile, "setuid", text_value("program", recording->setuid_program));
    else if (recording->stopped_early)
        ADD_REMARK(profile, "stopped_early", NO_VALUES);
}

static void describe_run(struct recording *recording, struct profile *profile)
{
    struct family *family = recording_family(recording, profile->facts[FACT_EVENT]);
    /*
     * A recording of instructions or cache misses gets no wall time, so that runs are ranked by the
     * event that the user chose.
     */
    if (recording->has_wall_time && family->measures_time)
        profile->figures[FIGURE_WALL_TIME] = time_range_seconds(recording->life);
    else if (recording->has_times && recording->sampled.end > recording->sampled.start)
        profile->figures[FIGURE_SPAN] = time_range_seconds(recording->sampled);
    profile_set_fact(profile, FACT_HOST, span_of(recording->host));
    profile_set_fact(profile, FACT_PROCESSOR, span_of(recording->processor));
    if (recording->command)
        profile_set_fact(profile, FACT_COMMAND, command_of(recording));
    /* Only perf record -k notes the date. Otherwise the file's date serves, as in perf report. */
    profile_set_date(profile, is_known(recording->started_at) ? recording->started_at
                                                              : recording->written_at);
    /* A file that --record made has a stamp, and the whole command as perf's last argument. */
    struct stamp stamp;
    if (recording->arguments.count && stamp_read(recording->descriptor, recording->size, &stamp)) {
        stamp_describe(&stamp, profile, family->measures_time);
        profile_set_fact(profile, FACT_COMMAND, span_of(VEC_LAST(recording->arguments)));
    }
    describe_gaps(recording, profile);
    threads_describe(recording, family, profile);
}

static bool has_foreign_stacks(const struct recording *recording)
{
    bool can_unwind = span_is(span_of(recording->architecture), "x86_64");
    VEC_EACH (event, recording->events)
        if ((*event)->attr.branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK ||
            ((*event)->attr.sample_type & PERF_SAMPLE_STACK_USER && !can_unwind))
            return true;
    return recording->has_deferred_stacks;
}

/* Returns why only perf can read the recording, or NULL if ovdiff can. */
static const char *reason_for_perf(const struct recording *recording)
{
    if (recording->has_hardware_trace)
        return "it holds a hardware trace";
    if (recording->wants_stacks && has_foreign_stacks(recording))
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
    recording_survey(recording);
    const char *reason = reason_for_perf(recording);
    describe_run(recording,
                 reason ? read_through_perf(recording, reason) : recording_count(recording));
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
