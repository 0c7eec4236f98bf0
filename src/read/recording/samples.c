#include "read/recording/samples.h"

/* Old kernel headers lack these flags. */
enum {
    READ_LOST = 1 << 4,
    BRANCHES_HAVE_INDEX = 1 << 17,
    BRANCHES_HAVE_COUNTERS = 1 << 19
};

#define NANOSECONDS 1000000000
#define WORD sizeof(uint64_t)

/* The processor's speed, in cycles per nanosecond, is estimated from these. */
#define USUAL_SPEED 3.0
#define LOWEST_SPEED 0.5
/* A gap between samples that is this much longer than expected holds time off the CPU. */
#define LONGEST_RUNNING_GAP 1.5

bool event_follows_time(const struct event *event)
{
    return !event->excludes_user && (event->is_clock || event->counts_cycles);
}

bool event_has_period(const struct event *event)
{
    return event->sample_type & (PERF_SAMPLE_PERIOD | PERF_SAMPLE_READ) || !event->has_frequency ||
           event->is_clock;
}

static size_t count_flags(uint64_t flags)
{
    return (size_t)__builtin_popcountll(flags);
}

static uint64_t word_at(struct span bytes, size_t index)
{
    return fields_u64(&(struct fields){span_from(bytes, index * WORD), false});
}

/* All events of one recording keep their id in the same place. */
static const struct event *event_of_sample(const struct recording *recording, struct span body)
{
    if (recording->events.count < 2)
        return recording->events.count ? recording->events.at[0] : NULL;
    uint64_t type = recording->events.at[0]->sample_type;
    uint64_t before = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
    if (type & PERF_SAMPLE_IDENTIFIER)
        return recording_event(recording, word_at(body, 0));
    return recording_event(recording,
                           type & PERF_SAMPLE_ID ? word_at(body, count_flags(type & before)) : 0);
}

uint64_t sampler_time_of(const struct sampler *sampler, const struct record *record)
{
    const struct event *event = recording_event(sampler->recording, 0);
    size_t words = record->body.length / WORD;
    if (event && event->sample_type & PERF_SAMPLE_IDENTIFIER) {
        const struct event *own =
            recording_event(sampler->recording, word_at(record->body, words - 1));
        event = own ? own : event;
    }
    if (!event || !(event->sample_type & PERF_SAMPLE_TIME))
        return sampler->record_count;
    uint64_t after =
        PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
    return event->stamps_all_records
               ? word_at(record->body, words - 1 - count_flags(event->sample_type & after))
               : 0;
}

/* A sample may hold the counters of its group. Each starts with its value, and has its ID later. */
struct counters {
    struct span bytes;
    size_t words_each, id_at;
};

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

static void take_user_state(struct fields *fields, struct perf_sample *sample)
{
    const struct event *event = sample->event;
    if (event->sample_type & PERF_SAMPLE_RAW)
        fields_take(fields, fields_u32(fields), 1);
    if (event->sample_type & PERF_SAMPLE_BRANCH_STACK) {
        uint64_t count = fields_u64(fields);
        fields_u64_if(fields, event->branch_sample_type & BRANCHES_HAVE_INDEX);
        fields_take(fields, count,
                    (event->branch_sample_type & BRANCHES_HAVE_COUNTERS ? 4 : 3) * WORD);
    }
    uint64_t abi = fields_u64_if(fields, event->sample_type & PERF_SAMPLE_REGS_USER);
    struct span registers = fields_take(fields, abi ? count_flags(event->user_registers) : 0, WORD);
    if (abi == PERF_SAMPLE_REGS_ABI_64)
        sample->user_registers = registers;
    struct span room =
        fields_take(fields, fields_u64_if(fields, event->sample_type & PERF_SAMPLE_STACK_USER), 1);
    sample->user_stack = span_head(room, fields_u64_if(fields, room.length));
}

/* Returns 0 where the period varies. The kernel turns a clock's frequency into a fixed period. */
static uint64_t fixed_period(const struct event *event)
{
    if (!event->has_frequency)
        return event->period;
    return event->is_clock && event->period ? NANOSECONDS / event->period : 0;
}

static struct counters decode(struct fields *fields, struct perf_sample *sample)
{
    const struct event *event = sample->event;
    uint64_t type = event->sample_type;
    fields_u64_if(fields, type & PERF_SAMPLE_IDENTIFIER);
    sample->address = fields_u64_if(fields, type & PERF_SAMPLE_IP);
    if (type & PERF_SAMPLE_TID) {
        sample->process = fields_u32(fields);
        sample->thread = fields_u32(fields);
    }
    if (type & PERF_SAMPLE_TIME)
        sample->time = fields_u64(fields);
    fields_u64_if(fields, type & PERF_SAMPLE_ADDR);
    fields_u64_if(fields, type & PERF_SAMPLE_ID);
    fields_u64_if(fields, type & PERF_SAMPLE_STREAM_ID);
    fields_u64_if(fields, type & PERF_SAMPLE_CPU);
    sample->period = type & PERF_SAMPLE_PERIOD ? fields_u64(fields) : fixed_period(event);
    struct counters counters = {NO_SPAN, 0, 0};
    if (type & PERF_SAMPLE_READ)
        counters = take_counters(fields, event->read_format);
    sample->callchain =
        fields_take(fields, fields_u64_if(fields, type & PERF_SAMPLE_CALLCHAIN), WORD);
    if (type & (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER))
        take_user_state(fields, sample);
    return counters;
}

/* Stores a value, and returns the one that the key had, or 0. */
static uint64_t exchange(struct sampler *sampler, struct key key, uint64_t value)
{
    struct pool *pool = sampler->recording->pool;
    uint32_t at = *map_insert(pool, &sampler->latest_by_key, key, sampler->latest.count);
    VEC_EXTEND(pool, sampler->latest, (size_t)at + 1);
    uint64_t earlier = sampler->latest.at[at];
    sampler->latest.at[at] = value;
    return earlier;
}

/*
 * Estimates how long a sample's cycles took. That is the gap since the thread's last sample, unless
 * the gap is too long for the processor's speed. A pause can only make that speed look lower, so
 * the estimate of it rises quickly and falls slowly.
 */
static double time_of_cycles(struct sampler *sampler, const struct perf_sample *sample)
{
    const struct event *event = sample->event;
    while (sampler->cycles_per_nanosecond.count <= event->index)
        VEC_PUSH(sampler->recording->pool, sampler->cycles_per_nanosecond, USUAL_SPEED);
    double *speed = &sampler->cycles_per_nanosecond.at[event->index];
    uint64_t last = exchange(sampler, key_pair(event->index, sample->thread), sample->time);
    double expected = (double)sample->period / *speed;
    if (!last || last >= sample->time)
        return expected;
    double gap = (double)(sample->time - last);
    *speed = larger(LOWEST_SPEED, *speed * (gap < expected ? 1.09 : 0.99));
    return gap <= LONGEST_RUNNING_GAP * expected ? gap : expected;
}

static void visit(struct sampler *sampler, struct perf_sample *sample)
{
    const struct event *event = sample->event;
    double running = event->is_clock ? (double)sample->period : 0;
    if (event->counts_cycles && event_has_period(event))
        running = time_of_cycles(sampler, sample);
    else if (event->counts_cycles && event->period)
        running = NANOSECONDS / (double)event->period;
    sample->running = running < (double)sample->time ? (uint64_t)running : sample->time;
    sampler->visit(sampler->context, sample);
}

/* Under :S a sample holds running totals, and each member weighs what its own has gained. */
static void visit_members(struct sampler *sampler, struct perf_sample sample,
                          struct counters counters)
{
    uint32_t owner = sample.event->is_inherited ? sample.thread : 0;
    for (size_t at = 0; at < counters.bytes.length / WORD; at += counters.words_each) {
        uint64_t total = word_at(counters.bytes, at),
                 id = word_at(counters.bytes, at + counters.id_at);
        struct key key = key_numbered((struct span){(const char *)&owner, sizeof owner}, id);
        uint64_t earlier = exchange(sampler, key, total);
        sample.event = recording_event(sampler->recording, id);
        sample.period = total - earlier;
        if (sample.event && total > earlier)
            visit(sampler, &sample);
    }
}

void sampler_take(struct sampler *sampler, const struct record *record)
{
    sampler->record_count++;
    if (record->type != PERF_RECORD_SAMPLE)
        return;
    /* Setting each field is much faster than clearing the whole. */
    struct perf_sample sample;
    sample.event = event_of_sample(sampler->recording, record->body);
    sample.mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
    sample.time = sampler->record_count;
    sample.process = sample.thread = 0;
    sample.user_registers = sample.user_stack = NO_SPAN;
    if (!sample.event) {
        sampler->samples_without_event++;
        return;
    }
    struct fields fields = {record->body, false};
    struct counters counters = decode(&fields, &sample);
    if (fields.overran)
        recording_check(sampler->recording, &fields, "a sample");
    if (counters.bytes.length && sample.event->read_format & PERF_FORMAT_ID)
        visit_members(sampler, sample, counters);
    else
        visit(sampler, &sample);
}
