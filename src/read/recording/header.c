/* Opens perf.data, and reads its header: the events, the machine, the command and the build IDs. */
#include "base/limits.h"
#include "io/paths.h"
#include "read/common/event.h"
#include "read/recording/recording.h"

#include <errno.h>
#include <unistd.h>

enum {
    PIPE_HEADER_SIZE = 16,
    SHORTEST_ATTRIBUTES = 48,
    MISC_BUILD_ID_HAS_SIZE = 1 << 15,
    UPDATE_OF_NAME = 2
};

/* perf calls an optional part of the header a feature. */
enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_KERNEL_RELEASE = 4,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_PROCESSOR = 8,
    FEATURE_ARGUMENTS = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_SPLIT = 24,
    FEATURE_CLOCK = 29,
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

/* Names an event from its attributes. perf's own name replaces this, if the recording has one. */
static const char *plain_name(struct pool *pool, const struct perf_event_attr *attr)
{
    static const char *const hardware[] = {"cycles",       "instructions", "cache-references",
                                           "cache-misses", "branches",     "branch-misses"};
    static const char *const software[] = {"cpu-clock", "task-clock", "page-faults"};
    const char *privilege = attr->exclude_user ? ":k" : "";
    if (attr->exclude_kernel)
        privilege = ":u";
    if (attr->type == PERF_TYPE_HARDWARE && attr->config < COUNT_OF(hardware))
        return pool_printf(pool, "%s%s", hardware[attr->config], privilege);
    if (attr->type == PERF_TYPE_SOFTWARE && attr->config < COUNT_OF(software))
        return pool_printf(pool, "%s%s", software[attr->config], privilege);
    return pool_printf(pool, "event-%u-%#llx%s", attr->type, (unsigned long long)attr->config,
                       privilege);
}

static void set_name(struct event *event, const char *name)
{
    event->name = name;
    event->counts_cycles = !event->is_clock && event_preference(span_of(name));
    event->measures_time = !event->attr.exclude_user && (event->is_clock || event->counts_cycles);
}

static void add_event(struct recording *recording, struct span attributes, struct span ids)
{
    struct pool *pool = recording->pool;
    if (recording->events.count == LIMIT_EVENTS)
        input_fail(recording->input, "there are more events than the limit of %d", LIMIT_EVENTS);
    if (attributes.length < SHORTEST_ATTRIBUTES)
        input_fail(recording->input, "the recording is damaged: an event is too short");
    struct event *event = POOL_NEW(pool, struct event);
    struct perf_event_attr *attr = &event->attr;
    /* The file's attributes may be longer or shorter than this build's. Missing members stay 0. */
    memcpy(attr, attributes.at, at_most(attributes.length, sizeof *attr));
    event->is_clock = attr->type == PERF_TYPE_SOFTWARE && attr->config <= PERF_COUNT_SW_TASK_CLOCK;
    event->has_period = attr->sample_type & (PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ) ||
                        !attr->freq || event->is_clock;
    set_name(event, plain_name(pool, attr));
    for (struct fields fields = {ids, false}; fields.rest.length;)
        map_insert(pool, &recording->events_by_id, key_number(fields_u64(&fields)),
                   recording->events.count);
    VEC_PUSH(pool, recording->events, event);
}

struct event *recording_event(const struct recording *recording, uint64_t id)
{
    /* Records that perf itself synthesizes have the ID 0, and go to the first event. */
    uint32_t at =
        recording->events.count > 1 && id ? map_get(&recording->events_by_id, key_number(id)) : 0;
    return at < recording->events.count ? recording->events.at[at] : NULL;
}

static void rename_event(struct recording *recording, uint64_t id, struct span name)
{
    struct event *event = recording_event(recording, id);
    if (event && name.length)
        set_name(event, text_keep(recording->pool, name));
}

static void read_event_names(struct recording *recording, struct fields *fields)
{
    uint32_t count = fields_u32(fields), attributes_size = fields_u32(fields);
    for (; count && !fields->overran; count--) {
        fields_take(fields, attributes_size, 1);
        uint32_t id_count = fields_u32(fields);
        struct span name = fields_sized_text(fields);
        struct fields ids = {fields_take(fields, id_count, sizeof(uint64_t)), false};
        if (id_count || recording->events.count == 1)
            rename_event(recording, fields_u64(&ids), name);
    }
}

static void add_build_id(struct recording *recording, uint16_t misc, struct span body)
{
    struct fields fields = {body, false};
    fields_u32(&fields); /* Skip the process ID. */
    struct span id = fields_take(&fields, 20, 1), size = fields_take(&fields, 4, 1);
    recording_check(recording, &fields, "a build ID");
    if (misc & MISC_BUILD_ID_HAS_SIZE)
        id = span_head(id, (unsigned char)span_first(size));
    map_insert(recording->pool, &recording->build_ids_by_path, key_text(fields_text(&fields)),
               recording->build_ids.count);
    VEC_PUSH(recording->pool, recording->build_ids, build_id_of(id));
}

static const char *take_text(const struct recording *recording, struct fields *fields)
{
    return span_copy(recording->pool, fields_sized_text(fields)).at;
}

static void add_feature(struct recording *recording, uint64_t feature, struct span content)
{
    struct fields fields = {content, false};
    if (!content.length)
        return;
    if (feature == FEATURE_HOST)
        recording->host = take_text(recording, &fields);
    else if (feature == FEATURE_KERNEL_RELEASE)
        recording->kernel_release = take_text(recording, &fields);
    else if (feature == FEATURE_ARCHITECTURE)
        recording->architecture = take_text(recording, &fields);
    else if (feature == FEATURE_PROCESSOR)
        recording->processor = take_text(recording, &fields);
    else if (feature == FEATURE_EVENT_NAMES)
        read_event_names(recording, &fields);
    else if (feature == FEATURE_SPLIT)
        recording->is_split = fields_u64(&fields);
    else if (feature == FEATURE_CLOCK && fields_take(&fields, 2, sizeof(uint32_t)).length)
        recording->started_at = (double)fields_u64(&fields) / 1e9;
    else if (feature == FEATURE_ARGUMENTS)
        for (uint32_t count = fields_u32(&fields); count && !fields.overran; count--)
            VEC_PUSH(recording->pool, recording->arguments, take_text(recording, &fields));
    while (feature == FEATURE_BUILD_IDS && fields.rest.length) {
        struct perf_event_header header = {0};
        fields_copy(&fields, &header, sizeof header);
        add_build_id(recording, header.misc, fields_take(&fields, header.size - sizeof header, 1));
    }
    recording_check(recording, &fields, "a part of the header");
}

void recording_add_header_record(struct recording *recording, const struct record *record)
{
    struct fields fields = {record->body, false};
    if (record->type == RECORD_ATTRIBUTES && recording->is_pipe) {
        fields_u32(&fields); /* Skip the event's type. */
        uint32_t size = fields_u32(&fields);
        add_event(recording, span_head(record->body, size), span_from(record->body, size));
    } else if (record->type == RECORD_BUILD_ID) {
        add_build_id(recording, record->misc, record->body);
    } else if (record->type == RECORD_FEATURE) {
        uint64_t feature = fields_u64(&fields);
        add_feature(recording, feature, fields.rest);
    } else if (record->type == RECORD_EVENT_UPDATE && fields_u64(&fields) == UPDATE_OF_NAME) {
        uint64_t id = fields_u64(&fields);
        rename_event(recording, id, fields_text(&fields));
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

static void read_events(struct recording *recording, const struct file_header *header)
{
    struct fields all = {read_section(recording, header->attributes), false};
    struct section ids = {0};
    for (uint64_t id_bytes = 0; all.rest.length; id_bytes += ids.size) {
        struct span attributes = fields_take(&all, header->attributes_size - sizeof ids, 1);
        fields_copy(&all, &ids, sizeof ids);
        recording_check(recording, &all, "the list of events");
        /* The events' lists of IDs cannot overlap, so together they must fit in the file. */
        check_within(recording, (struct section){id_bytes, ids.size});
        add_event(recording, attributes, read_section(recording, ids));
    }
}

/* The records are followed by a table, with a section for each feature that the header flags. */
static void read_features(struct recording *recording, const struct file_header *header)
{
    uint64_t offset = header->data.offset + header->data.size;
    for (unsigned feature = 0; feature < FEATURE_COUNT; feature++) {
        if (!(header->features[feature / 64] >> feature % 64 & 1))
            continue;
        struct section section;
        recording_read_bytes(recording, recording->descriptor, offset, &section, sizeof section);
        add_feature(recording, feature, read_section(recording, section));
        offset += sizeof section;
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
    if (header.size < sizeof header || header.attributes_size <= sizeof(struct section))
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

/* The records are read twice, so a piped or gzipped recording goes to disk first. */
static void copy_to_disk(struct recording *recording)
{
    struct input *input = recording->input;
    const char *directory = getenv("TMPDIR");
    char *path =
        pool_printf(input->pool, "%s/ovdiff-XXXXXX", directory && *directory ? directory : "/tmp");
    int *copy = pool_descriptor(input->pool);
    if ((recording->descriptor = *copy = mkostemp(path, O_CLOEXEC)) < 0 || unlink(path))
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
    if (recording->reading->bytes.at)
        return;
    recording->directory = path_directory_of_file(recording->pool, input->path);
    if (recording->directory ? !stat(input->path, &status) : input->seekable >= 0)
        recording->written_at = file_modified_at(&status);
}

struct recording *recording_open(struct reading *reading, struct input *input)
{
    struct fields start = {input_peek(input, PIPE_HEADER_SIZE), false};
    struct span magic = fields_take(&start, 1, strlen(RECORDING_MAGIC));
    if (!span_in(magic, RECORDING_MAGIC " " RECORDING_MAGIC_SWAPPED))
        input_fail(input, "it is not perf.data, which starts with " RECORDING_MAGIC);
    struct recording *recording = POOL_NEW(input->pool, struct recording);
    *recording = (struct recording){.reading = reading,
                                    .input = input,
                                    .pool = input->pool,
                                    .wants_stacks = reading->options->inclusive ||
                                                    reading->options->keeps_paths,
                                    .descriptor = input->seekable,
                                    .is_pipe = fields_u64(&start) == PIPE_HEADER_SIZE,
                                    .is_byte_swapped = span_is(magic, RECORDING_MAGIC_SWAPPED),
                                    .written_at = ABSENT,
                                    .started_at = ABSENT};
    find_file(recording);
    if (recording->is_pipe) {
        recording->data_offset = PIPE_HEADER_SIZE;
        recording->data_size = recording->size - PIPE_HEADER_SIZE;
    } else if (!recording->is_byte_swapped) {
        read_file_header(recording);
    }
    return recording;
}
