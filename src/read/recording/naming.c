#include "read/recording/naming.h"

/* What has been worked out for the offsets in one image. */
struct image_addresses {
    struct map hits, callers, rules;
    VEC(struct unwind_rule) rule_list;
};

/* Hot addresses recur. One slot for each saves an eighth of the work, and over a third with stacks.
 */
struct recent_address {
    uint64_t offset;
    uint32_t image; /* This is the image's index plus one, so that a zeroed slot is empty. */
    uint32_t answer;
};

#define RECENT_BITS 14

/* A loop of a binary, and the same loop in the model. */
struct named_loop {
    const struct machine_loop *code;
    const struct loop *loop;
    struct image *image;
    double samples;
};

/* To keep saved JSON small, only the hottest loops, from this percentage, keep their code. */
#define MOST_LISTED_LOOPS 12
#define LEAST_LISTED_PCT 0.5
/* Code that cannot be decoded gets a remark from this percentage of the samples. */
#define MUCH_UNDECODED 10

static struct image_addresses *addresses_of(struct naming *naming, const struct image *image)
{
    if (image->index >= naming->by_image.count)
        VEC_EXTEND(naming->images->recording->pool, naming->by_image, (size_t)image->index + 1);
    return &naming->by_image.at[image->index];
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

/* Fills in a call for each frame after the first, and returns how many those are. */
static size_t name_calls(const struct recording *recording, const struct image *image,
                         const struct source_frame *frames, size_t count, bool has_lines,
                         struct inlined_call *calls)
{
    for (size_t i = 1; i < count; i++)
        calls[i - 1] = (struct inlined_call){symbol_of(recording, image, &frames[i]),
                                             has_lines ? source_of(recording, frames[i].at) : NULL};
    return count ? count - 1 : 0;
}

static uint32_t place_of(const struct recording *recording, const struct image *image,
                         const struct code_location *location, bool has_lines,
                         const struct loop *loop)
{
    struct inlined_call calls[MOST_SOURCE_FRAMES];
    const struct source_frame *frames = location->frames;
    struct place place = {.whole = symbol_of(recording, image, &frames[0]),
                          .source = has_lines ? source_of(recording, frames[0].at) : NULL,
                          .calls = calls,
                          .loop = loop};
    place.call_count =
        name_calls(recording, image, frames, location->frame_count, has_lines, calls);
    return place.source || place.call_count || loop
               ? reading_place(recording->reading, recording->input, &place)
               : place.whole;
}

static const struct source *lines_of(const struct recording *recording,
                                     const struct machine_loop *code)
{
    /* The ranges are sorted in place, and other threads may be reading the same binary's loop. */
    source_range_list ranges = {0};
    VEC_EACH (range, code->lines)
        VEC_PUSH(recording->pool, ranges, *range);
    return symbols_source_set(recording->reading->symbols, &ranges);
}

/* Adds the loop and those around it to the model. Returns its index in the naming's list. */
static uint32_t name_loop(struct naming *naming, struct image *image,
                          const struct machine_loop *code)
{
    const struct recording *recording = naming->images->recording;
    struct key key = key_number((uintptr_t)code);
    uint32_t at = map_get(&naming->loops_by_address, key);
    if (!code || at != NO_INDEX)
        return at;
    uint32_t parent = name_loop(naming, image, code->parent);
    struct inlined_call calls[MOST_SOURCE_FRAMES];
    struct loop loop = {.id = (double)code->header,
                        .calls = calls,
                        .lines = lines_of(recording, code),
                        .parent = parent == NO_INDEX ? NULL : naming->loops.at[parent].loop,
                        .is_decoded = true,
                        .callees = code->callees};
    loop.call_count = name_calls(recording, image, code->frames, code->frame_count, true, calls);
    memcpy(loop.features, code->features, sizeof loop.features);
    VEC_PUSH(
        recording->pool, naming->loops,
        (struct named_loop){code, symbols_add_loop(recording->reading->symbols, &loop), image, 0});
    return *map_insert(recording->pool, &naming->loops_by_address, key, naming->loops.count - 1);
}

static uint32_t find_hit(struct naming *naming, struct code_address address)
{
    const struct recording *recording = naming->images->recording;
    uint32_t at = *map_insert(recording->pool, &addresses_of(naming, address.image)->hits,
                              key_number(address.offset), naming->hits.count);
    if (at < naming->hits.count)
        return at;
    struct code_location location;
    image_locate(naming->images, address, &location);
    const struct source_frame *innermost =
        &location.frames[location.frame_count ? location.frame_count - 1 : 0];
    /* Loops are paired across builds by their lines, so they are of no use without those. */
    bool has_lines = location.debug_state >= DEBUG_INFO_LACKS_DWO;
    struct loop_search search =
        has_lines ? image_find_loop(naming->images, address) : (struct loop_search){0};
    uint32_t loop = name_loop(naming, address.image, search.loop);
    struct hit hit = {.symbol = place_of(recording, address.image, &location, true,
                                         search.loop ? naming->loops.at[loop].loop : NULL),
                      .loop = loop,
                      .decoding = search.decoding,
                      .image = address.image,
                      .producer = location.producer,
                      .build_directory = location.build_directory,
                      .source_files = {location.frames[0].at.file, innermost->at.file},
                      .is_named = location.frame_count > 0,
                      .has_unlinked_frame = location.has_unlinked_frame,
                      .debug_state = location.debug_state};
    VEC_PUSH(recording->pool, naming->hits, hit);
    return at;
}

static uint32_t find_caller(struct naming *naming, struct code_address address)
{
    const struct recording *recording = naming->images->recording;
    uint32_t *symbol = map_insert(recording->pool, &addresses_of(naming, address.image)->callers,
                                  key_number(address.offset), NO_INDEX);
    if (*symbol == NO_INDEX) {
        struct code_location location;
        image_locate(naming->images, address, &location);
        *symbol = place_of(recording, address.image, &location, false, NULL);
    }
    return *symbol;
}

static inline uint32_t recall(struct naming *naming, struct recent_address **table,
                              struct code_address address,
                              uint32_t (*find)(struct naming *, struct code_address))
{
    if (!*table)
        *table =
            POOL_ARRAY(naming->images->recording->pool, struct recent_address, 1 << RECENT_BITS);
    uint32_t image = address.image->index + 1;
    /* Multiplying by 2^64 over the golden ratio spreads nearby numbers over the top bits. */
    struct recent_address *slot =
        &(*table)[(address.offset + image) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS)];
    if (slot->offset != address.offset || slot->image != image)
        *slot = (struct recent_address){address.offset, image, find(naming, address)};
    return slot->answer;
}

uint32_t naming_hit(struct naming *naming, struct code_address address)
{
    return recall(naming, &naming->recent_hits, address, find_hit);
}

uint32_t naming_caller(struct naming *naming, struct code_address address)
{
    return recall(naming, &naming->recent_callers, address, find_caller);
}

const struct unwind_rule *naming_unwind_rule(struct naming *naming, struct code_address address)
{
    struct pool *pool = naming->images->recording->pool;
    struct image_addresses *known = addresses_of(naming, address.image);
    size_t count = known->rules.count;
    uint32_t *at = map_insert(pool, &known->rules, key_number(address.offset), NO_INDEX);
    struct unwind_rule rule;
    if (known->rules.count > count && image_unwind_rule(naming->images, address, &rule)) {
        VEC_PUSH(pool, known->rule_list, rule);
        *at = (uint32_t)known->rule_list.count - 1;
    }
    return *at == NO_INDEX ? NULL : &known->rule_list.at[*at];
}

static int hottest_first(const void *first, const void *second)
{
    const struct named_loop *a = first, *b = second;
    return a->samples != b->samples ? ORDER(b->samples, a->samples)
                                    : ORDER(a->loop->id, b->loop->id);
}

static void list_hottest_loops(const struct naming *naming, double all_samples)
{
    const struct recording *recording = naming->images->recording;
    VEC(struct named_loop) loops = {0};
    VEC_EACH (loop, naming->loops)
        VEC_PUSH(recording->pool, loops, *loop);
    VEC_EACH (hit, naming->hits)
        if (hit->loop < loops.count)
            loops.at[hit->loop].samples += hit->samples;
    VEC_SORT(loops, hottest_first);
    for (size_t i = 0; i < loops.count && i < MOST_LISTED_LOOPS; i++) {
        if (100 * loops.at[i].samples <= LEAST_LISTED_PCT * all_samples)
            break;
        struct loop listed = *loops.at[i].loop;
        listed.listing = image_list_loop(naming->images, loops.at[i].image, loops.at[i].code);
        symbols_add_loop(recording->reading->symbols, &listed);
    }
}

void naming_describe_loops(const struct naming *naming, struct profile *profile)
{
    static const char *const kinds[DECODING_COUNT] = {[DECODING_OTHER_PROCESSOR] =
                                                          "other_instruction_set",
                                                      [DECODING_TOO_LARGE] = "huge_function",
                                                      [DECODING_FAILED] = "unknown_instructions"};
    double samples[DECODING_COUNT] = {0}, all = 0;
    VEC_EACH (hit, naming->hits) {
        samples[hit->decoding] += hit->samples;
        all += hit->samples;
    }
    for (enum decoding decoding = DECODED + 1; decoding < DECODING_COUNT; decoding++)
        if (percent(samples[decoding], all) >= MUCH_UNDECODED)
            ADD_REMARK(profile, kinds[decoding], NO_VALUES);
    list_hottest_loops(naming, all);
}
