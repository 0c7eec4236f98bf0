/* perf.data. ovdiff reads it itself, but for the few forms that only perf can decode. */
#include "io/paths.h"
#include "read/perf/perf.h"
#include "read/recording/count.h"
#include "read/recording/describe.h"
#include "read/recording/perf_script.h"
#include "read/recording/stacks.h"

#include <unistd.h>

/* The file of a directory that perf record --threads or --kcore wrote, which has the header. */
#define HEADER_FILE "data"

static bool has_foreign_stacks(const struct survey *survey)
{
    VEC_EACH (event, survey->recording->events)
        if (!stacks_can_be_read(survey->recording, *event))
            return true;
    return survey->has_deferred_stacks;
}

/* NULL if there is no reason. */
static const char *reason_for_perf(struct survey *survey)
{
    if (survey->has_hardware_trace)
        return "it holds a hardware trace";
    if (count_wants_stacks(survey->recording) && has_foreign_stacks(survey))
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
