#include "read/recording/survey.h"

/* Old kernel headers lack these flags of a record. */
enum {
    MISC_IS_EXEC = 1 << 13,      /* A thread's name changed because of an exec. */
    MISC_IS_MADE_UP = 1 << 13,   /* A fork happened before perf attached. */
    MISC_HAS_BUILD_ID = 1 << 14, /* A mapping has a build ID in place of an inode. */
    MISC_WAS_FILTERED = 1 << 15  /* Samples were lost because the user asked to drop them. */
};

/* The kernel lets a throttled event run again at its next tick, at most this much later. */
#define LONGEST_THROTTLE 10000000
#define NEGLIGIBLE_THROTTLING 0.01

struct surveyor {
    struct survey *survey;
    struct pool *pool;
    struct sampler sampler;
    struct map timelines_by_family, exited_processes, throttles_by_stream;
    VEC(uint64_t) throttled_since;

    bool was_launched; /* perf started the command, and did not attach to it. */
    double running, throttled;
    double lost_in_buffers, lost_by_events; /* perf may report one loss in both ways. */
};

/* The core types of a hybrid CPU share a timeline. */
static void add_timelines(struct surveyor *surveyor)
{
    struct pool *pool = surveyor->pool;
    struct survey *survey = surveyor->survey;
    while (survey->timelines.count < survey->recording->events.count) {
        const struct event *event = survey->recording->events.at[survey->timelines.count];
        struct timeline *timeline = NULL;
        if (event_follows_time(event) && !event_is_repeat(survey->recording, event)) {
            uint32_t first = *map_insert(pool, &surveyor->timelines_by_family,
                                         key_string(event->family), event->index);
            timeline = first == event->index ? POOL_NEW(pool, struct timeline)
                                             : survey->timelines.at[first];
        }
        VEC_PUSH(pool, survey->timelines, timeline);
    }
}

static void add_sample(void *context, const struct perf_sample *sample)
{
    struct surveyor *surveyor = context;
    struct survey *survey = surveyor->survey;
    if (sample->event->index >= survey->timelines.count)
        add_timelines(surveyor);
    threads_add_sample(&survey->threads, sample->process, sample->thread, sample->time);
    if (survey->samples++ == 0)
        survey->sampled.start = sample->time;
    time_range_include(&survey->sampled, sample->time);
    surveyor->running += (double)sample->running;
    struct timeline *timeline = survey->timelines.at[sample->event->index];
    if (timeline)
        timeline_add(surveyor->pool, timeline, sample_interval(sample));
}

static void take_file_identity(struct fields *fields, uint16_t misc, struct binary_evidence *file)
{
    if (misc & MISC_HAS_BUILD_ID) {
        size_t size = (unsigned char)span_first(fields_take(fields, 4, 1));
        file->id = build_id_of(span_head(fields_take(fields, 20, 1), size));
    } else {
        fields_u64(fields); /* device */
        file->inode = fields_u64(fields);
        file->generation = fields_u64(fields);
    }
    fields_u64(fields); /* protection and flags */
}

static void add_mapping(struct survey *survey, const struct record *record, struct fields *fields,
                        uint64_t time)
{
    struct memory_change change = {.kind = CHANGE_MAP, .process = fields_u32(fields), .time = time};
    struct mapping *mapping = &change.mapping;
    struct binary_evidence file = {0};
    fields_u32(fields); /* thread */
    mapping->start = fields_u64(fields);
    mapping->end = mapping->start + fields_u64(fields);
    mapping->offset = fields_u64(fields);
    if (record->type == PERF_RECORD_MMAP2)
        take_file_identity(fields, record->misc, &file);
    uint16_t mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode > PERF_RECORD_MISC_USER)
        return;
    if (mode == PERF_RECORD_MISC_KERNEL)
        change.process = KERNEL_PROCESS;
    images_map(&survey->images, change.process, fields_text(fields), file, mapping);
    processes_add(&survey->processes, change);
}

static void add_exec(struct survey *survey, struct fields *fields, uint64_t time)
{
    struct memory_change change = {
        .kind = CHANGE_EXEC, .process = fields_u32(fields), .time = time};
    fields_u32(fields); /* thread */
    struct span name = fields_text(fields);
    change.program = pool_copy(survey->recording->pool, name.at, name.length);
    processes_add(&survey->processes, change);
}

static void add_fork_or_exit(struct surveyor *surveyor, const struct record *record,
                             struct fields *fields, uint64_t time)
{
    struct survey *survey = surveyor->survey;
    uint32_t process = fields_u32(fields), parent = fields_u32(fields), thread = fields_u32(fields);
    if (record->type == PERF_RECORD_EXIT) {
        survey->life.end = time > survey->life.end ? time : survey->life.end;
        if (thread == process)
            map_add(surveyor->pool, &surveyor->exited_processes, key_number(process));
    } else if (process != parent && !(record->misc & MISC_IS_MADE_UP)) {
        processes_add(&survey->processes,
                      (struct memory_change){
                          .kind = CHANGE_FORK, .process = process, .parent = parent, .time = time});
    }
}

/* A throttle counts as the longest, until its end shows that it was shorter. */
static void add_throttle(struct surveyor *surveyor, const struct record *record,
                         struct fields *fields)
{
    uint64_t time = fields_u64(fields);
    fields_u64(fields); /* id */
    uint32_t at = *map_insert(surveyor->pool, &surveyor->throttles_by_stream,
                              key_number(fields_u64(fields)), surveyor->throttled_since.count);
    VEC_EXTEND(surveyor->pool, surveyor->throttled_since, (size_t)at + 1);
    uint64_t *since = &surveyor->throttled_since.at[at];
    if (record->type == PERF_RECORD_THROTTLE)
        surveyor->throttled += LONGEST_THROTTLE;
    else if (*since && time - *since < LONGEST_THROTTLE)
        surveyor->throttled -= (double)(LONGEST_THROTTLE - (time - *since));
    *since = record->type == PERF_RECORD_THROTTLE ? time : 0;
}

/* Under --delay only perf's own dummy event starts at the exec, and the samples miss the start. */
static void note_events(struct surveyor *surveyor)
{
    struct survey *survey = surveyor->survey;
    survey->has_times = true;
    VEC_EACH (entry, survey->recording->events) {
        const struct event *event = *entry;
        if (event->type == PERF_TYPE_SOFTWARE && event->config == PERF_COUNT_SW_DUMMY)
            continue;
        surveyor->was_launched |= event->starts_at_exec;
        survey->is_overwritten |= event->overwrites;
        survey->has_times &= event->sample_type & PERF_SAMPLE_TIME && event->stamps_all_records;
    }
}

static void add_other_record(struct surveyor *surveyor, const struct record *record)
{
    struct survey *survey = surveyor->survey;
    struct fields fields = {record->body, false};
    uint64_t time = sampler_time_of(&surveyor->sampler, record);
    uint32_t type = record->type;
    if (type == PERF_RECORD_MMAP || type == PERF_RECORD_MMAP2)
        add_mapping(survey, record, &fields, time);
    else if (type == PERF_RECORD_COMM && record->misc & MISC_IS_EXEC)
        add_exec(survey, &fields, time);
    else if (type == PERF_RECORD_FORK || type == PERF_RECORD_EXIT)
        add_fork_or_exit(surveyor, record, &fields, time);
    else if (type == PERF_RECORD_THROTTLE || type == PERF_RECORD_UNTHROTTLE)
        add_throttle(surveyor, record, &fields);
    else if (type == PERF_RECORD_LOST && fields_take(&fields, 1, sizeof(uint64_t)).length)
        surveyor->lost_in_buffers += (double)fields_u64(&fields);
    else if (type == RECORD_LOST_SAMPLES && !(record->misc & MISC_WAS_FILTERED))
        surveyor->lost_by_events += (double)fields_u64(&fields);
    else
        recording_add_header_record(survey->recording, record);
    recording_check(survey->recording, &fields, "a record");
    survey->has_hardware_trace |= type == RECORD_HARDWARE_TRACE;
    survey->has_deferred_stacks |= type == RECORD_DEFERRED_CALLCHAIN;
}

static void add_record(void *context, const struct record *record)
{
    struct surveyor *surveyor = context;
    sampler_take(&surveyor->sampler, record);
    if (record->type != PERF_RECORD_SAMPLE)
        add_other_record(surveyor, record);
}

/*
 * Returns the exec that started the command. No process can have been seen before it: a later piece
 * of perf record --switch-output starts with a running command, and holds only its children's
 * execs.
 */
static const struct memory_change *find_start(const struct surveyor *surveyor)
{
    VEC_EACH (change, surveyor->survey->processes.changes)
        if (change->process != KERNEL_PROCESS)
            return surveyor->was_launched && change->kind == CHANGE_EXEC ? change : NULL;
    return NULL;
}

static bool has_exited(const struct surveyor *surveyor, uint32_t process)
{
    return map_get(&surveyor->exited_processes, key_number(process)) != NO_INDEX;
}

/*
 * The kernel detaches perf from a process that execs a setuid or setgid program, and reports that
 * as an exit. Any other exec maps its program before the process can exit.
 */
static bool was_detached(const struct surveyor *surveyor, const struct memory_change *exec)
{
    const struct survey *survey = surveyor->survey;
    const struct address_space *space =
        processes_space(&survey->processes, exec->process, exec->time);
    return !space->mappings.count && space->until == UINT64_MAX &&
           has_exited(surveyor, exec->process) && survey->lost_samples == 0;
}

static void follow_command(const struct surveyor *surveyor)
{
    struct survey *survey = surveyor->survey;
    const struct memory_change *start = find_start(surveyor);
    bool has_ended = start && has_exited(surveyor, start->process);
    VEC_EACH (change, survey->processes.changes) {
        if (start && change->kind == CHANGE_EXEC && was_detached(surveyor, change)) {
            survey->unsampled_program = change->program;
            has_ended &= change->process != start->process;
        }
    }
    if (!start)
        return;
    survey->command = start->program;
    survey->life.start = start->time;
    survey->has_wall_time = has_ended && survey->has_times && survey->life.end > start->time;
    survey->stopped_early = !has_exited(surveyor, start->process) && survey->lost_samples == 0 &&
                            !survey->is_overwritten;
    if (survey->stopped_early && survey->recording->is_pipe)
        input_fail(survey->recording->input, "the recording is cut short: its command never exits");
}

static void finish(struct surveyor *surveyor)
{
    struct survey *survey = surveyor->survey;
    note_events(surveyor);
    add_timelines(surveyor);
    processes_replay(&survey->processes);
    threads_find_workers(&survey->threads, &survey->processes);
    survey->lost_samples = larger(surveyor->lost_in_buffers, surveyor->lost_by_events) +
                           (double)surveyor->sampler.samples_without_event;
    double sampled =
        larger(surveyor->running, (double)(survey->sampled.end - survey->sampled.start));
    survey->is_throttled = surveyor->throttled > NEGLIGIBLE_THROTTLING * sampled;
    follow_command(surveyor);
    survey->images.was_launched = survey->command;
    survey->images.duration =
        interval_seconds(survey->has_wall_time ? survey->life : survey->sampled);
}

struct survey *survey_take(struct recording *recording)
{
    struct pool *pool = recording->pool;
    struct survey *survey = POOL_NEW(pool, struct survey);
    survey->recording = survey->images.recording = recording;
    survey->processes.pool = survey->threads.pool = pool;
    struct surveyor surveyor = {.survey = survey, .pool = pool};
    surveyor.sampler =
        (struct sampler){.recording = recording, .visit = add_sample, .context = &surveyor};
    recording_each_record(recording, add_record, &surveyor);
    finish(&surveyor);
    return survey;
}
