#include "read/recording/stacks.h"

#define BRANCHES_ARE_STACK (1 << 11)
#define AARCH64_LINK_REGISTER 30
/* perf copies at most 64 KiB of stack, so only rules that go round in a circle reach this. */
#define MOST_UNWOUND_FRAMES 4096

bool event_has_stacks(const struct event *event)
{
    return event->sample_type & PERF_SAMPLE_CALLCHAIN;
}

bool stacks_can_be_read(const struct recording *recording, const struct event *event)
{
    return !(event->branch_sample_type & BRANCHES_ARE_STACK) &&
           (!(event->sample_type & PERF_SAMPLE_STACK_USER) ||
            span_is(span_of(recording->architecture), "x86_64"));
}

static struct code_address resolve(const struct sample_stack *stack, uint16_t mode,
                                   uint64_t address)
{
    struct images *images = stack->naming->images;
    const struct address_space *space = mode == PERF_RECORD_MISC_USER ? stack->user : NULL;
    if (mode == PERF_RECORD_MISC_KERNEL)
        space = stack->kernel;
    const struct mapping *mapping =
        processes_mapping(stack->processes, space, stack->sample->time, address);
    if (mapping)
        return (struct code_address){mapping->image, address - mapping->start + mapping->offset};
    return mode == PERF_RECORD_MISC_KERNEL ? (struct code_address){images_kernel(images), address}
                                           : (struct code_address){images_none(images), 0};
}

static void push(struct sample_stack *stack, uint32_t frame)
{
    VEC_PUSH(stack->processes->pool, stack->frames, frame);
}

struct sample_stack stack_new(const struct processes *processes, struct naming *naming)
{
    struct span architecture = span_of(naming->images->recording->architecture);
    struct sample_stack stack = {.processes = processes,
                                 .naming = naming,
                                 .kernel = processes_space(processes, KERNEL_PROCESS, UINT64_MAX)};
    if (span_is(architecture, "aarch64"))
        stack.link_register = LINK_REGISTER_SAMPLED;
    else if (span_starts(architecture, "ppc"))
        stack.link_register = LINK_REGISTER_IN_CHAIN;
    return stack;
}

uint32_t stack_start(struct sample_stack *stack, const struct perf_sample *sample)
{
    stack->sample = sample;
    if (!space_is_current(stack->user, sample->process, sample->time))
        stack->user = processes_space(stack->processes, sample->process, sample->time);
    return naming_hit(stack->naming, resolve(stack, sample->mode, sample->address));
}

static bool is_marker(uint64_t entry)
{
    return entry >= (uint64_t)PERF_CONTEXT_MAX;
}

/* Returns 0 at the end of the chain, and at a marker. */
static uint64_t peek_address(struct fields chain)
{
    uint64_t entry = fields_u64(&chain);
    return is_marker(entry) ? 0 : entry;
}

static uint64_t sampled_link_register(const struct perf_sample *sample)
{
    uint64_t wanted = UINT64_C(1) << AARCH64_LINK_REGISTER, sampled = sample->event->user_registers;
    struct fields values = {sample->user_registers, false};
    fields_take(&values, (uint64_t)__builtin_popcountll(sampled & (wanted - 1)), sizeof(uint64_t));
    return fields_u64_if(&values, sampled & wanted);
}

/*
 * A function that has not saved its return address is missing its caller in the chain, and the link
 * register has it. Once the function has made a call, the register points back into the function
 * itself; before that, it may repeat the chain's next entry. Neither names a further caller.
 */
static void add_linked_caller(struct sample_stack *stack, uint16_t mode,
                              struct code_address interrupted, struct fields *chain)
{
    uint64_t link = mode == PERF_RECORD_MISC_USER ? sampled_link_register(stack->sample) : 0;
    if (stack->link_register == LINK_REGISTER_IN_CHAIN && (link = peek_address(*chain)))
        fields_u64(chain);
    struct code_address address = resolve(stack, mode, link - 1);
    if (!link || link == peek_address(*chain) || address.image->kind == IMAGE_NONE)
        return;
    const struct symbols *symbols = stack->naming->images->recording->reading->symbols;
    uint32_t caller = naming_caller(stack->naming, address),
             at = naming_hit(stack->naming, interrupted);
    const struct hit *hit = &stack->naming->hits.at[at];
    if (symbols_whole(symbols, caller) != symbols_whole(symbols, hit->symbol))
        push(stack, caller);
    /* The kernel read the next entry from the slot where the return address has yet to be saved. */
    if (hit->has_unlinked_frame && peek_address(*chain))
        fields_u64(chain);
}

/*
 * A marker says whether the addresses after it are the kernel's or the user's. The first of them is
 * where that code was interrupted. The others are return addresses, whose calls lie just before
 * them. The first address of all is the sampled instruction again.
 */
static void add_chain(struct sample_stack *stack)
{
    uint16_t mode = stack->sample->mode;
    bool is_leaf = true, was_interrupted = true;
    for (struct fields chain = {stack->sample->callchain, false}; chain.rest.length;) {
        uint64_t entry = fields_u64(&chain);
        if (is_marker(entry)) {
            mode = entry == (uint64_t)PERF_CONTEXT_USER ? PERF_RECORD_MISC_USER
                                                        : PERF_RECORD_MISC_CPUMODE_UNKNOWN;
            if (entry == (uint64_t)PERF_CONTEXT_KERNEL)
                mode = PERF_RECORD_MISC_KERNEL;
            was_interrupted = true;
            continue;
        }
        /* POWER's kernel writes 0 in place of an entry that it knows to be false. */
        if (!entry && stack->link_register == LINK_REGISTER_IN_CHAIN)
            continue;
        struct code_address address = resolve(stack, mode, entry - !was_interrupted);
        if (!is_leaf || mode != stack->sample->mode)
            push(stack, naming_caller(stack->naming, address));
        if (was_interrupted && stack->link_register != LINK_REGISTER_NONE)
            add_linked_caller(stack, mode, address, &chain);
        is_leaf = was_interrupted = false;
    }
}

/* The last value is REGISTER_FRAME. */
struct registers {
    uint64_t of[REGISTER_COUNT + 1];
};

static struct registers sampled_registers(const struct perf_sample *sample)
{
    /* This maps perf's numbers to DWARF's. Flags and segments go to a slot that is overwritten. */
    enum {
        NONE = REGISTER_FRAME
    };
    static const uint8_t numbers[] = {0,    3,    2,    1,    4, 5, 6,  7,  16, NONE, NONE, NONE,
                                      NONE, NONE, NONE, NONE, 8, 9, 10, 11, 12, 13,   14,   15};
    struct registers registers = {{0}};
    struct fields values = {sample->user_registers, false};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (sample->event->user_registers >> i & 1)
            registers.of[numbers[i]] = fields_u64(&values);
    return registers;
}

/* What lies outside the copy of the stack, which starts at `top`, reads as 0. */
static uint64_t evaluate(struct register_rule rule, const struct registers *registers,
                         struct span copy, uint64_t top)
{
    uint64_t value = registers->of[rule.base] + (uint64_t)(int64_t)rule.offset;
    return rule.is_in_memory ? fields_u64(&(struct fields){span_from(copy, value - top), false})
                             : value;
}

static void unwind(struct sample_stack *stack)
{
    struct span copy = stack->sample->user_stack;
    struct registers registers = sampled_registers(stack->sample);
    uint64_t top = registers.of[REGISTER_STACK_POINTER];
    for (size_t depth = 0; registers.of[REGISTER_RETURN_ADDRESS] && depth < MOST_UNWOUND_FRAMES;
         depth++) {
        struct code_address address = resolve(stack, PERF_RECORD_MISC_USER,
                                              registers.of[REGISTER_RETURN_ADDRESS] - (depth > 0));
        if (depth || stack->sample->mode != PERF_RECORD_MISC_USER)
            push(stack, naming_caller(stack->naming, address));
        const struct unwind_rule *rule = naming_unwind_rule(stack->naming, address);
        if (!rule)
            return;
        registers.of[REGISTER_FRAME] = evaluate(rule->frame, &registers, copy, top);
        struct registers callers = registers;
        for (size_t i = 0; i < REGISTER_COUNT; i++) {
            struct register_rule own = rule->registers[i];
            /* An epilogue has popped what its rules still place just above the stack's top. */
            if (!own.is_in_memory || registers.of[own.base] + (uint64_t)(int64_t)own.offset >= top)
                callers.of[i] = evaluate(own, &registers, copy, top);
        }
        if (callers.of[REGISTER_STACK_POINTER] <= registers.of[REGISTER_STACK_POINTER])
            return;
        registers = callers;
    }
}

void stack_read(struct sample_stack *stack, uint32_t hit)
{
    stack->frames.count = 0;
    push(stack, stack->naming->hits.at[hit].symbol);
    add_chain(stack);
    if (stack->sample->user_registers.length && stack->sample->user_stack.length)
        unwind(stack);
}
