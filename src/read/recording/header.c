/* What perf says about a recording: its events, the machine, the command and build IDs. */
#include "base/limits.h"
#include "base/text.h"
#include "read/common/event.h"
#include "read/recording/recording.h"

/* These are bits of the flags in struct perf_event_attr. */
enum {
    FLAG_INHERIT = 1 << 1,
    FLAG_EXCLUDE_USER = 1 << 4,
    FLAG_EXCLUDE_KERNEL = 1 << 5,
    FLAG_FREQUENCY = 1 << 10,
    FLAG_ENABLE_ON_EXEC = 1 << 12,
    FLAG_SAMPLE_ID_ALL = 1 << 18,
    FLAG_WRITE_BACKWARD = 1 << 27
};

/* This name serves until the recording gives perf's own, which old pipes never do. */
static const char *plain_name(struct pool *pool, const struct event *event)
{
    static const char *const hardware[] = {"cycles",       "instructions", "cache-references",
                                           "cache-misses", "branches",     "branch-misses"};
    static const char *const software[] = {"cpu-clock", "task-clock", "page-faults"};
    const char *privilege = event->excludes_user ? ":k" : "";
    if (event->excludes_kernel)
        privilege = ":u";
    if (event->type == PERF_TYPE_HARDWARE && event->config < COUNT_OF(hardware))
        return pool_printf(pool, "%s%s", hardware[event->config], privilege);
    if (event->type == PERF_TYPE_SOFTWARE && event->config < COUNT_OF(software))
        return pool_printf(pool, "%s%s", software[event->config], privilege);
    return pool_printf(pool, "event-%u-%#llx%s", event->type, (unsigned long long)event->config,
                       privilege);
}

/* The attributes grow with each version of perf, so only their start is read. */
static void read_attributes(const struct recording *recording, struct fields fields,
                            struct event *event)
{
    event->type = fields_u32(&fields);
    fields_u32(&fields); /* size */
    event->config = fields_u64(&fields);
    event->period = fields_u64(&fields);
    event->sample_type = fields_u64(&fields);
    event->read_format = fields_u64(&fields);
    uint64_t flags = fields_u64(&fields);
    recording_check(recording, &fields, "an event");
    event->has_frequency = flags & FLAG_FREQUENCY;
    event->is_inherited = flags & FLAG_INHERIT;
    event->starts_at_exec = flags & FLAG_ENABLE_ON_EXEC;
    event->stamps_all_records = flags & FLAG_SAMPLE_ID_ALL;
    event->overwrites = flags & FLAG_WRITE_BACKWARD;
    event->excludes_user = flags & FLAG_EXCLUDE_USER;
    event->excludes_kernel = flags & FLAG_EXCLUDE_KERNEL;
    fields_take(&fields, 3, sizeof(uint64_t)); /* wake-ups and breakpoints */
    event->branch_sample_type = fields_u64(&fields);
    event->user_registers = fields_u64(&fields);
}

static void event_set_name(struct pool *pool, struct event *event, const char *name)
{
    event->name = name;
    event->is_clock =
        event->type == PERF_TYPE_SOFTWARE && event->config <= PERF_COUNT_SW_TASK_CLOCK;
    event->counts_cycles = !event->is_clock && event_preference(span_of(name));
    event->family = event_family(pool, span_of(name));
}

void recording_add_event(struct recording *recording, struct span attributes, struct span ids)
{
    struct pool *pool = recording->pool;
    if (recording->events.count == LIMIT_EVENTS)
        input_fail(recording->input, "there are more events than the limit of %d", LIMIT_EVENTS);
    struct event *event = POOL_NEW(pool, struct event);
    event->index = (uint32_t)recording->events.count;
    read_attributes(recording, (struct fields){attributes, false}, event);
    event_set_name(pool, event, plain_name(pool, event));
    VEC_PUSH(pool, recording->events, event);
    for (struct fields fields = {ids, false}; fields.rest.length;)
        map_insert(pool, &recording->events_by_id, key_number(fields_u64(&fields)), event->index);
}

struct event *recording_event(const struct recording *recording, uint64_t id)
{
    /* The records that perf makes up have an id of 0. */
    uint32_t at =
        recording->events.count > 1 && id ? map_get(&recording->events_by_id, key_number(id)) : 0;
    return at < recording->events.count ? recording->events.at[at] : NULL;
}

bool event_is_repeat(const struct recording *recording, const struct event *event)
{
    for (size_t i = 0; i < event->index; i++) {
        const struct event *earlier = recording->events.at[i];
        if (earlier->type == event->type && earlier->config == event->config &&
            !strcmp(earlier->name, event->name))
            return true;
    }
    return false;
}

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_KERNEL_RELEASE = 4,
    FEATURE_ARCHITECTURE = 6,
    FEATURE_PROCESSOR = 8,
    FEATURE_ARGUMENTS = 11,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_SPLIT = 24,
    FEATURE_CLOCK = 29
};

enum {
    BUILD_ID_ROOM = 20,
    MISC_BUILD_ID_HAS_SIZE = 1 << 15,
    UPDATE_OF_NAME = 2
};

static void add_build_id(struct recording *recording, const struct record *record)
{
    struct fields fields = {record->body, false};
    fields_u32(&fields); /* process */
    struct span id = fields_take(&fields, BUILD_ID_ROOM, 1), size = fields_take(&fields, 4, 1);
    recording_check(recording, &fields, "a build ID");
    if (record->misc & MISC_BUILD_ID_HAS_SIZE)
        id = span_head(id, (unsigned char)span_first(size));
    VEC_PUSH(recording->pool, recording->build_ids, build_id_of(id));
    map_insert(recording->pool, &recording->build_ids_by_path, key_text(fields_text(&fields)),
               recording->build_ids.count - 1);
}

static void read_build_ids(struct recording *recording, struct fields *fields)
{
    while (fields->rest.length) {
        struct perf_event_header header = {0};
        fields_copy(fields, &header, sizeof header);
        struct span body = fields_take(fields, header.size - sizeof header, 1);
        add_build_id(recording, &(struct record){header.type, header.misc, body});
    }
}

static const char *take_text(const struct recording *recording, struct fields *fields)
{
    struct span text = fields_sized_text(fields);
    return pool_copy(recording->pool, text.at, text.length);
}

static void read_arguments(struct recording *recording, struct fields *fields)
{
    for (uint32_t count = fields_u32(fields); count && !fields->overran; count--)
        VEC_PUSH(recording->pool, recording->arguments, take_text(recording, fields));
}

static void name_event(struct recording *recording, uint64_t id, struct span name)
{
    struct event *event = recording_event(recording, id);
    if (event && name.length)
        event_set_name(recording->pool, event, text_keep(recording->pool, name));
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
            name_event(recording, fields_u64(&ids), name);
    }
}

void recording_add_feature(struct recording *recording, uint64_t feature, struct span content)
{
    struct fields fields = {content, false};
    if (!content.length)
        return;
    if (feature == FEATURE_BUILD_IDS)
        read_build_ids(recording, &fields);
    else if (feature == FEATURE_HOST)
        recording->host = take_text(recording, &fields);
    else if (feature == FEATURE_KERNEL_RELEASE)
        recording->kernel_release = take_text(recording, &fields);
    else if (feature == FEATURE_ARCHITECTURE)
        recording->architecture = take_text(recording, &fields);
    else if (feature == FEATURE_PROCESSOR)
        recording->processor = take_text(recording, &fields);
    else if (feature == FEATURE_ARGUMENTS)
        read_arguments(recording, &fields);
    else if (feature == FEATURE_EVENT_NAMES)
        read_event_names(recording, &fields);
    else if (feature == FEATURE_SPLIT)
        recording->is_split = fields_u64(&fields);
    else if (feature == FEATURE_CLOCK && fields_take(&fields, 2, sizeof(uint32_t)).length)
        recording->started_at = (double)fields_u64(&fields) / 1e9;
    recording_check(recording, &fields, "a part of the header");
}

static void add_piped_event(struct recording *recording, struct span body)
{
    struct fields start = {body, false};
    fields_u32(&start); /* type */
    uint32_t size = fields_u32(&start);
    recording_add_event(recording, span_head(body, size), span_from(body, size));
}

void recording_add_header_record(struct recording *recording, const struct record *record)
{
    struct fields fields = {record->body, false};
    uint64_t kind = fields_u64(&fields);
    if (record->type == RECORD_ATTRIBUTES && recording->is_pipe) {
        add_piped_event(recording, record->body);
    } else if (record->type == RECORD_BUILD_ID) {
        add_build_id(recording, record);
    } else if (record->type == RECORD_FEATURE) {
        recording_add_feature(recording, kind, fields.rest);
    } else if (record->type == RECORD_EVENT_UPDATE && kind == UPDATE_OF_NAME) {
        uint64_t id = fields_u64(&fields);
        name_event(recording, id, fields_text(&fields));
    }
}
