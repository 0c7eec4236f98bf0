#include "code/binary_loops.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "code/control_flow.h"
#include "debuginfo/ranges.h"

enum {
    LONGEST_LISTING = 2000,
    /* A scalar loop's vectorised version is sought among this many loops before and after it. */
    NEAREST_LOOPS = 64
};

/* A loop is assigned to an inlined function that supplies at least this fraction of its code. */
static const double most_of_a_loop = 0.9;
/* Two machine loops come from one source loop if they share this fraction of their lines. */
static const double alike_lines = 0.5;

struct decoded_function {
    enum decoding decoding;
    struct machine_loop *loops;
    range_list code; /* The ranges map an address to the index of its innermost loop. */
};

struct binary_loops {
    struct pool *pool;
    struct binary *binary;
    VEC(struct decoded_function) functions;
    struct map functions_by_start, never_returns_by_start;
};

struct analysis {
    struct pool *pool, *scratch;
    struct binary *binary;
    struct control_flow flow;
    /* An instruction's inline stack is looked up when it is first needed. */
    struct inline_stack *stacks;
};

struct binary_loops *binary_loops_new(struct pool *pool, struct binary *binary)
{
    struct binary_loops *loops = POOL_NEW(pool, struct binary_loops);
    *loops = (struct binary_loops){.pool = pool, .binary = binary};
    return loops;
}

static struct span bytes_at(void *program, uint64_t address)
{
    return binary_bytes_at(((struct binary_loops *)program)->binary, address);
}

static struct code_range code_of(struct binary_loops *loops, struct code_symbol symbol)
{
    struct span bytes = bytes_at(loops, symbol.start);
    return (struct code_range){symbol.start, span_head(bytes, symbol.end - symbol.start)};
}

/* A call through the PLT is named after the function in the other module that it reaches. */
static struct span callee_name(struct code_symbol symbol)
{
    struct span name = span_of(symbol.name);
    span_strip_suffix(&name, "@plt");
    return name;
}

/* The code after a call of abort must not seem to run next, because it could close a false loop. */
static bool never_returns(void *program, uint64_t callee)
{
    struct binary_loops *loops = program;
    uint32_t known = map_get(&loops->never_returns_by_start, key_number(callee));
    if (known != NO_INDEX)
        return known;
    struct code_symbol symbol = symbol_list_find(&loops->binary->symbols, callee);
    struct span name = callee_name(symbol);
    struct code_range code = code_of(loops, symbol);
    code.bytes = span_head(code.bytes, LARGEST_FUNCTION_KIB * KIBIBYTE);
    bool stops = span_in(name, "abort exit _exit longjmp _longjmp siglongjmp __longjmp_chk "
                               "__assert_fail __stack_chk_fail __cxa_throw __cxa_rethrow "
                               "_Unwind_Resume _ZSt9terminatev _gfortran_runtime_error "
                               "_gfortran_runtime_error_at _gfortran_os_error_at "
                               "_gfortran_stop_string _gfortran_stop_numeric") ||
                 (span_starts(name, "_ZSt") && span_find(name, "__throw_")) ||
                 (symbol.start == callee && !control_flow_can_return(code));
    return *map_insert(loops->pool, &loops->never_returns_by_start, key_number(callee), stops);
}

static struct inline_stack copy_stack(struct pool *pool, struct inline_stack stack)
{
    struct source_frame *frames = POOL_ARRAY(pool, struct source_frame, stack.count);
    return (struct inline_stack){memcpy(frames, stack.frames, stack.count * sizeof *frames),
                                 stack.count};
}

static struct inline_stack stack_of(const struct analysis *analysis, uint32_t instruction)
{
    struct inline_stack *stack = &analysis->stacks[instruction];
    if (!stack->frames) {
        struct code_location location;
        binary_locate(analysis->binary, analysis->flow.instructions.at[instruction].address,
                      &location);
        *stack = copy_stack(analysis->scratch,
                            (struct inline_stack){location.frames, location.frame_count});
    }
    return *stack;
}

/* Counts the leading frames in which two inline stacks have the same callees and calling lines. */
static size_t shared_frames(struct inline_stack a, struct inline_stack b)
{
    size_t count = 1;
    while (count < a.count && count < b.count &&
           a.frames[count - 1].at.number == b.frames[count - 1].at.number &&
           !strcmp(a.frames[count].name, b.frames[count].name))
        count++;
    return count;
}

/* Returns the fraction of a loop's instructions whose inline stacks start with the given one. */
static double fraction_within(const struct analysis *analysis, struct inline_stack stack,
                              id_list nest)
{
    double count = 0;
    VEC_EACH (instruction, nest)
        count += shared_frames(stack, stack_of(analysis, *instruction)) == stack.count;
    return count / (double)nest.count;
}

/*
 * Finds the function in whose source a loop was written, which may have been inlined. The answer is
 * the deepest inline stack, among those of the loop's exits and back edges, that covers nearly all
 * of the loop's instructions.
 */
static struct inline_stack find_call(const struct analysis *analysis, const struct cycle *cycle,
                                     const struct machine_loop *parent, id_list nest)
{
    const size_t most_ends = 8;
    struct inline_stack best = {stack_of(analysis, nest.at[0]).frames, 1};
    for (size_t i = 0; i < at_most(cycle->ends.count, most_ends); i++)
        for (struct inline_stack end = stack_of(analysis, cycle->ends.at[i]);
             end.count > best.count; end.count--)
            if (fraction_within(analysis, end, nest) >= most_of_a_loop)
                best = end;
    /*
     * Debug information may wrongly put the branches of an inlined function's inner loop in the
     * caller, so the search above misses that function. A loop therefore takes an outer loop's
     * deeper inline stack, if that stack covers over half of the loop's instructions.
     */
    for (const struct machine_loop *outer = parent; outer; outer = outer->parent)
        if (outer->stack.count > best.count && fraction_within(analysis, outer->stack, nest) > 0.5)
            best = outer->stack;
    return best;
}

/* Returns an instruction's line in the function where the loop was written, or else line 0. */
static struct source_line line_in(const struct analysis *analysis, const struct machine_loop *loop,
                                  uint32_t instruction)
{
    struct inline_stack stack = stack_of(analysis, instruction);
    if (shared_frames(loop->stack, stack) < loop->stack.count)
        return (struct source_line){0};
    struct source_line line = stack.frames[loop->stack.count - 1].at;
    bool is_in_file = line.file && (!loop->file || !strcmp(line.file, loop->file));
    return is_in_file ? line : (struct source_line){0};
}

/*
 * Debug info misplaces some inlined code, so a loop keeps only the lines of one file. If one file
 * has over half of the instructions that have a line, that file is chosen.
 */
static void find_lines(const struct analysis *analysis, struct machine_loop *loop, id_list nest)
{
    const char *majority = NULL;
    size_t votes = 0; /* The file is chosen by the Boyer-Moore majority vote. */
    VEC_EACH (instruction, nest) {
        const char *file = line_in(analysis, loop, *instruction).file;
        majority = file && !votes ? file : majority;
        if (file)
            votes = strcmp(file, majority) ? votes - 1 : votes + 1;
    }
    loop->file = majority;
    source_range_list lines = {0};
    struct span file = span_base_name(span_of(majority));
    VEC_EACH (instruction, nest) {
        uint32_t line = line_in(analysis, loop, *instruction).number;
        if (line)
            VEC_PUSH(analysis->scratch, lines, (struct source_range){file, line, line});
    }
    source_ranges_join(&lines, 0);
    VEC_APPEND(analysis->pool, loop->lines, lines);
}

static void list_instructions(const struct analysis *analysis, const struct cycle *cycle,
                              struct machine_loop *loop)
{
    struct pool *pool = analysis->pool;
    struct map seen = {0};
    VEC_EACH (index, cycle->own) {
        const struct instruction *instruction = &analysis->flow.instructions.at[*index];
        struct span callee = NO_SPAN;
        if (instruction->flow == FLOW_CALL && instruction->target)
            callee = callee_name(symbol_list_find(&analysis->binary->symbols, instruction->target));
        if (callee.length && map_add(analysis->scratch, &seen, key_text(callee)))
            VEC_PUSH(pool, loop->callees, span_copy(pool, callee).at);
        if (cycle->own.count <= LONGEST_LISTING)
            VEC_PUSH(pool, loop->instructions,
                     (struct loop_instruction){*instruction, line_in(analysis, loop, *index).number,
                                               callee});
    }
}

loop_listing machine_loop_listing(struct pool *pool, const struct machine_loop *loop)
{
    loop_listing listing = {0};
    VEC_EACH (instruction, loop->instructions) {
        const char *text = instruction_text(pool, &instruction->code);
        if (instruction->callee.length)
            text = pool_printf(pool, "%s %.*s", text, SPAN_BRIEF(instruction->callee));
        VEC_PUSH(pool, listing, (struct listed_instruction){instruction->line, text});
    }
    return listing;
}

/*
 * Tells whether `other` is a vectorised version of `loop`. Shared lines are not enough, since one
 * Fortran statement can become several different loops. So the two must also agree on whether they
 * do floating-point work.
 */
static bool is_vector_version(const struct machine_loop *loop, const struct machine_loop *other)
{
    return other->features[LOOP_VECTOR_BITS] > 0 && other->features[LOOP_INNERMOST] > 0 &&
           (other->features[LOOP_OPERATIONS] > 0) == (loop->features[LOOP_OPERATIONS] > 0) &&
           loop->stack.count == other->stack.count &&
           shared_frames(loop->stack, other->stack) == loop->stack.count &&
           source_ranges_likeness(&loop->lines, &other->lines, 0) >= alike_lines;
}

/*
 * Gives each scalar loop the vector width of a vectorised copy of it, if the compiler made one. A
 * copy that never ran has no samples, so the profile would otherwise not show that it exists.
 */
static void find_vector_versions(struct machine_loop *loops, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double *widest = &loops[i].features[LOOP_VECTOR_VERSION_BITS];
        if (loops[i].features[LOOP_VECTOR_BITS] != 0 || loops[i].features[LOOP_INNERMOST] != 1)
            continue;
        for (size_t j = i - at_most(i, NEAREST_LOOPS); j < count && j <= i + NEAREST_LOOPS; j++)
            if (is_vector_version(&loops[i], &loops[j]))
                *widest = larger(*widest, loops[j].features[LOOP_VECTOR_BITS]);
    }
}

static struct machine_loop *describe_loops(const struct analysis *analysis)
{
    const struct control_flow *flow = &analysis->flow;
    struct machine_loop *loops =
        POOL_ARRAY(analysis->pool, struct machine_loop, flow->cycles.count);
    /* A loop's nest has its own instructions and those of its inner loops. */
    id_list *nests = POOL_ARRAY(analysis->scratch, id_list, flow->cycles.count);
    for (uint32_t i = 0; i < flow->cycles.count; i++)
        for (uint32_t outer = i; outer != NO_INDEX; outer = flow->cycles.at[outer].parent)
            VEC_APPEND(analysis->scratch, nests[outer], flow->cycles.at[i].own);
    for (size_t i = 0; i < flow->cycles.count; i++) {
        const struct cycle *cycle = &flow->cycles.at[i];
        struct machine_loop *loop = &loops[i];
        if (!nests[i].count)
            VEC_PUSH(analysis->scratch, nests[i], 0);
        loop->header = cycle->header;
        loop->parent = cycle->parent == NO_INDEX ? NULL : &loops[cycle->parent];
        loop->stack =
            copy_stack(analysis->pool, find_call(analysis, cycle, loop->parent, nests[i]));
        find_lines(analysis, loop, nests[i]);
        features_count(analysis->scratch, flow, cycle, loop->features);
        if (!cycle->is_interpreter)
            list_instructions(analysis, cycle, loop);
    }
    find_vector_versions(loops, flow->cycles.count);
    return loops;
}

static struct decoded_function decode_function(struct binary_loops *loops, struct pool *scratch,
                                               struct code_symbol symbol)
{
    struct analysis analysis = {.pool = loops->pool, .scratch = scratch, .binary = loops->binary};
    struct function_code code = {code_of(loops, symbol), bytes_at, never_returns, loops};
    struct decoded_function function = {.decoding = DECODED};
    if (code.body.bytes.length > LARGEST_FUNCTION_KIB * KIBIBYTE)
        return (struct decoded_function){.decoding = DECODING_TOO_LARGE};
    if (!control_flow_find(scratch, &code, &analysis.flow))
        return (struct decoded_function){.decoding = DECODING_FAILED};
    analysis.stacks = POOL_ARRAY(scratch, struct inline_stack, analysis.flow.instructions.count);
    for (size_t i = 0; i < analysis.flow.instructions.count; i++) {
        const struct instruction *at = &analysis.flow.instructions.at[i];
        if (analysis.flow.cycle_of[i] != NO_INDEX)
            ranges_add(loops->pool, &function.code, at->address, at->address + at->bytes.length,
                       analysis.flow.cycle_of[i]);
    }
    ranges_sort(&function.code);
    function.loops = describe_loops(&analysis);
    return function;
}

struct loop_search binary_loops_find(struct binary_loops *loops, uint64_t address)
{
    if (!loops->binary->is_x86_64)
        return (struct loop_search){.decoding = DECODING_OTHER_PROCESSOR};
    struct code_symbol symbol = symbol_list_find(&loops->binary->symbols, address);
    uint32_t at = map_get(&loops->functions_by_start, key_number(symbol.start));
    if (at == NO_INDEX) {
        struct pool *scratch = pool_child(loops->pool);
        VEC_PUSH(loops->pool, loops->functions, decode_function(loops, scratch, symbol));
        pool_free(scratch);
        at = *map_insert(loops->pool, &loops->functions_by_start, key_number(symbol.start),
                         loops->functions.count - 1);
    }
    const struct decoded_function *function = &loops->functions.at[at];
    const struct range *found = ranges_find(&function->code, address);
    return (struct loop_search){found ? &function->loops[found->value] : NULL, function->decoding};
}
