#include "read/recording/naming.h"

/* What has been worked out for the offsets in one image. */
struct image_addresses {
    struct map hits, callers, rules;
    VEC(struct unwind_rule) rule_list;
};

/* Hot addresses recur, and a table in which each has one slot answers faster than a map. */
struct recent_address {
    uint64_t offset;
    uint32_t image; /* This is the image's index plus one, so that a zeroed slot is empty. */
    uint32_t answer;
};

#define RECENT_BITS 14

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

static uint32_t place_of(const struct recording *recording, const struct image *image,
                         const struct code_location *location, bool has_lines)
{
    struct inlined_call calls[MOST_SOURCE_FRAMES];
    const struct source_frame *frames = location->frames;
    struct place place = {.whole = symbol_of(recording, image, &frames[0]),
                          .source = has_lines ? source_of(recording, frames[0].at) : NULL,
                          .calls = calls};
    for (size_t i = 1; i < location->frame_count; i++)
        calls[place.call_count++] =
            (struct inlined_call){symbol_of(recording, image, &frames[i]),
                                  has_lines ? source_of(recording, frames[i].at) : NULL};
    return place.source || place.call_count
               ? reading_place(recording->reading, recording->input, &place)
               : place.whole;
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
    struct hit hit = {.symbol = place_of(recording, address.image, &location, true),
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
        *symbol = place_of(recording, address.image, &location, false);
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
