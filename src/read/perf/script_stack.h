/*
 * Turns the frames of one sample into symbols and places. perf prints inlined calls as frames of
 * their own, above the real frame and at its address, and a source line under each. So a frame is
 * held until the next address shows that it is complete.
 */
#pragma once

#include "base/text.h"
#include "read/perf/frame_cache.h"
#include "read/perf/script_line.h"
#include "read/reading.h"

struct held_frame {
    size_t name, module, source; /* These are offsets into `held_text`. */
    uint64_t address;
    bool inlined;
};

/* The caller sets `reading`, `input` and `held_text.pool`. */
struct stack {
    struct reading *reading;
    const struct input *input;
    id_list frames; /* These are complete, and the leaf is first. */
    VEC(struct held_frame) held;
    struct text held_text;
    VEC(struct inlined_call) calls;
    struct frame_cache symbols; /* Its keys are the name and module as printed. */
};

void stack_clear(struct stack *stack);
void stack_add_frame(struct stack *stack, const struct frame *frame);
/* Returns the symbol of a frame. */
uint32_t stack_symbol(struct stack *stack, struct span name, struct span module);
/* Takes the line under a frame. */
void stack_add_source(struct stack *stack, struct span line);
/* Completes the frames that are held. */
void stack_settle(struct stack *stack);

/* Tells whether the next frame may be the one that the last was inlined into. */
static inline bool stack_awaits_caller(const struct stack *stack)
{
    return stack->held.count && VEC_LAST(stack->held).inlined;
}

/* Adds a real frame whose symbol is known. The stack must not await a caller. */
static inline void stack_add_symbol(struct stack *stack, uint32_t symbol)
{
    if (stack->held.count)
        stack_settle(stack);
    VEC_PUSH(stack->input->pool, stack->frames, symbol);
}
