/* Walks the records a first time, to find the mappings, threads and times that count.c needs. */
#include "read/common/event.h"
#include "read/recording/recording.h"

/* Old kernel headers lack these flags of a record. */
enum {
    /* perf sets this flag on a fork that it makes up for a process that was already running. */
    MISC_IS_SYNTHESIZED = 1 << 13,
    MISC_HAS_BUILD_ID = 1 << 14, /* A mapping with this flag has a build ID in place of an inode. */
    /* A record of lost samples with this flag counts those that the user's filter dropped. */
    MISC_WAS_FILTERED = 1 << 15
};

/* The kernel lets a throttled event run again at its next tick, which is at most 10 ms later. */
#define LONGEST_THROTTLE 10000000
#define NEGLIGIBLE_THROTTLING 0.01

struct survey {
    struct recording *recording;
    VEC(uint64_t) throttled_since;
    struct map throttles_by_stream;
    double running, throttled;
    /*
     * PERF_RECORD_LOST counts lost samples by buffer, and PERF_RECORD_LOST_SAMPLES by event. One
     * loss may be in both, so the larger sum is used.
     */
    double lost_in_buffers, lost_by_events;
};

struct family *recording_family(struct recording *recording, const char *event)
{
    struct pool *pool = recording->pool;
    uint32_t at =
        *map_insert(pool, &recording->families_by_name,
                    key_string(event_family(pool, span_of(event))), recording->families.count);
    if (at == recording->families.count)
        VEC_PUSH(pool, recording->families, POOL_NEW(pool, struct family));
    return recording->families.at[at];
}

/*
 * Puts an event in the family that its name gives, and marks it if it is a duplicate. perf's pipe
 * format names events in later records, so this waits for the event's first sample or the walk's
 * end.
 */
static void join_family(struct recording *recording, struct event *event)
{
    const struct perf_event_attr *attr = &event->attr;
    event->family = recording_family(recording, event->name);
    event->family->measures_time |= event->measures_time;
    event->family->is_hardware |=
        attr->type != PERF_TYPE_SOFTWARE && attr->type != PERF_TYPE_TRACEPOINT;
    for (struct event **earlier = recording->events.at; *earlier != event; earlier++)
        event->is_duplicate |= (*earlier)->attr.type == attr->type &&
                               (*earlier)->attr.config == attr->config &&
                               !strcmp((*earlier)->name, event->name);
}

static void add_sample(void *context, const struct sample *sample)
{
    struct survey *survey = context;
    struct recording *recording = survey->recording;
    struct event *event = sample->event;
    if (!event->family)
        join_family(recording, event);
    sample->thread->samples++;
    time_range_include(&sample->thread->sampled, sample->ran.end);
    if (recording->samples++ == 0)
        recording->sampled.start = sample->ran.end;
    time_range_include(&recording->sampled, sample->ran.end);
    survey->running += (double)(sample->ran.end - sample->ran.start);
    if (event->measures_time && !event->is_duplicate)
        timeline_add(recording->pool, &event->family->timeline, sample->ran);
}

static void add_change(struct recording *recording, struct memory_change change, uint64_t time)
{
    change.time = time;
    change.order = recording->changes.count;
    VEC_PUSH(recording->pool, recording->changes, change);
}

static void add_mapping(struct recording *recording, const struct record *record,
                        struct fields *fields, uint64_t time)
{
    struct memory_change mapping = {.kind = CHANGE_MAP, .process = fields_u32(fields)};
    fields_u32(fields); /* Skip the thread ID. */
    mapping.start = fields_u64(fields);
    mapping.end = mapping.start + fields_u64(fields);
    mapping.offset = fields_u64(fields);
    struct binary_evidence file = {0};
    if (record->type == PERF_RECORD_MMAP2 && record->misc & MISC_HAS_BUILD_ID) {
        size_t size = (unsigned char)span_first(fields_take(fields, 4, 1));
        file.id = build_id_of(span_head(fields_take(fields, 20, 1), size));
    } else if (record->type == PERF_RECORD_MMAP2) {
        fields_u64(fields); /* Skip the device number. */
        file.inode = fields_u64(fields);
        file.generation = fields_u64(fields);
    }
    fields_u64_if(fields, record->type == PERF_RECORD_MMAP2); /* Skip the protection and flags. */
    uint16_t mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode > PERF_RECORD_MISC_USER)
        return;
    if (mode == PERF_RECORD_MISC_KERNEL)
        mapping.process = KERNEL_PROCESS;
    images_map(recording, fields_text(fields), file, &mapping);
    add_change(recording, mapping, time);
}

static void add_exec(struct recording *recording, struct fields *fields, uint64_t time)
{
    struct memory_change exec = {.kind = CHANGE_EXEC, .process = fields_u32(fields)};
    fields_u32(fields); /* Skip the thread ID. */
    exec.program = span_copy(recording->pool, fields_text(fields)).at;
    add_change(recording, exec, time);
}

static void add_fork_or_exit(struct recording *recording, const struct record *record,
                             struct fields *fields, uint64_t time)
{
    uint32_t process = fields_u32(fields), parent = fields_u32(fields), thread = fields_u32(fields);
    if (record->type == PERF_RECORD_EXIT) {
        recording->life.end = at_least(recording->life.end, time);
        process_get(recording, process)->has_exited |= thread == process;
    } else if (process != parent && !(record->misc & MISC_IS_SYNTHESIZED)) {
        struct memory_change fork = {.kind = CHANGE_FORK, .process = process, .parent = parent};
        add_change(recording, fork, time);
    }
}

/* Adds up throttled time. A throttle counts as LONGEST_THROTTLE unless its end comes sooner. */
static void add_throttle(struct survey *survey, bool starts, struct fields *fields)
{
    struct pool *pool = survey->recording->pool;
    uint64_t time = fields_u64(fields);
    fields_u64(fields); /* Skip the event's ID. */
    uint32_t at = *map_insert(pool, &survey->throttles_by_stream, key_number(fields_u64(fields)),
                              survey->throttled_since.count);
    VEC_EXTEND(pool, survey->throttled_since, (size_t)at + 1);
    uint64_t *since = &survey->throttled_since.at[at];
    if (starts)
        survey->throttled += LONGEST_THROTTLE;
    else if (*since && time - *since < LONGEST_THROTTLE)
        survey->throttled -= (double)(LONGEST_THROTTLE - (time - *since));
    *since = starts ? time : 0;
}

static void add_record(void *context, const struct record *record, uint64_t time)
{
    struct survey *survey = context;
    struct recording *recording = survey->recording;
    struct fields fields = {record->body, false};
    uint32_t type = record->type;
    if (type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2)
        add_mapping(recording, record, &fields, time);
    else if (type == PERF_RECORD_COMM && record->misc & PERF_RECORD_MISC_COMM_EXEC)
        add_exec(recording, &fields, time);
    else if (type == PERF_RECORD_FORK || type == PERF_RECORD_EXIT)
        add_fork_or_exit(recording, record, &fields, time);
    else if (type == PERF_RECORD_THROTTLE || type == PERF_RECORD_UNTHROTTLE)
        add_throttle(survey, type == PERF_RECORD_THROTTLE, &fields);
    else if (type == PERF_RECORD_LOST && fields_take(&fields, 1, sizeof(uint64_t)).length)
        survey->lost_in_buffers += (double)fields_u64(&fields);
    else if (type == PERF_RECORD_LOST_SAMPLES && !(record->misc & MISC_WAS_FILTERED))
        survey->lost_by_events += (double)fields_u64(&fields);
    else
        recording_add_header_record(recording, record);
    recording_check(recording, &fields, "a record");
    recording->has_hardware_trace |= type == RECORD_HARDWARE_TRACE;
    recording->has_deferred_stacks |= type == RECORD_DEFERRED_CALLCHAIN;
}

static int by_time(const void *left, const void *right)
{
    const struct memory_change *a = left, *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->order, b->order);
}

/* Puts the changes in the order of time, and builds each process's address spaces from them. */
static void build_spaces(struct recording *recording)
{
    VEC_SORT(recording->changes, by_time);
    VEC_EACH (change, recording->changes) {
        struct process *process = process_get(recording, change->process);
        if (change->kind != CHANGE_MAP || !process->newest_space) {
            struct address_space *space = POOL_NEW(recording->pool, struct address_space);
            space->earlier = process->newest_space;
            space->since = change->time;
            process->newest_space = space;
        }
        if (change->kind == CHANGE_FORK) {
            struct process *parent = process_get(recording, change->parent);
            parent->has_forked = true;
            process->newest_space->forked_from = parent->newest_space;
        }
        ranges_add(recording->pool, &process->newest_space->mappings, change->start, change->end,
                   (size_t)(change - recording->changes.at));
    }
    VEC_EACH (process, recording->processes)
        for (struct address_space *space = (*process)->newest_space; space; space = space->earlier)
            ranges_sort(&space->mappings);
    recording->kernel_process = process_get(recording, KERNEL_PROCESS);
}

/*
 * Returns the exec that started the command, or NULL. That exec must be the first sign of any
 * process: a later file of perf record --switch-output holds only the execs of children.
 */
static const struct memory_change *find_start(const struct recording *recording)
{
    VEC_EACH (change, recording->changes)
        if (change->process != KERNEL_PROCESS)
            return change->kind == CHANGE_EXEC ? change : NULL;
    return NULL;
}

/*
 * The kernel detaches perf from a process that execs a setuid or setgid program, and reports that
 * as an exit. Any other exec maps its program before the process can exit.
 */
static bool was_detached(struct recording *recording, const struct memory_change *change)
{
    const struct process *process = process_get(recording, change->process);
    return change->kind == CHANGE_EXEC && process->newest_space->since == change->time &&
           !process->newest_space->mappings.count && process->has_exited &&
           recording->lost_samples == 0;
}

static void follow_command(struct recording *recording, const struct memory_change *start)
{
    bool has_exited = process_get(recording, start->process)->has_exited, is_seen_whole = true;
    VEC_EACH (change, recording->changes) {
        if (was_detached(recording, change)) {
            recording->setuid_program = change->program;
            is_seen_whole &= change->process != start->process;
        }
    }
    recording->command = start->program;
    recording->life.start = start->time;
    recording->has_wall_time =
        has_exited && is_seen_whole && recording->has_times && recording->life.end > start->time;
    recording->stopped_early =
        !has_exited && recording->lost_samples == 0 && !recording->is_overwritten;
    if (recording->stopped_early && recording->is_pipe)
        input_fail(recording->input, "the recording is cut short: its command never exits");
}

void recording_survey(struct recording *recording)
{
    struct survey survey = {.recording = recording};
    images_start(recording);
    double skipped =
        recording_walk(recording, (struct record_visitor){add_sample, add_record, &survey});
    recording->lost_samples = larger(survey.lost_in_buffers, survey.lost_by_events) + skipped;
    double sampled = larger(survey.running, 1e9 * time_range_seconds(recording->sampled));
    recording->is_throttled = survey.throttled > NEGLIGIBLE_THROTTLING * sampled;
    recording->has_times = true;
    bool perf_started_command = false;
    VEC_EACH (event, recording->events) {
        const struct perf_event_attr *attr = &(*event)->attr;
        if (!(*event)->family)
            join_family(recording, *event);
        /*
         * perf's dummy event is ignored: under --delay it starts at the exec although the samples
         * start later, so it does not show that the whole run was sampled.
         */
        if (attr->type == PERF_TYPE_SOFTWARE && attr->config == PERF_COUNT_SW_DUMMY)
            continue;
        perf_started_command |= attr->enable_on_exec;
        recording->is_overwritten |= attr->write_backward;
        recording->has_times &= attr->sample_type & PERF_SAMPLE_TIME && attr->sample_id_all;
    }
    build_spaces(recording);
    const struct memory_change *start = find_start(recording);
    if (start && perf_started_command)
        follow_command(recording, start);
}
