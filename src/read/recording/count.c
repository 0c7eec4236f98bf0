/* The second walk over the records charges each sample to its place. */
#include "read/common/event.h"
#include "read/common/tally.h"
#include "read/recording/stacks.h"
#include "read/recording/survey.h"

/* Beyond this share, missing samples would pass for time off the CPU. */
#define NEGLIGIBLE_LOSS 0.01
/* With more events than counters, the events take turns, and their pauses would pass for it too. */
#define FEWEST_HARDWARE_COUNTERS 4

struct event_count {
    struct tally *tally;            /* It is NULL for an event that repeats another. */
    struct thread_costs *by_thread; /* The events of a family share it, if they follow time. */
    VEC(struct amount) by_hit; /* Samples without stacks add up here, and are tallied at the end. */
};

struct counter {
    struct survey *survey;
    struct sampler sampler;
    struct naming naming;
    struct sample_stack stack;
    struct tallies tallies;
    struct event_count *by_event;
};

static bool can_share_wall_time(const struct survey *survey)
{
    return survey->has_wall_time && !survey->is_throttled && !survey->is_overwritten &&
           survey->lost_samples <= NEGLIGIBLE_LOSS * survey->samples;
}

/* Each type of core has counters of its own, so the events of one family count once. */
static bool may_take_turns(const struct recording *recording)
{
    struct map families = {0};
    VEC_EACH (event, recording->events)
        if ((*event)->type != PERF_TYPE_SOFTWARE && (*event)->type != PERF_TYPE_TRACEPOINT)
            map_add(recording->pool, &families, key_string((*event)->family));
    return families.count > FEWEST_HARDWARE_COUNTERS;
}

/* The events of a family are those that share a timeline. */
static struct thread_costs *costs_of_family(const struct counter *counter,
                                            const struct timeline *timeline)
{
    const struct survey *survey = counter->survey;
    for (size_t i = 0; i < survey->timelines.count; i++)
        if (survey->timelines.at[i] == timeline && counter->by_event[i].by_thread)
            return counter->by_event[i].by_thread;
    return POOL_NEW(survey->recording->pool, struct thread_costs);
}

static void open_tallies(struct counter *counter)
{
    const struct survey *survey = counter->survey;
    const struct recording *recording = survey->recording;
    bool takes_turns = may_take_turns(recording);
    counter->by_event = POOL_ARRAY(recording->pool, struct event_count, recording->events.count);
    VEC_EACH (entry, recording->events) {
        const struct event *event = *entry;
        if (event_is_repeat(recording, event))
            continue;
        const struct timeline *timeline = survey->timelines.at[event->index];
        struct tally *tally = tallies_get(&counter->tallies, span_of(event->name));
        tally->kind = event_has_period(event) ? WEIGHS_EVENTS : WEIGHS_SAMPLES;
        tally->rows_have_samples = true;
        tally->rows_have_wall_time =
            timeline && can_share_wall_time(survey) && (event->is_clock || !takes_turns);
        tally->has_stacks = recording_wants_stacks(recording) && event_has_stacks(event);
        counter->by_event[event->index].tally = tally;
        if (timeline)
            counter->by_event[event->index].by_thread = costs_of_family(counter, timeline);
    }
}

static void add_sample(void *context, const struct perf_sample *sample)
{
    struct counter *counter = context;
    struct survey *survey = counter->survey;
    struct event_count *count = &counter->by_event[sample->event->index];
    struct tally *tally = count->tally;
    if (!tally)
        return;
    uint32_t hit = stack_start(&counter->stack, sample);
    double weight = tally->kind == WEIGHS_EVENTS ? (double)sample->period : 1, wall_time = 0;
    const struct timeline *timeline = survey->timelines.at[sample->event->index];
    if (tally->rows_have_wall_time && timeline)
        wall_time = timeline_share(timeline, sample_interval(sample), survey->life);
    if (count->by_thread)
        thread_costs_add(count->by_thread, &survey->threads, sample,
                         counter->naming.hits.at[hit].symbol, weight);
    if (tally->has_stacks) {
        stack_read(&counter->stack, hit);
        counter->naming.hits.at[hit].samples++;
        tally_add(&counter->tallies, tally, counter->stack.frames.at, counter->stack.frames.count,
                  (struct amount){weight, 1, weight * weight, wall_time});
        return;
    }
    VEC_EXTEND(survey->recording->pool, count->by_hit, (size_t)hit + 1);
    struct amount *sum = &count->by_hit.at[hit];
    *sum = (struct amount){sum->weight + weight, sum->samples + 1, sum->squares + weight * weight,
                           sum->wall_time + wall_time};
}

static void tally_hits(struct counter *counter, const struct event_count *count)
{
    for (size_t i = 0; i < count->by_hit.count; i++) {
        struct hit *hit = &counter->naming.hits.at[i];
        hit->samples += count->by_hit.at[i].samples;
        if (count->by_hit.at[i].samples > 0)
            tally_add(&counter->tallies, count->tally, &hit->symbol, 1, count->by_hit.at[i]);
    }
}

/* The profile is of one family, unless --event chose a single type of core from it. */
static void describe_threads(const struct counter *counter, struct profile *profile)
{
    struct survey *survey = counter->survey;
    const struct recording *recording = survey->recording;
    const char *family = event_family(recording->pool, span_of(profile->facts[FACT_EVENT]));
    VEC_EACH (event, recording->events) {
        struct thread_costs *costs = counter->by_event[(*event)->index].by_thread;
        if (costs && !strcmp((*event)->family, family) &&
            costs->samples == profile->figures[FIGURE_SAMPLES] && costs->seconds > 0) {
            thread_costs_describe(costs, &survey->threads, recording->reading->symbols, profile);
            survey->running_seconds = costs->seconds;
            return;
        }
    }
}

static void add_record(void *context, const struct record *record)
{
    sampler_take(&((struct counter *)context)->sampler, record);
}

static const struct event *wanted_clock(const struct survey *survey)
{
    const struct recording *recording = survey->recording;
    const char *wanted = recording->reading->options->event;
    VEC_EACH (entry, recording->events) {
        const struct event *event = *entry;
        struct span name = span_of(event->name);
        if (event_follows_time(event) &&
            (!wanted || event_matches(recording->pool, name, span_of(wanted))))
            return event;
    }
    return NULL;
}

/* A command that only sleeps has no samples, and neither has one that perf may not follow. */
static struct profile *add_idle_run(const struct recording *recording, const struct event *event)
{
    struct profile *profile = reading_add_run(recording->reading, NO_SPAN);
    event_describe(profile, span_of(event->name));
    profile_set_events(profile, 0, event->is_clock);
    profile->figures[FIGURE_SAMPLES] = 0;
    struct values values;
    values_clear(&values);
    values.of[METRIC_WALL_TIME] = values.of[METRIC_EVENTS] = values.of[METRIC_SAMPLES] = 0;
    values.of[METRIC_COVERAGE] = 0;
    values.of[METRIC_TIME] = event->is_clock ? 0 : ABSENT;
    profile_add_row(profile,
                    reading_symbol(recording->reading, recording->input, span_of("[unknown]"),
                                   span_of("[unknown]"), NO_SPAN),
                    &values);
    return profile;
}

struct profile *count_samples(struct survey *survey)
{
    struct recording *recording = survey->recording;
    bool is_idle =
        survey->samples == 0 && (can_share_wall_time(survey) || survey->unsampled_program);
    const struct event *idle = is_idle ? wanted_clock(survey) : NULL;
    if (idle)
        return add_idle_run(recording, idle);
    struct counter counter = {
        .survey = survey,
        .naming = {.images = &survey->images},
        .tallies = {.reading = recording->reading, .input = recording->input}};
    counter.sampler =
        (struct sampler){.recording = recording, .visit = add_sample, .context = &counter};
    counter.stack = stack_new(&survey->processes, &counter.naming);
    open_tallies(&counter);
    recording_each_record(recording, add_record, &counter);
    for (size_t i = 0; i < recording->events.count; i++)
        tally_hits(&counter, &counter.by_event[i]);
    struct profile *profile = tallies_finish(&counter.tallies);
    describe_threads(&counter, profile);
    naming_describe(&counter.naming, profile);
    naming_describe_loops(&counter.naming, profile);
    return profile;
}
