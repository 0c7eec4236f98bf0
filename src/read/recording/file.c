/* Opens perf.data, and finds its header and the files that hold its records. */
#include "io/paths.h"
#include "read/recording/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PIPE_HEADER_SIZE = 16,
    FILE_HEADER_SIZE = 104,
    FEATURE_COUNT = 256
};

struct section {
    uint64_t offset, size;
};

struct file_header {
    uint64_t magic, size, attributes_size;
    struct section attributes, data, event_types;
    uint64_t features[FEATURE_COUNT / 64];
};

void recording_fail_truncated(const struct recording *recording)
{
    input_fail(recording->input, "the recording is cut short");
}

void recording_check(const struct recording *recording, const struct fields *fields,
                     const char *what)
{
    if (fields->overran)
        input_fail(recording->input, "the recording is damaged: %s is too short", what);
}

void recording_read_bytes(const struct recording *recording, int descriptor, uint64_t offset,
                          void *into, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(descriptor, (char *)into + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            input_fail(recording->input, "%s", strerror(errno));
        if (!count)
            recording_fail_truncated(recording);
        done += count > 0 ? (size_t)count : 0;
    }
}

static void check_within(const struct recording *recording, struct section section)
{
    if (section.offset > recording->size || section.size > recording->size - section.offset)
        recording_fail_truncated(recording);
}

static struct span read_section(const struct recording *recording, struct section section)
{
    check_within(recording, section);
    char *bytes = pool_alloc(recording->pool, section.size + 1, 1);
    recording_read_bytes(recording, recording->descriptor, section.offset, bytes, section.size);
    return (struct span){bytes, section.size};
}

static struct section take_section(struct fields *fields)
{
    struct section section = {0};
    fields_copy(fields, &section, sizeof section);
    return section;
}

static void close_copy(void *resource)
{
    struct recording *recording = resource;
    if (recording->descriptor >= 0)
        close(recording->descriptor);
}

/* The records are read twice, so a piped or gzipped recording goes to disk first. */
static void copy_to_disk(struct recording *recording)
{
    struct input *input = recording->input;
    const char *directory = getenv("TMPDIR");
    char *path =
        pool_printf(input->pool, "%s/ovdiff-XXXXXX", directory && *directory ? directory : "/tmp");
    pool_defer(input->pool, close_copy, recording);
    if ((recording->descriptor = mkostemp(path, O_CLOEXEC)) < 0 || unlink(path))
        input_fail(input, "cannot make the temporary file %s: %s", path, strerror(errno));
    for (struct span bytes; (bytes = input_peek(input, 1)).length;) {
        ssize_t written = write(recording->descriptor, bytes.at, bytes.length);
        if (written < 0)
            input_fail(input, "cannot write the temporary file %s: %s", path, strerror(errno));
        input_skip(input, (size_t)written);
    }
}

static void find_file(struct recording *recording)
{
    const struct input *input = recording->input;
    struct stat status;
    if (input->seekable < 0)
        copy_to_disk(recording);
    if (fstat(recording->descriptor, &status))
        input_fail(input, "%s", strerror(errno));
    recording->size = (uint64_t)status.st_size;
    if (!recording->reading->bytes.at && strcmp(input->path, STANDARD_INPUT) != 0)
        recording->directory = path_directory_of_file(recording->pool, input->path);
    if (recording->directory ? !stat(input->path, &status)
                             : input->seekable >= 0 && !recording->reading->bytes.at)
        recording->written_at = file_modified_at(&status);
}

static void read_events(struct recording *recording, const struct file_header *header)
{
    struct fields all = {read_section(recording, header->attributes), false};
    uint64_t id_bytes = 0;
    while (all.rest.length) {
        struct span attributes =
            fields_take(&all, header->attributes_size - sizeof(struct section), 1);
        struct section ids = take_section(&all);
        recording_check(recording, &all, "the list of events");
        check_within(recording, (struct section){id_bytes, ids.size});
        id_bytes += ids.size;
        recording_add_event(recording, attributes, read_section(recording, ids));
    }
}

/* After the records comes a table with a section for each feature that the header flags. */
static void read_features(struct recording *recording, const struct file_header *header)
{
    struct section entry = {header->data.offset + header->data.size, sizeof entry};
    for (unsigned feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!(header->features[feature / 64] >> feature % 64 & 1))
            continue;
        struct section section = take_section(&(struct fields){read_section(recording, entry), 0});
        recording_add_feature(recording, feature, read_section(recording, section));
        entry.offset += entry.size;
    }
}

static void find_thread_files(struct recording *recording)
{
    struct pool *pool = recording->pool;
    string_list names = {0};
    if (recording->directory)
        names = path_list(pool, recording->directory);
    VEC_EACH (name, names) {
        struct span number = span_of(*name);
        if (!span_strip_prefix(&number, "data.") || !span_all(number, is_digit))
            continue;
        if (number_parse(number) != (double)recording->thread_files.count)
            input_fail(recording->input, "the recording lacks its file data.%zu",
                       recording->thread_files.count);
        VEC_PUSH(pool, recording->thread_files, path_join(pool, recording->directory, *name));
    }
    if (!recording->thread_files.count)
        input_fail(recording->input, "it is only the header of what perf record --threads wrote; "
                                     "give the whole directory");
}

static void read_file_header(struct recording *recording)
{
    struct file_header header;
    recording_read_bytes(recording, recording->descriptor, 0, &header, sizeof header);
    if (header.size < FILE_HEADER_SIZE || header.attributes_size <= sizeof(struct section))
        input_fail(recording->input, "the recording is damaged: its header makes no sense");
    if (!header.data.size)
        input_fail(recording->input, "the recording was never finished: perf was killed, or is "
                                     "still running");
    check_within(recording, header.data);
    recording->data_offset = header.data.offset;
    recording->data_size = header.data.size;
    read_events(recording, &header);
    read_features(recording, &header);
    if (recording->is_split)
        find_thread_files(recording);
}

struct recording *recording_open(struct reading *reading, struct input *input)
{
    struct recording *recording = POOL_NEW(input->pool, struct recording);
    *recording = (struct recording){.reading = reading,
                                    .input = input,
                                    .pool = input->pool,
                                    .descriptor = input->seekable,
                                    .written_at = ABSENT,
                                    .started_at = ABSENT};
    struct fields start = {input_peek(input, PIPE_HEADER_SIZE), false};
    struct span magic = fields_take(&start, 1, strlen(RECORDING_MAGIC));
    recording->is_byte_swapped = span_is(magic, RECORDING_MAGIC_SWAPPED);
    if (!recording->is_byte_swapped && !span_is(magic, RECORDING_MAGIC))
        input_fail(input, "it is not perf.data, which starts with " RECORDING_MAGIC);
    recording->is_pipe = fields_u64(&start) == PIPE_HEADER_SIZE;
    find_file(recording);
    if (recording->is_pipe) {
        recording->data_offset = PIPE_HEADER_SIZE;
        recording->data_size = recording->size - PIPE_HEADER_SIZE;
    } else if (!recording->is_byte_swapped) {
        read_file_header(recording);
    }
    return recording;
}
