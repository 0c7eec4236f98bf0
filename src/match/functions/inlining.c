/*
 * A recording has each place's chain of inlined calls. MAQAO has only the lines of functions and
 * loops. There, code that ends on one line under two functions shows that one was inlined.
 */
#include "match/functions/matcher.h"
#include "match/loops/source_loops.h"

enum {
    LINE_SLACK = 3,       /* Compilers differ by this much on the line of one statement. */
    WIDEST_GAP = 30,      /* One function may have this many lines in a row with no code. */
    MOST_NEIGHBOURS = 256 /* A stretch is compared with at most this many at the same lines. */
};

/* A function as one run compiled it. */
struct compiled {
    uint32_t function, run;
    source_range_list lines;   /* These leave out headers, and include what was inlined in it. */
    struct source_range start; /* The reader estimates that its own code begins here. */
    double share;
    id_list places;
    id_list inlinees; /* These index the compiled functions that were inlined in this one. */
};

/* A loop, or a stretch of lines with no wide gap, and the function that has it. */
struct stretch {
    struct source_range range;
    uint32_t compiled;
};

struct inlining {
    struct matcher *matcher;
    VEC(struct compiled) compiled;
    struct map by_function; /* This maps a run and a function to an index in `compiled`. */
    VEC(struct stretch) stretches;
};

/* Returns the lines of a profiler's loop or of an extent, or else NULL. */
static const struct source *ranges_of(const struct place *place)
{
    if (place->loop)
        return place->loop->is_decoded ? NULL : place->loop->lines;
    return place_is_extent(place) ? place->source : NULL;
}

static void add_own_lines(struct pool *pool, source_range_list *lines, const struct source *source)
{
    for (uint32_t i = 0; i < source->count; i++)
        if (!source_file_is_header(source->ranges[i].file))
            VEC_PUSH(pool, *lines, source->ranges[i]);
    source_ranges_join(lines, 0);
}

static void list_place(struct inlining *inlining, uint32_t run, uint32_t index, double share)
{
    struct pool *pool = inlining->matcher->scratch;
    const struct symbol *symbol = &inlining->matcher->symbols[index];
    uint32_t function = inlining->matcher->functions->of_symbol[symbol->place->whole];
    uint32_t at = *map_insert(pool, &inlining->by_function, key_pair(run, function),
                              inlining->compiled.count);
    if (at == inlining->compiled.count)
        VEC_PUSH(pool, inlining->compiled,
                 (struct compiled){function, run, .start = source_start(symbol->source)});
    struct compiled *compiled = &inlining->compiled.at[at];
    VEC_PUSH(pool, compiled->places, index);
    compiled->share += share;
    if (symbol->place->loop) {
        VEC_PUSH(pool, inlining->stretches,
                 (struct stretch){loop_own_range(pool, symbol->place->loop->lines, NO_RANGE), at});
        return;
    }
    add_own_lines(pool, &compiled->lines, symbol->place->source);
    source_range_list stretches = source_ranges_of(pool, symbol->place->source, WIDEST_GAP - 1);
    VEC_EACH (range, stretches)
        if (range->last > range->first + LINE_SLACK && !source_file_is_header(range->file))
            VEC_PUSH(pool, inlining->stretches, (struct stretch){*range, at});
}

static void list_ranged_places(struct inlining *inlining)
{
    const struct matcher *matcher = inlining->matcher;
    for (uint32_t run = 0; run < matcher->set.count; run++) {
        item_list places = places_of_run(matcher->scratch, &matcher->set, run);
        VEC_EACH (item, places)
            if (ranges_of(matcher->symbols[item->symbol].place))
                list_place(inlining, run, item->symbol, item->share);
    }
}

/* Returns the lines of the function around a loop, as far as they have no wide gap. */
static struct source_range body_around(const struct compiled *compiled, struct source_range loop)
{
    struct source_range body = NO_RANGE;
    VEC_EACH (range, compiled->lines) {
        if (span_equal(range->file, body.file) && range->first <= (uint64_t)body.last + WIDEST_GAP)
            body.last = range->last;
        else if (source_ranges_overlap(body, loop))
            break;
        else
            body = *range;
    }
    return source_ranges_overlap(body, loop) ? body : NO_RANGE;
}

static struct source_range with_slack(struct source_range range)
{
    return (struct source_range){range.file,
                                 range.first > LINE_SLACK ? range.first - LINE_SLACK : 1,
                                 range.last + LINE_SLACK};
}

/* Counts the lines of one function that the other lacks, and that lie outside the other's body. */
static uint64_t lines_apart(struct pool *pool, const struct compiled *one,
                            const struct compiled *other, struct source_range other_body)
{
    source_range_list lines = {0};
    VEC_EACH (range, other->lines)
        VEC_PUSH(pool, lines, *range);
    VEC_PUSH(pool, lines, with_slack(other_body));
    source_ranges_join(&lines, 0);
    uint64_t shared = source_ranges_shared(&one->lines, &lines, 0);
    pool_resize(pool, lines.at, 0, 0);
    return source_ranges_size(&one->lines) - shared;
}

/* Returns the function of `compiled` as the run has it, or NULL. */
static const struct compiled *in_run(const struct inlining *inlining,
                                     const struct compiled *compiled, uint32_t run)
{
    uint32_t at = map_get(&inlining->by_function, key_pair(run, compiled->function));
    return at == NO_INDEX ? NULL : &inlining->compiled.at[at];
}

static bool has_code_at(const struct compiled *compiled, struct source_range range)
{
    return compiled &&
           source_ranges_shared(&compiled->lines, &(source_range_list){&range, 1, 1}, 0);
}

/*
 * Both functions have the code. The callee starts just before it and has few lines that the caller
 * lacks, while the caller has over twice as many. A build that calls the callee has none of the
 * code in the caller.
 */
static bool was_inlined(const struct inlining *inlining, const struct compiled *callee,
                        const struct compiled *caller, struct source_range code)
{
    const struct function *functions = inlining->matcher->functions->list.at;
    struct source_range in_callee = body_around(callee, code),
                        in_caller = body_around(caller, code);
    if (!in_callee.first || !in_caller.first || functions[callee->function].is_orphan ||
        has_code_at(in_run(inlining, caller, callee->run), code))
        return false;
    /* An OpenMP region with no name belongs to the function that has its code. */
    if (functions[caller->function].is_orphan)
        return true;
    /* If the caller's run has the callee somewhere else, the source was edited. */
    const struct compiled *copy = in_run(inlining, callee, caller->run);
    if ((copy && copy->lines.count && !has_code_at(copy, code)) ||
        !source_ranges_overlap(in_callee, callee->start))
        return false;
    struct pool *pool = inlining->matcher->scratch;
    uint64_t lacking = lines_apart(pool, callee, caller, in_caller);
    return 2 * lacking < source_ranges_size(&callee->lines) &&
           2 * lacking < lines_apart(pool, caller, callee, in_callee);
}

static void note_inlinee(struct inlining *inlining, const struct stretch *inner,
                         const struct stretch *outer)
{
    const struct compiled *callee = &inlining->compiled.at[inner->compiled];
    struct compiled *caller = &inlining->compiled.at[outer->compiled];
    VEC_EACH (known, caller->inlinees)
        if (inlining->compiled.at[*known].function == callee->function)
            return;
    if (callee->function != caller->function && was_inlined(inlining, callee, caller, inner->range))
        VEC_PUSH(inlining->matcher->scratch, caller->inlinees, inner->compiled);
}

/* An inlined copy lacks the head of its function, so stretches are compared by where they end. */
static int by_end(const void *first, const void *second)
{
    const struct stretch *a = first, *b = second;
    int order = span_order(a->range.file, b->range.file);
    return order ? order : ORDER(a->range.last, b->range.last);
}

static void find_inlinees(struct inlining *inlining)
{
    VEC_SORT(inlining->stretches, by_end);
    VEC_EACH (a, inlining->stretches) {
        for (const struct stretch *b = a + 1;
             b <= &VEC_LAST(inlining->stretches) && b - a <= MOST_NEIGHBOURS &&
             b->range.last <= a->range.last + LINE_SLACK &&
             span_equal(a->range.file, b->range.file);
             b++) {
            if (source_ranges_overlap(a->range, b->range)) {
                note_inlinee(inlining, a, b);
                note_inlinee(inlining, b, a);
            }
        }
    }
}

/* Returns the inlinee with the fewest lines whose body holds the whole loop, or NULL. */
static const struct compiled *find_owner(const struct inlining *inlining,
                                         const struct compiled *caller, const struct source *loop)
{
    source_range_list lines = {0};
    add_own_lines(inlining->matcher->scratch, &lines, loop);
    const struct compiled *owner = NULL;
    VEC_EACH (index, caller->inlinees) {
        const struct compiled *callee = &inlining->compiled.at[*index];
        bool holds = lines.count;
        VEC_EACH (range, lines) {
            struct source_range body = body_around(callee, *range);
            holds &= body.first && with_slack(body).first <= range->first &&
                     range->last <= with_slack(body).last;
        }
        if (holds &&
            (!owner || source_ranges_size(&callee->lines) < source_ranges_size(&owner->lines)))
            owner = callee;
    }
    return owner;
}

/*
 * The rest of the caller follows its one inlinee if all its loops do, if it has no samples in the
 * build that calls, and if the inlinee is heavy enough there to account for it.
 */
static void charge_caller(const struct inlining *inlining, const struct compiled *caller)
{
    const double share_factor = 4;
    const struct symbol *symbols = inlining->matcher->symbols;
    uint32_t *of_symbol = inlining->matcher->functions->of_symbol;
    const struct compiled *first = &inlining->compiled.at[caller->inlinees.at[0]];
    bool rest_follows = caller->inlinees.count == 1 && !in_run(inlining, caller, first->run) &&
                        share_factor * first->share >= caller->share;
    VEC_EACH (index, caller->places) {
        const struct loop *loop = symbols[*index].place->loop;
        const struct compiled *owner = loop ? find_owner(inlining, caller, loop->lines) : NULL;
        if (owner)
            of_symbol[*index] = owner->function;
        rest_follows &= !loop || owner == first;
    }
    VEC_EACH (index, caller->places)
        if (rest_follows)
            of_symbol[*index] = first->function;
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
    struct functions *functions = matcher->functions;
    VEC_EACH (symbol, matcher->whole)
        functions->list.at[functions->of_symbol[*symbol]].is_sampled |=
            matcher->mentions[*symbol] == MENTION_SAMPLED;
    bool has_ranges = false;
    VEC_EACH (index, matcher->places) {
        const struct place *place = matcher->symbols[*index].place;
        functions->of_symbol[*index] =
            charged_function(functions, place->whole, place->calls, place->call_count);
        has_ranges |= ranges_of(place) != NULL;
    }
    if (!has_ranges)
        return;
    struct inlining inlining = {.matcher = matcher};
    list_ranged_places(&inlining);
    find_inlinees(&inlining);
    VEC_EACH (caller, inlining.compiled)
        if (caller->inlinees.count)
            charge_caller(&inlining, caller);
}
