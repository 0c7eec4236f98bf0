/* Walks the records a second time, after survey.c, and charges each sample to its stack. */
#include "read/common/event.h"
#include "read/recording/recording.h"

/* Lost samples look like sleep, so rows get no wall time if over this fraction was lost. */
#define NEGLIGIBLE_LOSS 0.01
/*
 * With more hardware events than this, the kernel may multiplex them. An event's pauses would then
 * look like sleep, so rows get no wall time.
 */
#define FEWEST_HARDWARE_COUNTERS 4
/* perf copies at most 64 KiB of stack, so only unwind rules that go in a circle get this deep. */
#define MOST_UNWOUND_FRAMES 4096
#define AARCH64_LINK_REGISTER 30

struct count {
    struct recording *recording;
    /* On POWER and AArch64, a call leaves its return address in a link register. */
    bool is_power, is_aarch64;
    double samples;
    const struct sample *sample;
    id_list frames; /* The current sample's stack has its leaf first. */
};

/*
 * `of` is indexed by DWARF's register numbers. The extra slot, REGISTER_FRAME, holds the caller's
 * stack pointer.
 */
struct registers {
    uint64_t of[REGISTER_COUNT + 1];
};

/*
 * A JIT may map one range of addresses many times, and these equal ranges are sorted by time.
 * Returns the index of the earliest that was mapped after `time`, given that `last` is one such.
 */
static size_t first_after(const struct recording *recording, const range_list *mappings,
                          const struct range *last, uint64_t time)
{
    size_t low = last->first_equal, high = (size_t)(last - mappings->at);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (recording->changes.at[mappings->at[middle].value].time > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Returns the mapping that held an address in a process at a given time, or NULL. */
static const struct memory_change *process_mapping(const struct recording *recording,
                                                   const struct process *process, uint64_t time,
                                                   uint64_t address)
{
    const struct address_space *space = process->newest_space;
    while (space && space->since > time)
        space = space->earlier;
    const struct memory_change *latest = NULL;
    /* A child has the mappings that its parent had at the time of the fork. */
    for (; space && !latest; time = space->since, space = space->forked_from) {
        for (const struct range *range = ranges_find(&space->mappings, address); range;) {
            const struct memory_change *change = &recording->changes.at[range->value];
            size_t searched_from = range->first_equal;
            if (change->time > time)
                searched_from = first_after(recording, &space->mappings, range, time);
            else if (!latest || change > latest)
                latest = change;
            range = ranges_find_before(&space->mappings, searched_from, address);
        }
    }
    return latest;
}

/* Returns the site at an address of the sample's process, or of the kernel if `mode` says so. */
static struct site *resolve(const struct count *count, uint16_t mode, uint64_t address)
{
    struct recording *recording = count->recording;
    bool in_kernel = mode == PERF_RECORD_MISC_KERNEL;
    const struct process *process =
        in_kernel ? recording->kernel_process : count->sample->thread->process;
    const struct memory_change *mapping = NULL;
    if (in_kernel || mode == PERF_RECORD_MISC_USER)
        mapping = process_mapping(recording, process, count->sample->ran.end, address);
    if (mapping)
        return site_at(recording, mapping->image, address - mapping->start + mapping->offset);
    return in_kernel ? site_at(recording, recording->kernel, address)
                     : site_at(recording, recording->unmapped, 0);
}

static void add_caller(struct count *count, struct site *site)
{
    VEC_PUSH(count->recording->pool, count->frames, site_caller(count->recording, site));
}

/* A marker in a call chain says whether the addresses after it are the kernel's or the user's. */
static bool is_marker(uint64_t entry)
{
    return entry >= (uint64_t)PERF_CONTEXT_MAX;
}

/* Returns the next address of a call chain, or 0 at a marker or at the end. */
static uint64_t peek_address(struct fields chain)
{
    uint64_t entry = fields_u64(&chain);
    return is_marker(entry) ? 0 : entry;
}

/* Returns a register that the sample holds, by perf's number for it, or 0. */
static uint64_t sampled_register(const struct sample *sample, unsigned number)
{
    uint64_t wanted = UINT64_C(1) << number, sampled = sample->event->attr.sample_regs_user;
    struct fields values = {sample->user_registers, false};
    fields_take(&values, (uint64_t)__builtin_popcountll(sampled & (wanted - 1)), sizeof(uint64_t));
    return fields_u64_if(&values, sampled & wanted);
}

/*
 * A function that has not saved its return address is missing its caller in the chain, but the link
 * register has that caller. perf samples the register on AArch64, and POWER's kernel puts it next
 * in the chain. The register is ignored if it repeats the chain's next entry, or if it points back
 * into the function itself, as it does once the function has made a call.
 */
static void add_linked_caller(struct count *count, uint16_t mode, struct site *interrupted,
                              struct fields *chain)
{
    uint64_t link = 0;
    if (count->is_power)
        link = fields_u64_if(chain, peek_address(*chain));
    else if (mode == PERF_RECORD_MISC_USER)
        link = sampled_register(count->sample, AARCH64_LINK_REGISTER);
    if (!link || link == peek_address(*chain))
        return;
    struct site *caller = resolve(count, mode, link - 1);
    if (caller->image->kind == IMAGE_NONE)
        return;
    const struct symbols *symbols = count->recording->reading->symbols;
    uint32_t calling_function = symbols_whole(symbols, site_caller(count->recording, caller));
    if (calling_function != symbols_whole(symbols, site_leaf(count->recording, interrupted)))
        add_caller(count, caller);
    /*
     * On POWER, a function may have made its stack frame but not yet saved its return address. The
     * chain's next entry is then stale, and is skipped.
     */
    if (interrupted->facts.return_is_unsaved && peek_address(*chain))
        fields_u64(chain);
}

/*
 * Adds the callers in the kernel's call chain. The first address after a marker is where that code
 * was interrupted, and the others are return addresses, whose calls lie just before them. The first
 * address of the whole chain repeats the sampled instruction.
 */
static void add_chain(struct count *count)
{
    uint16_t mode = count->sample->mode;
    bool is_leaf = true, was_interrupted = true;
    for (struct fields chain = {count->sample->callchain, false}; chain.rest.length;) {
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
        if (!entry && count->is_power)
            continue;
        struct site *site = resolve(count, mode, entry - !was_interrupted);
        if (!is_leaf || mode != count->sample->mode)
            add_caller(count, site);
        if (was_interrupted && (count->is_power || count->is_aarch64))
            add_linked_caller(count, mode, site, &chain);
        is_leaf = was_interrupted = false;
    }
}

/* Applies an unwind rule. Memory outside the copy of the stack, which starts at `top`, reads 0. */
static uint64_t evaluate(struct register_rule rule, const struct registers *registers,
                         struct span copy, uint64_t top)
{
    uint64_t value = registers->of[rule.base] + (uint64_t)(int64_t)rule.offset;
    return rule.is_in_memory ? fields_u64(&(struct fields){span_from(copy, value - top), false})
                             : value;
}

/* Adds the callers in the copy of the user's stack that perf record --call-graph dwarf takes. */
static void unwind(struct count *count)
{
    /* For each of DWARF's registers of x86-64, this table has perf's number. */
    static const uint8_t numbers[] = {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
    struct registers registers = {{0}};
    for (size_t i = 0; i < REGISTER_COUNT; i++)
        registers.of[i] = sampled_register(count->sample, numbers[i]);
    struct span copy = count->sample->user_stack;
    uint64_t top = registers.of[REGISTER_STACK_POINTER];
    for (size_t depth = 0; registers.of[REGISTER_RETURN_ADDRESS] && depth < MOST_UNWOUND_FRAMES;
         depth++) {
        struct site *site = resolve(count, PERF_RECORD_MISC_USER,
                                    registers.of[REGISTER_RETURN_ADDRESS] - (depth > 0));
        if (depth || count->sample->mode != PERF_RECORD_MISC_USER)
            add_caller(count, site);
        const struct unwind_rule *rule = site_unwind_rule(count->recording, site);
        if (!rule)
            return;
        registers.of[REGISTER_FRAME] = evaluate(rule->frame, &registers, copy, top);
        struct registers callers = registers;
        for (size_t i = 0; i < REGISTER_COUNT; i++) {
            struct register_rule own = rule->registers[i];
            /*
             * In an epilogue, the rules still say that popped registers are on the stack, outside
             * the part that perf copied. Such a register already has its caller's value.
             */
            if (!own.is_in_memory || registers.of[own.base] + (uint64_t)(int64_t)own.offset >= top)
                callers.of[i] = evaluate(own, &registers, copy, top);
        }
        if (callers.of[REGISTER_STACK_POINTER] <= registers.of[REGISTER_STACK_POINTER])
            return;
        registers = callers;
    }
}

static void add_sample(void *context, const struct sample *sample)
{
    struct count *count = context;
    struct recording *recording = count->recording;
    const struct event *event = sample->event;
    if (event->is_duplicate)
        return;
    count->sample = sample;
    count->samples++;
    struct site *site = resolve(count, sample->mode, sample->address);
    site->samples++;
    count->frames.count = 0;
    VEC_PUSH(recording->pool, count->frames, site_leaf(recording, site));
    if (event->tally->has_stacks) {
        add_chain(count);
        if (sample->user_registers.length && sample->user_stack.length)
            unwind(count);
    }
    double weight = event->has_period ? (double)sample->period : 1, wall_time = 0;
    if (event->measures_time)
        threads_add_cost(recording, sample, site->as_leaf, weight);
    if (event->tally->rows_have_wall_time)
        wall_time = timeline_share(&event->family->timeline, sample->ran, recording->life);
    tally_add_stack(event->tally, count->frames.at, count->frames.count, weight, wall_time);
}

static bool can_share_wall_time(const struct recording *recording)
{
    return recording->has_wall_time && !recording->is_throttled && !recording->is_overwritten &&
           recording->lost_samples <= NEGLIGIBLE_LOSS * recording->samples;
}

static void open_tallies(const struct recording *recording, struct tallies *tallies)
{
    size_t counters = 0;
    VEC_EACH (family, recording->families)
        counters += (*family)->is_hardware;
    VEC_EACH (entry, recording->events) {
        struct event *event = *entry;
        if (event->is_duplicate)
            continue;
        struct tally *tally = event->tally = tallies_get(tallies, span_of(event->name));
        tally->kind = event->has_period ? WEIGHS_EVENTS : WEIGHS_SAMPLES;
        tally->rows_have_samples = true;
        tally->rows_have_wall_time = event->measures_time && can_share_wall_time(recording) &&
                                     (event->is_clock || counters <= FEWEST_HARDWARE_COUNTERS);
        tally->has_stacks =
            recording->wants_stacks && event->attr.sample_type & PERF_SAMPLE_CALLCHAIN;
        if (!tally->has_stacks)
            call_tree_drop(recording->reading->kept, &tally->calls);
    }
}

/* Adds a run without samples, for a command that only slept or that perf could not follow. */
static struct profile *add_idle_run(const struct recording *recording, const struct event *event)
{
    struct tally *tally = tally_new(recording->reading, recording->input, span_of(event->name));
    struct span unknown = span_of("[unknown]");
    tally->rows_have_samples = tally->rows_have_wall_time = true;
    tally_add_row(tally,
                  reading_symbol(recording->reading, recording->input, unknown, unknown, NO_SPAN),
                  0, 0);
    struct profile *profile = tally_finish(tally);
    profile_set_value(profile, 0, METRIC_COVERAGE, 0);
    return profile;
}

struct profile *recording_count(struct recording *recording)
{
    if (recording->samples == 0 && (can_share_wall_time(recording) || recording->setuid_program))
        VEC_EACH (event, recording->events)
            if ((*event)->measures_time &&
                event_matches(span_of((*event)->name), recording->reading->options->event))
                return add_idle_run(recording, *event);
    struct span architecture = span_of(recording->architecture);
    struct count count = {.recording = recording,
                          .is_power = span_starts(architecture, "ppc"),
                          .is_aarch64 = span_is(architecture, "aarch64")};
    struct tallies tallies = {.reading = recording->reading, .input = recording->input};
    open_tallies(recording, &tallies);
    recording->recent_sites = POOL_ARRAY(recording->pool, struct site *, 1 << RECENT_BITS);
    recording_walk(recording, (struct record_visitor){add_sample, NULL, &count});
    struct profile *profile = tallies_finish(&tallies);
    describe_code(recording, count.samples, profile);
    list_hottest_loops(recording, count.samples);
    return profile;
}
