#include "read/perf/script_stack.h"

#include "read/perf/text.h"

void stack_clear(struct stack *stack)
{
    stack->frames.count = stack->held.count = stack->held_text.bytes.count = 0;
}

static size_t hold(struct stack *stack, struct span text)
{
    size_t start = stack->held_text.bytes.count;
    text_append(&stack->held_text, text);
    text_append(&stack->held_text, (struct span){"", 1});
    return start;
}

static const char *held(const struct stack *stack, size_t start)
{
    return stack->held_text.bytes.at + start;
}

static uint64_t address_value(struct span digits)
{
    uint64_t value = 0;
    for (const char *c = digits.at; c < span_end(digits); c++)
        value = value << 4 | (uint64_t)(is_digit(*c) ? *c - '0' : *c - 'a' + 10);
    return value;
}

void stack_add_frame(struct stack *stack, const struct frame *frame)
{
    struct held_frame next = {.address = address_value(frame->address), .inlined = frame->inlined};
    if (!stack_awaits_caller(stack) || VEC_LAST(stack->held).address != next.address)
        stack_settle(stack);
    next.name = hold(stack, frame->symbol);
    next.module = hold(stack, frame->module);
    /* The module's terminator serves as an empty source until a line gives one. */
    next.source = next.module + frame->module.length;
    VEC_PUSH(stack->input->pool, stack->held, next);
}

/* Turns a leaf that has no place yet into its line. */
static void place_leaf(struct stack *stack, struct span source)
{
    uint32_t *leaf = &stack->frames.at[0];
    if (!source.length || stack->reading->symbols->list.at[*leaf].place)
        return;
    *leaf = reading_place(
        stack->reading, stack->input,
        &(struct place){.whole = *leaf, .source = symbols_source(stack->reading->symbols, source)});
}

/* The lines of callers are left out: they would only split the call tree. */
void stack_add_source(struct stack *stack, struct span line)
{
    if (stack->held.count)
        VEC_LAST(stack->held).inlined |= span_ends(line, "(inlined)");
    if (stack->held.count && !stack->frames.count)
        VEC_LAST(stack->held).source = hold(stack, perf_source_line(line));
    else if (!stack->held.count && stack->frames.count == 1)
        place_leaf(stack, perf_source_line(line));
}

uint32_t stack_symbol(struct stack *stack, struct span name, struct span module)
{
    uint64_t hash = XXH3_64bits_withSeed(name.at, name.length, hash_span(module));
    uint32_t symbol = frame_cache_get(&stack->symbols, hash);
    if (symbol == NO_INDEX) {
        symbol =
            reading_symbol(stack->reading, stack->input, name.length ? name : span_of(PERF_UNKNOWN),
                           perf_module(module), NO_SPAN);
        frame_cache_put(stack->input->pool, &stack->symbols, hash, symbol);
    }
    return symbol;
}

static const struct source *source_of(const struct stack *stack, const struct held_frame *frame)
{
    return symbols_source(stack->reading->symbols, span_of(held(stack, frame->source)));
}

void stack_settle(struct stack *stack)
{
    if (!stack->held.count)
        return;
    struct pool *pool = stack->input->pool;
    const struct held_frame *real = &VEC_LAST(stack->held);
    struct span module = span_of(held(stack, real->module));
    uint32_t symbol = stack_symbol(stack, span_of(held(stack, real->name)), module);
    stack->calls.count = 0;
    for (const struct held_frame *call = real; call != stack->held.at;) {
        call--;
        VEC_PUSH(
            pool, stack->calls,
            (struct inlined_call){stack_symbol(stack, span_of(held(stack, call->name)), module),
                                  source_of(stack, call)});
    }
    if (stack->calls.count || source_of(stack, real))
        symbol = reading_place(stack->reading, stack->input,
                               &(struct place){.whole = symbol,
                                               .source = source_of(stack, real),
                                               .calls = stack->calls.at,
                                               .call_count = stack->calls.count});
    VEC_PUSH(pool, stack->frames, symbol);
    stack->held.count = stack->held_text.bytes.count = 0;
}
