#include "read/perf/script_samples.h"

#include "model/frames.h"
#include "read/perf/text.h"

/* perf prints a few samples slightly out of order. */
static const double tolerance = 0.01;

void samples_note_comment(struct samples *samples, struct span comment)
{
    struct timestamps *timestamps = &samples->timestamps;
    if (span_strip_prefix(&comment, "# sample duration :") && span_strip_suffix(&comment, "ms"))
        timestamps->declared_span =
            larger(timestamps->declared_span, number_parse(span_trim(comment)) / 1000);
}

static void timestamps_append(struct timestamps *whole, const struct timestamps *next)
{
    whole->earliest = -larger(-whole->earliest, -next->earliest);
    whole->latest = larger(whole->latest, next->latest);
    whole->largest_step_back = larger(larger(whole->largest_step_back, next->largest_step_back),
                                      whole->previous - next->first);
    whole->first = is_known(whole->first) ? whole->first : next->first;
    whole->previous = is_known(next->previous) ? next->previous : whole->previous;
    whole->declared_span = larger(whole->declared_span, next->declared_span);
    whole->is_truncated |= next->is_truncated;
}

/* Returns ABSENT if the file seems to be a part of a recording, or several recordings. */
static double timestamps_span(const struct timestamps *timestamps)
{
    double span = round_places(timestamps->latest - timestamps->earliest, 6);
    bool is_whole = !timestamps->is_truncated &&
                    timestamps->largest_step_back <= tolerance * span &&
                    span >= (1 - tolerance) * or_zero(timestamps->declared_span);
    return span > 0 && is_whole ? span : ABSENT;
}

static void timestamps_add(struct timestamps *timestamps, double time)
{
    timestamps_append(timestamps, &(struct timestamps){time, time, time, time, 0, ABSENT, false});
}

void samples_init(struct samples *samples, struct reading *reading, const struct input *input)
{
    *samples = (struct samples){
        .tallies = {.reading = reading, .input = input},
        .timestamps = {ABSENT, ABSENT, ABSENT, ABSENT, 0, ABSENT, false},
        .last_outermost = NO_INDEX,
        .stack = {.reading = reading, .input = input, .held_text = {.pool = input->pool}},
    };
}

void samples_open(struct samples *samples, const struct sample_header *header)
{
    const struct input *input = samples->tallies.input;
    struct tally *tally = tallies_get(&samples->tallies, header->event);
    enum weight_kind kind = is_known(header->period) ? WEIGHS_EVENTS : WEIGHS_SAMPLES;
    if (tally->stacks && tally->kind != kind)
        input_fail(input, "some samples of this event have a period and others have none");
    tally->kind = kind;
    tally->rows_have_samples = true;
    samples->tally = tally;
    samples->open = (struct period_sample){.period = kind == WEIGHS_EVENTS ? header->period : 1,
                                           .line = input->line};
    timestamps_add(&samples->timestamps, header->time);
    stack_clear(&samples->stack);
}

void samples_close(struct samples *samples)
{
    struct stack *stack = &samples->stack;
    if (!samples->tally)
        return;
    /* Unwinding failed, but the sample still counts. */
    if (!stack->frames.count && !stack->held.count)
        stack_add_frame(stack, &(struct frame){NO_SPAN, NO_SPAN, span_of(PERF_UNKNOWN), false});
    stack_settle(stack);
    double weight = samples->open.period;
    tally_add(&samples->tallies, samples->tally, stack->frames.at, stack->frames.count,
              (struct amount){.weight = weight, .samples = 1, .squares = weight * weight});
    samples->open.symbol = stack->frames.at[0];
    periods_add(&samples->tally->periods, samples->open);
    samples->last_outermost = VEC_LAST(stack->frames);
    samples->ends_oddly = false;
    samples->tally = NULL;
}

void samples_close_at_end(struct samples *samples)
{
    uint32_t usual = samples->last_outermost;
    samples_close(samples);
    const struct symbols *symbols = samples->tallies.reading->symbols;
    uint32_t outermost = samples->last_outermost;
    /* Editors drop the empty line too, but leave a stack that ends as others do. */
    samples->ends_oddly =
        outermost != usual && !frame_starts_thread(symbol_name(&symbols->list.at[outermost]));
}

bool samples_join(struct samples *whole, const struct samples *next)
{
    const uint32_t *symbols = tallies_merge(&whole->tallies, &next->tallies);
    if (!symbols)
        return false;
    losses_merge(&whole->losses, &next->losses);
    timestamps_append(&whole->timestamps, &next->timestamps);
    whole->ends_oddly = next->ends_oddly;
    if (next->last_outermost != NO_INDEX)
        whole->last_outermost = symbols[next->last_outermost];
    return true;
}

void samples_finish(struct samples *samples)
{
    struct profile *profile = tallies_finish(&samples->tallies);
    stack_order_check(
        samples->tallies.reading, profile,
        "run perf script with call-graph.order set to callee in perf's configuration");
    losses_describe(&samples->losses, profile);
    samples->timestamps.is_truncated |= samples->ends_oddly;
    profile->figures[FIGURE_SPAN] = timestamps_span(&samples->timestamps);
}
