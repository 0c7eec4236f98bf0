/* Turns the addresses of a recording into the model's symbols, places and loops. */
#include "read/recording/recording.h"

/*
 * To keep JSON small, a listing of instructions is saved only for this many of the hottest loops,
 * and only for those with over this percentage of the samples.
 */
#define MOST_LISTED_LOOPS 12
#define LEAST_LISTED_PCT 0.5

/* A sampled loop pairs a loop that was found in a binary with its entry in the model. */
struct sampled_loop {
    const struct machine_loop *code;
    const struct loop *loop;
    double samples;
};

/* A query asks a binary what lies at a site, and for a leaf also which loop holds the site. */
struct query {
    const struct site *site;
    bool is_leaf;
    struct code_location location;
    struct loop_search search;
};

/* Returns the name at an address of an image that has no binary, or NULL. */
static const char *listed_name(struct pool *pool, const struct image *image, uint64_t address)
{
    const char *listed =
        image->symbols ? symbol_list_find(image->symbols, address + image->shift).name : NULL;
    if (!listed || image->kind == IMAGE_JIT)
        return listed;
    struct span module = span_of(listed), name = span_take(&module, '\t');
    if (image->kind == IMAGE_KERNEL)
        return module.length ? NULL : listed;
    return name.length && span_is(module, image->module) ? span_copy(pool, name).at : NULL;
}

static struct site *find_site(struct recording *recording, struct image *image, uint64_t offset)
{
    struct pool *pool = recording->pool;
    uint32_t at =
        *map_insert(pool, &image->sites_by_offset, key_number(offset), recording->sites.count);
    if (at == recording->sites.count) {
        image_open(recording, image);
        VEC_PUSH(pool, recording->sites, POOL_NEW(pool, struct site));
        *recording->sites.at[at] = (struct site){.image = image,
                                                 .offset = offset,
                                                 .as_leaf = NO_INDEX,
                                                 .as_caller = NO_INDEX,
                                                 .loop = NO_INDEX};
    }
    return recording->sites.at[at];
}

struct site *site_at(struct recording *recording, struct image *image, uint64_t offset)
{
    /* Multiplying by 2^64 over the golden ratio spreads nearby offsets over the top bits. */
    struct site **recent =
        &recording->recent_sites[offset * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
    if (!*recent || (*recent)->offset != offset || (*recent)->image != image)
        *recent = find_site(recording, image, offset);
    return *recent;
}

static void ask_binary(struct pool *pool, void *context)
{
    (void)pool;
    struct query *query = context;
    const struct image *image = query->site->image;
    uint64_t address = binary_address(image->binary, query->site->offset);
    binary_locate(image->binary, address, &query->location);
    /* Loops are paired across builds by their lines, so a loop without lines is of no use. */
    if (query->is_leaf && query->location.facts.debug_state >= DEBUG_INFO_LACKS_DWO)
        query->search = binary_loops_find(image->shared->loops, address);
}

static void locate(const struct recording *recording, struct query *query)
{
    const struct image *image = query->site->image;
    if (image->binary)
        cache_work_on(image->shared, recording->pool, ask_binary, query);
    else
        code_location_start(&query->location,
                            listed_name(recording->pool, image, query->site->offset));
}

static const struct source *source_of(const struct recording *recording, struct source_line line)
{
    return symbols_source_line(recording->reading->symbols, span_of(line.file), line.number);
}

static uint32_t symbol_of(const struct recording *recording, const struct image *image,
                          const struct source_frame *frame)
{
    return reading_symbol(recording->reading, recording->input,
                          span_of(frame->name ? frame->name : "[unknown]"), span_of(image->module),
                          span_of(source_spelling(source_of(recording, frame->declared))));
}

/* Fills `calls` from the frames that were inlined in a symbol, and returns their number. */
static size_t fill_calls(const struct recording *recording, const struct image *image,
                         struct inline_stack stack, bool has_lines, struct inlined_call *calls)
{
    for (size_t i = 1; i < stack.count; i++)
        calls[i - 1] =
            (struct inlined_call){symbol_of(recording, image, &stack.frames[i]),
                                  has_lines ? source_of(recording, stack.frames[i].at) : NULL};
    return stack.count - 1;
}

static uint32_t place_of(const struct recording *recording, const struct query *query,
                         const struct loop *loop)
{
    struct inlined_call calls[MOST_SOURCE_FRAMES];
    const struct image *image = query->site->image;
    const struct source_frame *frames = query->location.frames;
    struct inline_stack stack = {frames, query->location.frame_count};
    struct place place = {.whole = symbol_of(recording, image, &frames[0]),
                          .source = query->is_leaf ? source_of(recording, frames[0].at) : NULL,
                          .calls = calls,
                          .loop = loop};
    place.call_count = fill_calls(recording, image, stack, query->is_leaf, calls);
    if (!place.source && !place.call_count && !loop)
        return place.whole;
    return reading_place(recording->reading, recording->input, &place);
}

/*
 * Adds a loop and the loops around it to the model, unless they are there. Returns the loop's index
 * in the recording's `loops`, or NO_INDEX if `code` is NULL.
 */
static uint32_t add_loop(struct recording *recording, const struct image *image,
                         const struct machine_loop *code)
{
    struct key key = key_number((uintptr_t)code);
    uint32_t at = map_get(&recording->loops_by_address, key);
    if (!code || at != NO_INDEX)
        return at;
    uint32_t parent = add_loop(recording, image, code->parent);
    /* The lines are copied because they get sorted, and other threads may be reading the loop. */
    source_range_list lines = {0};
    VEC_APPEND(recording->pool, lines, code->lines);
    struct symbols *symbols = recording->reading->symbols;
    struct inlined_call calls[MOST_SOURCE_FRAMES];
    struct loop loop = {.id = (double)code->header,
                        .calls = calls,
                        .lines = symbols_source_set(symbols, &lines),
                        .parent = parent == NO_INDEX ? NULL : recording->loops.at[parent].loop,
                        .is_decoded = true,
                        .callees = code->callees};
    loop.call_count = fill_calls(recording, image, code->stack, true, calls);
    memcpy(loop.features, code->features, sizeof loop.features);
    VEC_PUSH(recording->pool, recording->loops,
             (struct sampled_loop){code, symbols_add_loop(symbols, &loop), 0});
    return *map_insert(recording->pool, &recording->loops_by_address, key,
                       recording->loops.count - 1);
}

uint32_t site_leaf(struct recording *recording, struct site *site)
{
    if (site->as_leaf != NO_INDEX)
        return site->as_leaf;
    struct query query = {.site = site, .is_leaf = true};
    locate(recording, &query);
    const struct code_location *location = &query.location;
    site->loop = add_loop(recording, site->image, query.search.loop);
    site->as_leaf = place_of(recording, &query,
                             query.search.loop ? recording->loops.at[site->loop].loop : NULL);
    site->decoding = query.search.decoding;
    site->is_named = location->frames[0].name;
    site->facts = location->facts;
    site->source_files[0] = location->frames[0].at.file;
    site->source_files[1] = location->frames[location->frame_count - 1].at.file;
    return site->as_leaf;
}

uint32_t site_caller(struct recording *recording, struct site *site)
{
    if (site->as_caller == NO_INDEX) {
        struct query query = {.site = site};
        locate(recording, &query);
        site->as_caller = place_of(recording, &query, NULL);
    }
    return site->as_caller;
}

static void find_rule(struct pool *pool, void *context)
{
    (void)pool;
    struct site *site = context;
    struct binary *binary = site->image->binary;
    site->has_rule = binary_unwind_rule(binary, binary_address(binary, site->offset), site->rule);
}

const struct unwind_rule *site_unwind_rule(struct recording *recording, struct site *site)
{
    if (!site->rule && site->image->binary) {
        site->rule = POOL_NEW(recording->pool, struct unwind_rule);
        cache_work_on(site->image->shared, recording->pool, find_rule, site);
    }
    return site->has_rule ? site->rule : NULL;
}

static int hottest_first(const void *left, const void *right)
{
    const struct sampled_loop *a = left, *b = right;
    return a->samples != b->samples ? ORDER(b->samples, a->samples)
                                    : ORDER(a->loop->id, b->loop->id);
}

void list_hottest_loops(struct recording *recording, double all_samples)
{
    VEC_EACH (site, recording->sites)
        if ((*site)->loop < recording->loops.count)
            recording->loops.at[(*site)->loop].samples += (*site)->samples;
    VEC_SORT(recording->loops, hottest_first);
    for (size_t i = 0; i < at_most(recording->loops.count, MOST_LISTED_LOOPS); i++) {
        struct sampled_loop *hot = &recording->loops.at[i];
        if (100 * hot->samples <= LEAST_LISTED_PCT * all_samples)
            break;
        struct loop listed = *hot->loop;
        listed.listing = machine_loop_listing(recording->pool, hot->code);
        symbols_add_loop(recording->reading->symbols, &listed);
    }
}
