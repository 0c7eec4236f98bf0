/* Splits perf.data into records, which may be compressed, and decodes the samples among them. */
#include "base/limits.h"
#include "read/recording/recording.h"

#include <zstd.h>

/* The buffer holds several of the largest records, and still fits in the processor's cache. */
#define BUFFER_SIZE (256 * KIBIBYTE)
#define NANOSECONDS 1000000000
#define WORD sizeof(uint64_t)

/* Old kernel headers lack these flags. */
enum {
    READ_LOST = 1 << 4,
    BRANCHES_HAVE_INDEX = 1 << 17,
    BRANCHES_HAVE_COUNTERS = 1 << 19
};

/* A stream gets its bytes in blocks, and a block may end in the middle of a record. */
struct stream {
    char *buffer;
    size_t length;
    /*
     * Trace data follows its record, and the record's size excludes it. `to_skip` counts the bytes
     * of such data that are still to come.
     */
    uint64_t to_skip;
};

struct walk {
    struct recording *recording;
    struct record_visitor visitor;
    struct pool *pool;
    struct stream stored, unpacked;
    ZSTD_DCtx *zstd;
    struct thread *thread; /* The last sample's thread is kept, as the next is often from it too. */
    uint64_t bytes_read, record_count;
    double samples_without_event;
    /* `previous` holds the time of each thread's last sample, and each counter's last total. */
    VEC(uint64_t) previous;
    struct map previous_by_key;
};

/* A sample may hold the counters of its group. A counter has its value first, and its ID later. */
struct counters {
    struct span bytes;
    size_t words_each, id_at;
};

static size_t count_flags(uint64_t flags)
{
    return (size_t)__builtin_popcountll(flags);
}

static uint64_t word_at(struct span bytes, size_t index)
{
    return fields_u64(&(struct fields){span_from(bytes, index * WORD), false});
}

/* All events of one recording have their ID at the same position in a sample. */
static struct event *event_of_sample(const struct recording *recording, struct span body)
{
    if (recording->events.count < 2)
        return recording->events.count ? recording->events.at[0] : NULL;
    uint64_t type = recording->events.at[0]->attr.sample_type;
    uint64_t before = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
    if (type & PERF_SAMPLE_IDENTIFIER)
        return recording_event(recording, word_at(body, 0));
    return recording_event(recording,
                           type & PERF_SAMPLE_ID ? word_at(body, count_flags(type & before)) : 0);
}

/* A record that is no sample has its time among the last few words. */
static uint64_t time_of_record(const struct walk *walk, struct span body)
{
    const struct event *event = recording_event(walk->recording, 0);
    size_t last = body.length / WORD - 1;
    if (event && event->attr.sample_type & PERF_SAMPLE_IDENTIFIER) {
        const struct event *own = recording_event(walk->recording, word_at(body, last));
        event = own ? own : event;
    }
    if (!event || !(event->attr.sample_type & PERF_SAMPLE_TIME))
        return walk->record_count;
    uint64_t after = event->attr.sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                                PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
    return event->attr.sample_id_all ? word_at(body, last - count_flags(after)) : 0;
}

static struct counters take_counters(struct fields *fields, uint64_t format)
{
    size_t times =
        count_flags(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    size_t words = 1 + count_flags(format & (PERF_FORMAT_ID | READ_LOST));
    if (!(format & PERF_FORMAT_GROUP))
        return (struct counters){fields_take(fields, words + times, WORD), words + times,
                                 1 + times};
    uint64_t count = fields_u64(fields);
    fields_take(fields, times, WORD);
    return (struct counters){fields_take(fields, count, words * WORD), words, 1};
}

static void take_user_state(struct fields *fields, struct sample *sample)
{
    const struct perf_event_attr *attr = &sample->event->attr;
    if (attr->sample_type & PERF_SAMPLE_RAW)
        fields_take(fields, fields_u32(fields), 1);
    if (attr->sample_type & PERF_SAMPLE_BRANCH_STACK) {
        uint64_t count = fields_u64(fields);
        fields_u64_if(fields, attr->branch_sample_type & BRANCHES_HAVE_INDEX);
        fields_take(fields, count,
                    (attr->branch_sample_type & BRANCHES_HAVE_COUNTERS ? 4 : 3) * WORD);
    }
    uint64_t abi = fields_u64_if(fields, attr->sample_type & PERF_SAMPLE_REGS_USER);
    struct span registers =
        fields_take(fields, abi ? count_flags(attr->sample_regs_user) : 0, WORD);
    if (abi == PERF_SAMPLE_REGS_ABI_64)
        sample->user_registers = registers;
    struct span room =
        fields_take(fields, fields_u64_if(fields, attr->sample_type & PERF_SAMPLE_STACK_USER), 1);
    sample->user_stack = span_head(room, fields_u64_if(fields, room.length));
}

/*
 * Returns the period that all of an event's samples have, or 0 if it varies. The kernel turns a
 * clock's frequency into a fixed period.
 */
static uint64_t fixed_period(const struct event *event)
{
    if (!event->attr.freq)
        return event->attr.sample_period;
    return event->is_clock && event->attr.sample_freq ? NANOSECONDS / event->attr.sample_freq : 0;
}

/* Stores a value under a key in `previous`, and returns the key's old value, or 0 at first. */
static uint64_t exchange(struct walk *walk, struct key key, uint64_t value)
{
    uint32_t at = *map_insert(walk->pool, &walk->previous_by_key, key, walk->previous.count);
    VEC_EXTEND(walk->pool, walk->previous, (size_t)at + 1);
    uint64_t earlier = walk->previous.at[at];
    walk->previous.at[at] = value;
    return earlier;
}

/*
 * Estimates the nanoseconds that a sample's cycles took, as the gap since the thread's last sample.
 * If there is no such gap, or it is so long that it must include time off the CPU, the cycles are
 * divided by the processor's estimated speed instead. A pause can only make the speed look lower,
 * so that estimate rises quickly and falls slowly.
 */
static double time_of_cycles(struct walk *walk, const struct sample *sample)
{
    const double usual_speed = 3, lowest_speed = 0.5, longest_gap = 1.5;
    double *speed = &sample->event->cycles_per_nanosecond;
    *speed = *speed > 0 ? *speed : usual_speed;
    uintptr_t event = (uintptr_t)sample->event;
    uint64_t last =
        exchange(walk, key_numbered(KEY_BYTES(event).text, sample->thread->id), sample->ran.end);
    double expected = (double)sample->period / *speed;
    if (!last || last >= sample->ran.end)
        return expected;
    double gap = (double)(sample->ran.end - last);
    *speed = larger(lowest_speed, *speed * (gap < expected ? 1.09 : 0.99));
    return gap <= longest_gap * expected ? gap : expected;
}

static void visit_sample(struct walk *walk, struct sample *sample)
{
    const struct event *event = sample->event;
    double running = event->is_clock ? (double)sample->period : 0;
    if (event->counts_cycles && event->has_period)
        running = time_of_cycles(walk, sample);
    else if (event->counts_cycles && event->attr.sample_freq)
        running = NANOSECONDS / (double)event->attr.sample_freq;
    sample->ran.start = running < (double)sample->ran.end ? sample->ran.end - (uint64_t)running : 0;
    walk->visitor.sample(walk->visitor.context, sample);
}

/*
 * Under perf's modifier :S, a sample holds the running total of each event in its group. Each event
 * gets a sample whose period is the increase since the group's last sample.
 */
static void visit_group(struct walk *walk, struct sample sample, struct counters counters)
{
    uint32_t owner = sample.event->attr.inherit ? sample.thread->id : 0;
    for (size_t at = 0; at < counters.bytes.length / WORD; at += counters.words_each) {
        uint64_t total = word_at(counters.bytes, at);
        uint64_t id = word_at(counters.bytes, at + counters.id_at);
        uint64_t earlier = exchange(walk, key_numbered(KEY_BYTES(owner).text, id), total);
        sample.event = recording_event(walk->recording, id);
        sample.period = total - earlier;
        if (sample.event && total > earlier)
            visit_sample(walk, &sample);
    }
}

static void decode_sample(struct walk *walk, const struct record *record)
{
    struct sample sample;
    if (!(sample.event = event_of_sample(walk->recording, record->body))) {
        walk->samples_without_event++;
        return;
    }
    const struct perf_event_attr *attr = &sample.event->attr;
    uint64_t type = attr->sample_type;
    struct fields fields = {record->body, false};
    sample.mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    fields_u64_if(&fields, type & PERF_SAMPLE_IDENTIFIER);
    sample.address = fields_u64_if(&fields, type & PERF_SAMPLE_IP);
    uint32_t process = type & PERF_SAMPLE_TID ? fields_u32(&fields) : 0;
    uint32_t thread = type & PERF_SAMPLE_TID ? fields_u32(&fields) : 0;
    if (!walk->thread || walk->thread->id != thread || walk->thread->process_id != process)
        walk->thread = thread_get(walk->recording, process, thread);
    sample.thread = walk->thread;
    sample.ran.end = type & PERF_SAMPLE_TIME ? fields_u64(&fields) : walk->record_count;
    fields_u64_if(&fields, type & PERF_SAMPLE_ADDR);
    fields_u64_if(&fields, type & PERF_SAMPLE_ID);
    fields_u64_if(&fields, type & PERF_SAMPLE_STREAM_ID);
    fields_u64_if(&fields, type & PERF_SAMPLE_CPU);
    sample.period = type & PERF_SAMPLE_PERIOD ? fields_u64(&fields) : fixed_period(sample.event);
    struct counters counters = {NO_SPAN, 0, 0};
    if (type & PERF_SAMPLE_READ)
        counters = take_counters(&fields, attr->read_format);
    sample.callchain =
        fields_take(&fields, fields_u64_if(&fields, type & PERF_SAMPLE_CALLCHAIN), WORD);
    sample.user_registers = sample.user_stack = NO_SPAN;
    if (type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER))
        take_user_state(&fields, &sample);
    if (fields.overran)
        input_fail(walk->recording->input, "the recording is damaged: a sample is too short");
    if (counters.bytes.length && attr->read_format & PERF_FORMAT_ID)
        visit_group(walk, sample, counters);
    else
        visit_sample(walk, &sample);
}

static uint64_t payload_after(const struct record *record)
{
    struct fields fields = {record->body, false};
    if (record->type == RECORD_HARDWARE_TRACE)
        return fields_u64(&fields);
    return record->type == RECORD_TRACING_DATA ? fields_u32(&fields) : 0;
}

static void unpack(struct walk *walk, const struct record *record);

/* Visits the whole records in a stream's buffer, and keeps the bytes that are left. */
static void drain(struct walk *walk, struct stream *stream)
{
    struct span rest = {stream->buffer, stream->length};
    for (struct perf_event_header header;;) {
        size_t skipped = at_most(stream->to_skip, rest.length);
        rest = span_from(rest, skipped);
        stream->to_skip -= skipped;
        if (rest.length < sizeof header)
            break;
        memcpy(&header, rest.at, sizeof header);
        bool is_packed =
            header.type == RECORD_COMPRESSED || header.type == RECORD_COMPRESSED_PADDED;
        if (header.size < sizeof header || !header.type || header.type > UINT8_MAX ||
            (is_packed && stream == &walk->unpacked))
            input_fail(walk->recording->input, "the recording is damaged: a record makes no sense");
        if (rest.length < header.size)
            break;
        struct record record = {
            header.type, header.misc, {rest.at + sizeof header, header.size - sizeof header}};
        walk->record_count++;
        if (record.type == PERF_RECORD_SAMPLE)
            decode_sample(walk, &record);
        else if (is_packed)
            unpack(walk, &record);
        else if (walk->visitor.other)
            walk->visitor.other(walk->visitor.context, &record, time_of_record(walk, record.body));
        stream->to_skip = payload_after(&record);
        rest = span_from(rest, header.size);
    }
    memmove(stream->buffer, rest.at, stream->length = rest.length);
}

/* The compressed records of one file continue one zstd stream. */
static void unpack(struct walk *walk, const struct record *record)
{
    struct stream *stream = &walk->unpacked;
    struct fields fields = {record->body, false};
    struct span packed = record->type == RECORD_COMPRESSED
                             ? record->body
                             : fields_take(&fields, fields_u64(&fields), 1);
    recording_check(walk->recording, &fields, "a compressed record");
    if (!walk->zstd && !(walk->zstd = ZSTD_createDCtx()))
        pool_fail_memory(walk->pool);
    ZSTD_inBuffer from = {packed.at, packed.length, 0};
    for (bool filled = true; filled || from.pos < from.size;) {
        ZSTD_outBuffer into = {stream->buffer, BUFFER_SIZE, stream->length};
        size_t status = ZSTD_decompressStream(walk->zstd, &into, &from);
        if (ZSTD_isError(status))
            input_fail(walk->recording->input, "a compressed record cannot be unpacked: %s",
                       ZSTD_getErrorName(status));
        filled = into.pos == into.size;
        stream->length = into.pos;
        drain(walk, stream);
    }
}

static void walk_file(struct walk *walk, int descriptor, uint64_t offset, uint64_t size)
{
    const struct input *input = walk->recording->input;
    struct stream *stream = &walk->stored;
    if (walk->zstd)
        ZSTD_DCtx_reset(walk->zstd, ZSTD_reset_session_only);
    for (uint64_t end = offset + size, count; offset < end; offset += count) {
        count = at_most(end - offset, BUFFER_SIZE - stream->length);
        recording_read_bytes(walk->recording, descriptor, offset, stream->buffer + stream->length,
                             count);
        stream->length += count;
        drain(walk, stream);
        if (input->progress)
            input->progress(input->path, walk->bytes_read += count, input->progress_context);
    }
    if (stream->length || stream->to_skip || walk->unpacked.length)
        recording_fail_truncated(walk->recording);
}

static void release(void *walk)
{
    ZSTD_freeDCtx(((struct walk *)walk)->zstd);
}

double recording_walk(struct recording *recording, struct record_visitor visitor)
{
    struct pool *pool = pool_child(recording->pool);
    struct walk *walk = POOL_NEW(pool, struct walk);
    *walk = (struct walk){.recording = recording, .visitor = visitor, .pool = pool};
    pool_defer(pool, release, walk);
    walk->stored.buffer = pool_resize(pool, NULL, BUFFER_SIZE, 1);
    walk->unpacked.buffer = pool_resize(pool, NULL, BUFFER_SIZE, 1);
    /* Both walks must give a sample the same running time, so they start from the same speed. */
    VEC_EACH (event, recording->events)
        (*event)->cycles_per_nanosecond = 0;
    walk_file(walk, recording->descriptor, recording->data_offset, recording->data_size);
    VEC_EACH (path, recording->thread_files) {
        struct input *file = input_open(pool, *path);
        struct stat status;
        if (fstat(file->seekable, &status))
            input_fail(file, "it is not a file as perf record --threads writes them");
        walk_file(walk, file->seekable, 0, (uint64_t)status.st_size);
        input_close(file);
    }
    double skipped = walk->samples_without_event;
    pool_free(pool);
    return skipped;
}
