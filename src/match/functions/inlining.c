/*
 * Decides which function gets the cost of each place, so that a function has its own row even in a
 * build that inlined it. A recording says which calls were inlined at each place. MAQAO gives only
 * the source lines of each function and loop, so inlining has to be inferred: if two functions have
 * code that ends on the same line, one of them was inlined in the other.
 */
#include "match/functions/matcher.h"

enum {
    WIDEST_GAP = 29, /* One function may have this many lines in a row with no code. */
    /* To bound the time, a loop or body is compared with only this many others that end near it. */
    MOST_NEIGHBOURS = 256
};

/*
 * Describes a function as one run's build compiled it. `lines` has the lines that it has code from,
 * inlined code included, but no line of any header, even if the function is defined there.
 */
struct compiled {
    uint32_t function, run;
    source_range_list lines;
    struct source_range start; /* MAQAO gives no first line, so `start` is an estimate. */
    double share;
    id_list places;
    VEC(const struct compiled *) inlinees;
};

/* A block is a loop or a body. A body is a stretch of one function's lines with no wide gap. */
struct block {
    struct source_range range;
    struct compiled *owner;
};

struct inlining {
    struct pool *pool;
    const struct matcher *matcher;
    VEC(struct compiled *) compiled;
    struct map by_function; /* The map takes a run and a function to an index in `compiled`. */
    VEC(struct block) blocks;
};

/* Tells whether a place is a loop or a whole function that a profiler gave as ranges of lines. */
static bool has_ranges(const struct place *place)
{
    return place->loop ? !place->loop->is_decoded && place->loop->lines : place_is_extent(place);
}

static void add_own_lines(struct pool *pool, source_range_list *lines, const struct source *source)
{
    for (uint32_t i = 0; i < source->count; i++)
        if (!source_file_is_header(source->ranges[i].file))
            VEC_PUSH(pool, *lines, source->ranges[i]);
    source_ranges_join(lines, 0);
}

static struct compiled *find_compiled(const struct inlining *inlining, uint32_t function,
                                      uint32_t run)
{
    uint32_t at = map_get(&inlining->by_function, key_pair(run, function));
    return at < inlining->compiled.count ? inlining->compiled.at[at] : NULL;
}

static void add_place(struct inlining *inlining, uint32_t run, struct run_place item)
{
    struct pool *pool = inlining->pool;
    const struct member *whole = inlining->matcher->member_of[item.place->whole];
    struct compiled *compiled = find_compiled(inlining, whole->function, run);
    if (!compiled) {
        compiled = POOL_NEW(pool, struct compiled);
        *compiled =
            (struct compiled){whole->function, run, .start = source_start(whole->symbol->source)};
        map_insert(pool, &inlining->by_function, key_pair(run, whole->function),
                   inlining->compiled.count);
        VEC_PUSH(pool, inlining->compiled, compiled);
    }
    VEC_PUSH(pool, compiled->places, item.symbol);
    compiled->share += item.share;
    if (item.place->loop) {
        VEC_PUSH(pool, inlining->blocks,
                 (struct block){loop_own_range(pool, item.place->loop, NO_RANGE), compiled});
        return;
    }
    add_own_lines(pool, &compiled->lines, item.place->source);
    source_range_list bodies = source_ranges_of(pool, item.place->source, WIDEST_GAP);
    VEC_EACH (body, bodies)
        if (body->last > body->first + LINE_SLACK && !source_file_is_header(body->file))
            VEC_PUSH(pool, inlining->blocks, (struct block){*body, compiled});
    pool_resize(pool, bodies.at, 0, 0);
}

static struct source_range body_around(const struct compiled *compiled, struct source_range code)
{
    struct source_range body = NO_RANGE;
    VEC_EACH (range, compiled->lines) {
        if (span_equal(range->file, body.file) && range->first - body.last - 1 <= WIDEST_GAP)
            body.last = range->last;
        else if (source_ranges_overlap(body, code))
            break;
        else
            body = *range;
    }
    return source_ranges_overlap(body, code) ? body : NO_RANGE;
}

static struct source_range with_slack(struct source_range range)
{
    return (struct source_range){range.file,
                                 range.first > LINE_SLACK ? range.first - LINE_SLACK : 1,
                                 range.last + LINE_SLACK};
}

/*
 * Counts the lines that only function `one` has. The whole range `other_body` counts as the other
 * function's, since a compiler leaves some lines of a body without any code.
 */
static uint64_t count_unshared_lines(struct pool *pool, const struct compiled *one,
                                     const struct compiled *other, struct source_range other_body)
{
    source_range_list lines = {0};
    VEC_APPEND(pool, lines, other->lines);
    VEC_PUSH(pool, lines, with_slack(other_body));
    source_ranges_join(&lines, 0);
    uint64_t shared = source_ranges_shared(&one->lines, &lines, 0);
    pool_resize(pool, lines.at, 0, 0);
    return source_ranges_size(&one->lines) - shared;
}

static bool has_code_at(const struct compiled *compiled, struct source_range range)
{
    return compiled &&
           source_ranges_shared(&compiled->lines, &(source_range_list){&range, 1, 1}, 0);
}

/*
 * Given two functions that both have the lines `code`, tells whether `callee` was inlined in
 * `caller` and not the reverse. `code` must lie in the body in which the callee starts, the caller
 * must have most of the callee's lines, and the caller must have over twice as many unshared lines
 * as the callee. The answer is false if the callee's own build lists `code` under both functions.
 */
static bool was_inlined(const struct inlining *inlining, const struct compiled *callee,
                        const struct compiled *caller, struct source_range code)
{
    const struct function *functions = inlining->matcher->functions.list.at;
    struct source_range in_callee = body_around(callee, code);
    struct source_range in_caller = body_around(caller, code);
    if (!in_callee.first || !in_caller.first || functions[callee->function].is_unnamed_region ||
        has_code_at(find_compiled(inlining, caller->function, callee->run), code))
        return false;
    /* An unnamed OpenMP region counts as having inlined the function whose lines it shares. */
    if (functions[caller->function].is_unnamed_region)
        return true;
    /*
     * If the caller's run has the callee on other lines only, an edit moved the callee between the
     * runs, and the shared lines are a coincidence.
     */
    const struct compiled *copy = find_compiled(inlining, callee->function, caller->run);
    if ((copy && copy->lines.count && !has_code_at(copy, code)) ||
        !source_ranges_overlap(in_callee, callee->start))
        return false;
    uint64_t lacking = count_unshared_lines(inlining->pool, callee, caller, in_caller);
    return 2 * lacking < source_ranges_size(&callee->lines) &&
           2 * lacking < count_unshared_lines(inlining->pool, caller, callee, in_callee);
}

static void note_inlinee(const struct inlining *inlining, struct block block,
                         struct compiled *caller)
{
    const struct compiled *callee = block.owner;
    VEC_EACH (known, caller->inlinees)
        if ((*known)->function == callee->function)
            return;
    if (callee->function != caller->function && was_inlined(inlining, callee, caller, block.range))
        VEC_PUSH(inlining->pool, caller->inlinees, callee);
}

/* An inlined copy lacks the head of its function, so blocks are compared by where they end. */
static int by_end(const void *first, const void *second)
{
    const struct block *a = first, *b = second;
    int order = span_order(a->range.file, b->range.file);
    return order ? order : ORDER(a->range.last, b->range.last);
}

static void find_inlinees(struct inlining *inlining)
{
    VEC_SORT(inlining->blocks, by_end);
    VEC_EACH (a, inlining->blocks) {
        for (const struct block *b = a + 1;
             b <= &VEC_LAST(inlining->blocks) && b - a <= MOST_NEIGHBOURS &&
             b->range.last <= a->range.last + LINE_SLACK;
             b++) {
            if (source_ranges_overlap(a->range, b->range)) {
                note_inlinee(inlining, *a, b->owner);
                note_inlinee(inlining, *b, a->owner);
            }
        }
    }
}

/* Returns the smallest function inlined in the caller whose lines enclose the loop, or NULL. */
static const struct compiled *find_loop_owner(struct pool *pool, const struct compiled *caller,
                                              const struct loop *loop)
{
    source_range_list lines = {0};
    add_own_lines(pool, &lines, loop->lines);
    const struct compiled *owner = NULL;
    VEC_EACH (callee, caller->inlinees) {
        bool holds = lines.count;
        VEC_EACH (range, lines) {
            struct source_range body = body_around(*callee, *range);
            holds &= body.first && with_slack(body).first <= range->first &&
                     range->last <= with_slack(body).last;
        }
        if (holds &&
            (!owner || source_ranges_size(&(*callee)->lines) < source_ranges_size(&owner->lines)))
            owner = *callee;
    }
    return owner;
}

/*
 * Gives the cost of each of a caller's loops to the inlined function that the loop comes from. If
 * the caller is a mere wrapper, that function also gets the cost outside loops. A caller is a
 * wrapper if it inlined just one function, all its loops come from that function, and the build
 * that did not inline it shows no cost in the caller but a comparable share in the function.
 */
static void charge_caller(const struct matcher *matcher, const struct inlining *inlining,
                          const struct compiled *caller)
{
    const double largest_share_ratio = 4;
    const struct compiled *first = caller->inlinees.at[0];
    bool is_wrapper = caller->inlinees.count == 1 &&
                      !find_compiled(inlining, caller->function, first->run) &&
                      largest_share_ratio * first->share >= caller->share;
    VEC_EACH (index, caller->places) {
        const struct loop *loop = matcher->symbols[*index].place->loop;
        const struct compiled *owner = loop ? find_loop_owner(inlining->pool, caller, loop) : NULL;
        if (owner)
            matcher->functions.of_symbol[*index] = owner->function;
        is_wrapper &= !loop || owner == first;
    }
    VEC_EACH (index, caller->places)
        if (is_wrapper)
            matcher->functions.of_symbol[*index] = first->function;
}

uint32_t charged_function(const struct functions *functions, uint32_t whole,
                          const struct inlined_call *calls, size_t count)
{
    while (count--) {
        uint32_t function = functions->of_symbol[calls[count].symbol];
        if (function != NO_INDEX && functions->list.at[function].is_sampled)
            return function;
    }
    return functions->of_symbol[whole];
}

void charge_places(struct matcher *matcher)
{
    struct functions *functions = &matcher->functions;
    VEC_EACH (member, matcher->members)
        functions->list.at[member->function].is_sampled |= member->mention == MENTION_SAMPLED;
    bool any_has_ranges = false;
    VEC_EACH (index, matcher->places) {
        const struct place *place = matcher->symbols[*index].place;
        functions->of_symbol[*index] =
            charged_function(functions, place->whole, place->calls, place->call_count);
        any_has_ranges |= has_ranges(place);
    }
    struct inlining inlining = {.pool = matcher->scratch, .matcher = matcher};
    for (uint32_t run = 0; any_has_ranges && run < matcher->set->count; run++) {
        run_place_list places = places_of_run(matcher->scratch, matcher->set, run);
        VEC_EACH (item, places)
            if (has_ranges(item->place))
                add_place(&inlining, run, *item);
    }
    find_inlinees(&inlining);
    VEC_EACH (caller, inlining.compiled)
        if ((*caller)->inlinees.count)
            charge_caller(matcher, &inlining, *caller);
}
