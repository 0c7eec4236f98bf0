#include "code/binary_loops.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/number.h"
#include "code/features.h"
#include "debuginfo/ranges.h"

enum {
    LONGEST_LISTING = 2000,
    /* The versions of a loop are looked for among this many loops before it and after it. */
    NEAREST_LOOPS = 64
};

/* An inlined call holds a loop if it has this part of the loop's instructions. */
static const double most_of_a_loop = 0.9;
/* Two loops are versions of one loop of the source if they share this part of their lines. */
static const double alike_lines = 0.5;

struct decoded_function {
    enum decoding decoding;
    struct machine_loop *loops;
    range_list code; /* A range's value is an index of `loops`. */
};

struct binary_loops {
    struct pool *pool;
    struct binary *binary;
    VEC(struct decoded_function) functions;
    struct map functions_by_start, never_returns_by_start;
};

/* The inlined calls and the line of one instruction. */
struct call_chain {
    const struct source_frame *frames;
    size_t count;
};

/* One function while it is being decoded. */
struct analysis {
    struct pool *scratch;
    struct binary_loops *loops;
    struct control_flow flow;
    struct call_chain *chains; /* Each instruction's chain is filled in when it is first needed. */
};

struct binary_loops *binary_loops_new(struct pool *pool, struct binary *binary)
{
    struct binary_loops *loops = POOL_NEW(pool, struct binary_loops);
    *loops = (struct binary_loops){.pool = pool, .binary = binary};
    return loops;
}

static struct code_range code_of(const struct binary_loops *loops, struct binary_symbol symbol)
{
    struct span bytes = binary_bytes_at(loops->binary, symbol.start);
    return (struct code_range){symbol.start, span_head(bytes, symbol.end - symbol.start)};
}

static struct span bytes_at(void *program, uint64_t address)
{
    return binary_bytes_at(((struct binary_loops *)program)->binary, address);
}

/* Returns the name of what a call at that address runs, which may be in another module. */
static struct span callee_name(struct binary_symbol symbol)
{
    struct span name = span_of(symbol.name);
    span_strip_suffix(&name, "@plt");
    return name;
}

/* Without this, the code after a call of abort would seem to run next, and could close a loop. */
static bool never_returns(void *program, uint64_t callee)
{
    struct binary_loops *loops = program;
    uint32_t known = map_get(&loops->never_returns_by_start, key_number(callee));
    if (known != NO_INDEX)
        return known;
    struct binary_symbol symbol = binary_symbol_at(loops->binary, callee);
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

static enum decoding start_analysis(struct analysis *analysis, struct binary_symbol symbol)
{
    struct binary_loops *loops = analysis->loops;
    struct function_code code = {code_of(loops, symbol), bytes_at, never_returns, loops};
    if (!control_flow_find(analysis->scratch, &code, &analysis->flow))
        return code.body.bytes.length > LARGEST_FUNCTION_KIB * KIBIBYTE ? DECODING_TOO_LARGE
                                                                        : DECODING_FAILED;
    if (analysis->flow.cycles.count)
        analysis->chains =
            POOL_ARRAY(analysis->scratch, struct call_chain, analysis->flow.instructions.count);
    return DECODED;
}

static struct source_frame *copy_frames(struct pool *pool, const struct source_frame *frames,
                                        size_t count)
{
    return memcpy(POOL_ARRAY(pool, struct source_frame, count), frames, count * sizeof *frames);
}

static struct call_chain chain_of(struct analysis *analysis, uint32_t instruction)
{
    struct call_chain *chain = &analysis->chains[instruction];
    if (!chain->frames) {
        struct code_location location;
        binary_locate(analysis->loops->binary, analysis->flow.instructions.at[instruction].address,
                      &location);
        chain->count = location.frame_count ? location.frame_count : 1;
        chain->frames = copy_frames(analysis->scratch, location.frames, chain->count);
    }
    return *chain;
}

/* Returns how many frames the chains share: the same functions, called from the same lines. */
static size_t shared_frames(struct call_chain a, struct call_chain b)
{
    size_t count = 1;
    while (count < a.count && count < b.count &&
           a.frames[count - 1].at.number == b.frames[count - 1].at.number &&
           !strcmp(a.frames[count].name, b.frames[count].name))
        count++;
    return count;
}

/* The loop is in the deepest inlined call that holds one of its ends and nearly all of its code. */
static struct call_chain find_frame(struct analysis *analysis, const struct cycle *cycle,
                                    const id_list *nest)
{
    const size_t most_ends = 8;
    struct call_chain best = {chain_of(analysis, nest->at[0]).frames, 1};
    for (size_t i = 0; i < cycle->ends.count && i < most_ends; i++) {
        struct call_chain end = chain_of(analysis, cycle->ends.at[i]);
        size_t by_depth[MOST_SOURCE_FRAMES + 1] = {0}, held = 0;
        if (end.count <= best.count)
            continue;
        VEC_EACH (instruction, *nest)
            by_depth[shared_frames(end, chain_of(analysis, *instruction))]++;
        while (end.count > best.count &&
               (double)(held += by_depth[end.count]) < most_of_a_loop * (double)nest->count)
            end.count--;
        best = end.count > best.count ? end : best;
    }
    return best;
}

/* The ends of an inner loop can be charged to the caller, though the loop around it is inlined. */
static void inherit_frame(struct analysis *analysis, struct machine_loop *loop, const id_list *nest)
{
    for (const struct machine_loop *outer = loop->parent; outer; outer = outer->parent) {
        if (outer->frame_count <= loop->frame_count)
            continue;
        struct call_chain frame = {outer->frames, outer->frame_count};
        size_t held = 0;
        VEC_EACH (instruction, *nest)
            held += shared_frames(frame, chain_of(analysis, *instruction)) == frame.count;
        if (2 * held > nest->count) {
            loop->frames = outer->frames;
            loop->frame_count = outer->frame_count;
        }
    }
}

/* Returns the instruction's line in the loop's function, or line 0 if it lies outside that. */
static struct source_line line_in(struct analysis *analysis, const struct machine_loop *loop,
                                  uint32_t instruction)
{
    struct call_chain chain = chain_of(analysis, instruction),
                      frame = {loop->frames, loop->frame_count};
    if (shared_frames(frame, chain) < frame.count)
        return (struct source_line){0};
    struct source_line line = chain.frames[frame.count - 1].at;
    bool is_in_file = line.file && (!loop->file || !strcmp(line.file, loop->file));
    return is_in_file ? line : (struct source_line){0};
}

/* Debug information gives some inlined code to the caller, so only one file's lines are kept. */
static void find_lines(struct analysis *analysis, struct machine_loop *loop, const id_list *nest)
{
    const char *majority = NULL;
    size_t lead = 0;
    VEC_EACH (instruction, *nest) {
        const char *file = line_in(analysis, loop, *instruction).file;
        majority = file && !lead ? file : majority;
        if (file)
            lead = strcmp(file, majority) ? lead - 1 : lead + 1;
    }
    loop->file = majority;
    source_range_list lines = {0};
    struct span file = span_base_name(span_of(majority));
    VEC_EACH (instruction, *nest) {
        uint32_t line = line_in(analysis, loop, *instruction).number;
        if (line)
            VEC_PUSH(analysis->scratch, lines, (struct source_range){file, line, line});
    }
    source_ranges_join(&lines, 0);
    VEC_EACH (range, lines)
        VEC_PUSH(analysis->loops->pool, loop->lines, *range);
}

/* Returns the name of the function that the instruction calls, or an empty span. */
static struct span called_by(const struct analysis *analysis, uint32_t index)
{
    const struct instruction *call = &analysis->flow.instructions.at[index];
    return call->flow == FLOW_CALL && call->target
               ? callee_name(binary_symbol_at(analysis->loops->binary, call->target))
               : NO_SPAN;
}

static void find_callees(const struct analysis *analysis, const struct cycle *cycle,
                         struct machine_loop *loop)
{
    struct pool *pool = analysis->loops->pool;
    struct map seen = {0};
    VEC_EACH (instruction, cycle->own) {
        struct span name = called_by(analysis, *instruction);
        if (name.length && map_add(analysis->scratch, &seen, key_text(name)))
            VEC_PUSH(pool, loop->callees, pool_copy(pool, name.at, name.length));
    }
}

/* One Fortran statement can be several loops, so versions must also do the same kind of work. */
static bool is_vector_version(const struct machine_loop *loop, const struct machine_loop *other)
{
    struct call_chain own = {loop->frames, loop->frame_count},
                      others = {other->frames, other->frame_count};
    return other->features[LOOP_VECTOR_BITS] > 0 && other->features[LOOP_INNERMOST] > 0 &&
           (other->features[LOOP_OPERATIONS] > 0) == (loop->features[LOOP_OPERATIONS] > 0) &&
           own.count == others.count && shared_frames(own, others) == own.count &&
           source_ranges_likeness(&loop->lines, &other->lines, 0) >= alike_lines;
}

/* A version that never ran has no samples, so the loops that did run must tell of it. */
static void find_vector_versions(struct machine_loop *loops, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double *widest = &loops[i].features[LOOP_VECTOR_VERSION_BITS];
        if (loops[i].features[LOOP_VECTOR_BITS] != 0 || loops[i].features[LOOP_INNERMOST] != 1)
            continue;
        for (size_t j = i > NEAREST_LOOPS ? i - NEAREST_LOOPS : 0;
             j < count && j <= i + NEAREST_LOOPS; j++)
            if (is_vector_version(&loops[i], &loops[j]))
                *widest = larger(*widest, loops[j].features[LOOP_VECTOR_BITS]);
    }
}

static struct machine_loop *describe_loops(struct analysis *analysis)
{
    const struct control_flow *flow = &analysis->flow;
    struct pool *pool = analysis->loops->pool, *scratch = analysis->scratch;
    struct machine_loop *loops = POOL_ARRAY(pool, struct machine_loop, flow->cycles.count);
    id_list *nests = POOL_ARRAY(scratch, id_list, flow->cycles.count);
    for (uint32_t i = 0; i < flow->cycles.count; i++)
        VEC_EACH (instruction, flow->cycles.at[i].own)
            for (uint32_t outer = i; outer != NO_INDEX; outer = flow->cycles.at[outer].parent)
                VEC_PUSH(scratch, nests[outer], *instruction);
    for (size_t i = 0; i < flow->cycles.count; i++) {
        const struct cycle *cycle = &flow->cycles.at[i];
        struct machine_loop *loop = &loops[i];
        if (!nests[i].count)
            VEC_PUSH(scratch, nests[i], 0);
        struct call_chain frame = find_frame(analysis, cycle, &nests[i]);
        loop->header = cycle->header;
        loop->parent = cycle->parent == NO_INDEX ? NULL : &loops[cycle->parent];
        loop->frames = copy_frames(pool, frame.frames, frame.count);
        loop->frame_count = frame.count;
    }
    for (size_t i = 0; i < flow->cycles.count; i++) {
        const struct cycle *cycle = &flow->cycles.at[i];
        struct machine_loop *loop = &loops[i];
        inherit_frame(analysis, loop, &nests[i]);
        find_lines(analysis, loop, &nests[i]);
        features_count(scratch, flow, cycle, loop->features);
        if (!cycle->is_interpreter)
            find_callees(analysis, cycle, loop);
    }
    find_vector_versions(loops, flow->cycles.count);
    return loops;
}

static struct decoded_function decode_function(struct binary_loops *loops,
                                               struct binary_symbol symbol)
{
    struct analysis analysis = {.scratch = pool_child(loops->pool), .loops = loops};
    struct decoded_function function = {.decoding = start_analysis(&analysis, symbol)};
    const struct control_flow *flow = &analysis.flow;
    if (flow->cycles.count)
        function.loops = describe_loops(&analysis);
    for (size_t first = 0, next = 0; function.loops && first < flow->instructions.count;
         first = next) {
        while (next < flow->instructions.count && flow->cycle_of[next] == flow->cycle_of[first])
            next++;
        const struct instruction *last = &flow->instructions.at[next - 1];
        if (flow->cycle_of[first] != NO_INDEX)
            ranges_add(loops->pool, &function.code, flow->instructions.at[first].address,
                       last->address + last->length, flow->cycle_of[first]);
    }
    ranges_sort(&function.code);
    pool_free(analysis.scratch);
    return function;
}

struct loop_search binary_loops_find(struct binary_loops *loops, uint64_t address)
{
    if (!binary_is_x86_64(loops->binary))
        return (struct loop_search){.decoding = DECODING_OTHER_PROCESSOR};
    struct binary_symbol symbol = binary_symbol_at(loops->binary, address);
    uint32_t at = map_get(&loops->functions_by_start, key_number(symbol.start));
    if (at == NO_INDEX) {
        struct decoded_function function = decode_function(loops, symbol);
        VEC_PUSH(loops->pool, loops->functions, function);
        at = *map_insert(loops->pool, &loops->functions_by_start, key_number(symbol.start),
                         loops->functions.count - 1);
    }
    const struct decoded_function *function = &loops->functions.at[at];
    const struct range *found = ranges_find(&function->code, address);
    return (struct loop_search){found ? &function->loops[found->value] : NULL, function->decoding};
}

loop_listing binary_loops_list(struct binary_loops *loops, const struct machine_loop *loop)
{
    struct pool *pool = loops->pool;
    loop_listing listing = loop->listing;
    if (listing.count || !is_known(loop->features[LOOP_INSTRUCTIONS]) ||
        loop->features[LOOP_INSTRUCTIONS] > LONGEST_LISTING)
        return listing;
    struct analysis analysis = {.scratch = pool_child(pool), .loops = loops};
    start_analysis(&analysis, binary_symbol_at(loops->binary, loop->header));
    VEC_EACH (cycle, analysis.flow.cycles) {
        if (cycle->header != loop->header || listing.count)
            continue;
        VEC_EACH (index, cycle->own) {
            const char *text = instruction_text(pool, &analysis.flow.instructions.at[*index]);
            struct span callee = called_by(&analysis, *index);
            if (callee.length)
                text = pool_printf(pool, "%s %.*s", text, SPAN_BRIEF(callee));
            VEC_PUSH(pool, listing,
                     (struct listed_instruction){line_in(&analysis, loop, *index).number, text});
        }
    }
    pool_free(analysis.scratch);
    /* The repeats of a run ask for the same loops. */
    return ((struct machine_loop *)loop)->listing = listing;
}
