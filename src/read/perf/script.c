/* Reads the text of perf script, in memory that grows with the symbols and not with the samples. */
#include "read/perf/script.h"

#include "base/limits.h"
#include "model/frames.h"
#include "read/common/pieces.h"
#include "read/readers.h"

#define LONGEST_USUAL_LINE 4096
/* A line with no tab or module is a frame only if its address has at least this many digits. */
#define SHORTEST_BARE_ADDRESS 4

#define FEWEST_CACHE_SLOTS (1 << 11)
#define MOST_CACHE_SLOTS (1 << 19)
#define SYMBOL_MASK ((UINT64_C(1) << 21) - 1)
_Static_assert(LIMIT_SYMBOLS <= SYMBOL_MASK, "a symbol must fit under the hash");

/*
 * A frame cache maps the hash of a frame's text to its symbol, which saves parsing the frames that
 * repeat. Unlike a map, it does not store the text. A slot holds the symbol in its low bits and the
 * hash in the rest, or is 0 if empty.
 */
struct frame_cache {
    uint64_t *slots;
    size_t count, mask;
};

/* perf script -F chooses the fields, so the reader learns from the lines which ones there are. */
struct shape {
    enum form form;
    bool names_events, has_symbols, has_modules, has_one_line_samples;
};

/* The samples' times, in seconds, give the span of the run. */
struct timestamps {
    double earliest, latest;
    double first_in_file, last_in_file, largest_step_back;
    /* perf script --header declares the span as "sample duration". Otherwise it is 0. */
    double declared_span;
    bool is_truncated;
};

/*
 * perf prints inlined calls as frames of their own, above the real frame and at its address, with a
 * source line under each. So a frame is held back until a later line shows that it is complete.
 */
struct held_frame {
    size_t name_length;
    const struct source *source;
    uint64_t address_hash;
    bool inlined;
};

struct script {
    struct reading *reading;
    struct input *input;
    struct tallies tallies;
    struct losses losses;
    struct timestamps timestamps;
    struct shape shape, shape_at_start;
    /* `callers` is keyed by the whole line of a frame that is not a leaf. */
    struct frame_cache callers;
    struct frame_cache symbols; /* `symbols` is keyed by a function's name and its module. */
    /* A copy of the reader reads one piece of the file; see read/common/pieces.h. */
    bool is_copy;
    /*
     * A line that did not look like a sample's header is kept here for one more line, since it was
     * a header after all if a stack frame follows it.
     */
    struct text possible_header;
    bool in_other_record;
    uint32_t last_root; /* The last sample that was counted has this outermost frame. */
    bool ends_in_mid_stack;

    /* The remaining fields describe the open sample. Between samples, `tally` is NULL. */
    struct tally *tally;
    struct period_sample sample;
    size_t frame_lines;
    id_list frames;
    VEC(struct held_frame) held;
    struct text held_names, held_module;
    VEC(struct inlined_call) calls;
};

static void timestamps_append(struct timestamps *whole, const struct timestamps *next)
{
    whole->earliest = fmin(whole->earliest, next->earliest);
    whole->latest = larger(whole->latest, next->latest);
    whole->largest_step_back = larger(larger(whole->largest_step_back, next->largest_step_back),
                                      whole->last_in_file - next->first_in_file);
    if (!is_known(whole->first_in_file))
        whole->first_in_file = next->first_in_file;
    if (is_known(next->last_in_file))
        whole->last_in_file = next->last_in_file;
    whole->declared_span = larger(whole->declared_span, next->declared_span);
    whole->is_truncated |= next->is_truncated;
}

static struct timestamps timestamps_of(double time)
{
    return (struct timestamps){time, time, time, time, 0, 0, false};
}

/*
 * Returns the seconds from the earliest sample to the latest. Returns ABSENT if there is no such
 * span, or if the file seems to hold only a part of a recording, or several recordings.
 */
static double timestamps_span(const struct timestamps *timestamps)
{
    const double tolerance = 0.01; /* perf prints a few samples slightly out of order. */
    double span = round_places(timestamps->latest - timestamps->earliest, 6);
    bool is_whole = !timestamps->is_truncated &&
                    timestamps->largest_step_back <= tolerance * span &&
                    span >= (1 - tolerance) * timestamps->declared_span;
    return span > 0 && is_whole ? span : ABSENT;
}

static inline uint64_t *cache_slot(const struct frame_cache *cache, uint64_t hash)
{
    size_t at = hash & cache->mask;
    while (cache->slots[at] && (cache->slots[at] ^ hash) > SYMBOL_MASK)
        at = (at + 1) & cache->mask;
    return &cache->slots[at];
}

static void cache_reset(struct pool *pool, struct frame_cache *cache, size_t size)
{
    uint64_t *slots = pool_resize(pool, cache->slots, size, sizeof *slots);
    *cache = (struct frame_cache){memset(slots, 0, size * sizeof *slots), 0, size - 1};
}

/*
 * Stores a symbol. A cache that is half full is first emptied, and grows fourfold unless it already
 * has MOST_CACHE_SLOTS.
 */
static void cache_put(struct pool *pool, struct frame_cache *cache, uint64_t hash, uint32_t symbol)
{
    if (cache->count >= cache->mask / 2)
        cache_reset(pool, cache, at_most(4 * (cache->mask + 1), MOST_CACHE_SLOTS));
    *cache_slot(cache, hash) = (hash & ~SYMBOL_MASK) | symbol;
    cache->count++;
}

static uint32_t symbol_of(struct script *script, struct span name, struct span module)
{
    uint64_t hash = XXH3_64bits_withSeed(name.at, name.length, hash_span(module));
    uint64_t slot = *cache_slot(&script->symbols, hash);
    if (slot)
        return slot & SYMBOL_MASK;
    uint32_t symbol =
        reading_symbol(script->reading, script->input, name.length ? name : span_of(PERF_UNKNOWN),
                       perf_module(module), NO_SPAN);
    cache_put(script->input->pool, &script->symbols, hash, symbol);
    return symbol;
}

static void drop_held_frames(struct script *script)
{
    script->held.count = script->held_names.bytes.count = 0;
}

/*
 * Adds the frames that were held back to the stack, as one symbol or place. The last of them is the
 * real function, which names the module, and the others are calls that were inlined in it.
 */
static void flush_held_frames(struct script *script)
{
    if (!script->held.count)
        return;
    struct span names = text_span(&script->held_names);
    script->calls.count = 0;
    for (size_t i = script->held.count; i--;) {
        const struct held_frame *frame = &script->held.at[i];
        names.length -= frame->name_length;
        uint32_t symbol = symbol_of(script, (struct span){span_end(names), frame->name_length},
                                    text_span(&script->held_module));
        VEC_PUSH(script->input->pool, script->calls, (struct inlined_call){symbol, frame->source});
    }
    const struct inlined_call *real = script->calls.at;
    struct place place = {real->symbol, real->source, real + 1, script->calls.count - 1, NULL};
    VEC_PUSH(script->input->pool, script->frames,
             place.source || place.call_count
                 ? reading_place(script->reading, script->input, &place)
                 : place.whole);
    drop_held_frames(script);
}

static bool awaits_real_frame(const struct script *script)
{
    return script->held.count && VEC_LAST(script->held).inlined;
}

static void note_frame_fields(struct shape *shape, const struct frame *frame)
{
    shape->has_symbols |= frame->symbol.length > 0;
    shape->has_modules |= frame->module.length > 0;
}

static void hold_frame(struct script *script, const struct frame *frame)
{
    uint64_t address_hash = hash_span(frame->address);
    if (!awaits_real_frame(script) || VEC_LAST(script->held).address_hash != address_hash)
        flush_held_frames(script);
    text_append(&script->held_names, frame->symbol);
    script->held_module.bytes.count = 0;
    text_append(&script->held_module, frame->module);
    VEC_PUSH(script->input->pool, script->held,
             (struct held_frame){frame->symbol.length, NULL, address_hash, frame->inlined});
    note_frame_fields(&script->shape, frame);
}

/* Only a leaf keeps its source line, since the lines of callers would just split the call tree. */
static void add_source_line(struct script *script, struct span line)
{
    if (!script->held.count)
        return;
    VEC_LAST(script->held).inlined |= span_ends(line, "(inlined)");
    if (!script->frames.count)
        VEC_LAST(script->held).source = perf_source_line(script->reading->symbols, line);
}

static void end_sample(struct script *script)
{
    if (script->tally) {
        flush_held_frames(script);
        /* A sample whose unwinding failed has no frames, but still counts. */
        if (!script->frames.count)
            VEC_PUSH(script->input->pool, script->frames,
                     symbol_of(script, NO_SPAN, span_of(PERF_UNKNOWN)));
        tally_add_stack(script->tally, script->frames.at, script->frames.count,
                        script->sample.period, 0);
        script->sample.symbol = script->frames.at[0];
        tally_note_period(script->tally, script->sample);
        script->last_root = VEC_LAST(script->frames);
        script->ends_in_mid_stack = false;
    }
    script->tally = NULL;
    script->in_other_record = false;
    script->frame_lines = script->frames.count = 0;
}

/*
 * A last stack that no empty line closes may be truncated. Editors drop that line too, so the stack
 * counts as whole if it has the previous stack's root, or a root that starts threads.
 */
static void end_input(struct script *script)
{
    uint32_t previous_root = script->last_root;
    bool is_unclosed = script->frame_lines;
    end_sample(script);
    if (is_unclosed && script->last_root != previous_root)
        script->ends_in_mid_stack = !frame_starts_thread(
            symbol_name(&script->reading->symbols->list.at[script->last_root]));
}

static void check_whole(const struct script *script, bool is_whole)
{
    if (script->input->unterminated && !is_whole)
        input_fail(script->input, "the last line is cut short");
}

static void start_sample(struct script *script, const struct sample_header *header)
{
    struct shape *shape = &script->shape;
    end_sample(script);
    struct frame frame;
    bool is_one_line = header_frame(header, header->form != FORM_BARE, &frame);
    if (shape->names_events && !header->event.length)
        input_fail(script->input, "the sample is cut short: it has no event");
    check_whole(script, is_one_line ? frame.module.length || !shape->has_modules
                                    : !shape->has_one_line_samples);
    struct timestamps time = timestamps_of(header->time);
    /* If frames came before the first header with a time, the file starts in mid-sample. */
    time.is_truncated = shape->form == FORM_BARE && header->form == FORM_TIMED;
    timestamps_append(&script->timestamps, &time);
    shape->names_events |= shape->form == FORM_UNKNOWN && header->event.length;
    shape->form = header->form;
    shape->has_one_line_samples |= is_one_line;

    struct tally *tally = script->tally = tallies_get(&script->tallies, header->event);
    enum weight_kind kind = is_known(header->period) ? WEIGHS_EVENTS : WEIGHS_SAMPLES;
    if (tally->stacks && tally->kind != kind)
        input_fail(script->input, "some samples of this event have a period and others have none");
    tally->kind = kind;
    tally->rows_have_samples = true;
    script->sample.period = kind == WEIGHS_EVENTS ? header->period : 1;
    script->sample.line = script->input->line;
    if (is_one_line)
        hold_frame(script, &frame);
}

static inline void count_frame_line(struct script *script)
{
    if (!script->frame_lines) {
        /* A sample with a stack has no frame in its header; what seemed one was a data address. */
        drop_held_frames(script);
        script->tally->has_stacks = true;
    }
    if (++script->frame_lines > LIMIT_STACK_DEPTH)
        input_fail(script->input, "the stack is deeper than the limit of %d", LIMIT_STACK_DEPTH);
}

static void add_frame(struct script *script, const struct frame *frame)
{
    if (script->in_other_record)
        return;
    /*
     * A frame outside a sample shows that the line before was the sample's header, although it did
     * not look like one. With -F ip,sym, the header is even an empty line.
     */
    if (!script->tally) {
        struct sample_header header = header_parse(text_span(&script->possible_header));
        if (script->shape.form != FORM_UNKNOWN && script->shape.form != header.form)
            input_fail(script->input, "a stack frame stands outside any sample");
        start_sample(script, &header);
    }
    check_whole(script, frame->module.length || frame->inlined || !script->shape.has_modules);
    count_frame_line(script);
    hold_frame(script, frame);
}

/* perf's warnings and a title may stand among the samples, but fragments of samples may not. */
static void skip_other_line(struct script *script, struct span line)
{
    losses_note(&script->losses, line);
    if (script->shape.form == FORM_UNKNOWN)
        return;
    check_whole(script, false);
    if (span_find(line, "+0x") ||
        (span_ends(line, ")") && (span_find(line, " (/") || span_find(line, " (["))))
        input_fail(script->input, "the line is damaged: it is neither a sample nor a stack frame");
}

static bool is_untimed_header(const struct script *script, const struct sample_header *header,
                              struct span line)
{
    enum form form = script->shape.form;
    if (form != FORM_UNKNOWN && form != header->form)
        return false;
    if (form == FORM_NAMED &&
        (is_known(header->period) ||
         map_get(&script->tallies.by_event, key_text(header->event)) != NO_INDEX))
        return true;
    /* A header ends in a space, as all of perf's fields do, but a line like "Warning:" does not. */
    bool padded = span_ends(line, " ") || is_known(header->period);
    struct frame frame;
    return header_frame(header, false, &frame) ||
           (padded && (!script->tally || script->shape.has_one_line_samples));
}

/* Text that was pasted or indented again may have lost the tab before each frame. */
static bool is_untabbed_frame(const struct script *script, const struct sample_header *header,
                              struct span line, struct frame *frame)
{
    const struct shape *shape = &script->shape;
    bool in_stack = script->tally || script->in_other_record || script->possible_header.bytes.count;
    return in_stack && !shape->has_one_line_samples && shape->form != FORM_BARE &&
           (header->form == FORM_BARE || shape->form == FORM_TIMED) && frame_parse(line, frame) &&
           frame->symbol.length &&
           (frame->address.length >= SHORTEST_BARE_ADDRESS || frame->module.length);
}

static bool is_source_line(const struct sample_header *header, struct span line)
{
    struct frame frame;
    return span_starts(line, "  ") && !is_blank(line.at[2]) && !span_find(line, " (/") &&
           !header_frame(header, false, &frame) &&
           !(header->form == FORM_NAMED && span_ends(span_trim(line), ":"));
}

/* -F +srccode prints lines such as "|12  x = y;". */
static bool is_source_code(struct span line)
{
    return span_strip_prefix(&line, "|") && is_digit(span_first(line));
}

/* Reads a line with no time or tab. Returns true if a frame after it would make it a header. */
static bool read_untimed_line(struct script *script, const struct sample_header *header,
                              struct span line)
{
    struct frame frame;
    if (script->frame_lines && line_is_trailing_fields(line)) {
        end_sample(script);
    } else if (is_untabbed_frame(script, header, line, &frame)) {
        add_frame(script, &frame);
    } else if (script->tally && is_source_line(header, line)) {
        add_source_line(script, span_trim(line));
    } else if (is_untimed_header(script, header, line)) {
        start_sample(script, header);
    } else if (!is_source_code(line)) {
        skip_other_line(script, line);
        return header->form == FORM_NAMED && !span_trim(header->rest).length &&
               (script->shape.form == FORM_UNKNOWN || script->shape.form == FORM_NAMED);
    }
    return false;
}

/* Reads a line that starts with no tab. Returns true if a frame after it would make it a header. */
static bool read_untabbed_line(struct script *script, struct span line)
{
    struct span text = span_trim(line);
    struct sample_header header = header_parse(line);
    if (text.at[0] == '#' && (header.form != FORM_TIMED || span_starts(text, "# "))) {
        if (span_strip_prefix(&text, "# sample duration :") && span_strip_suffix(&text, "ms"))
            script->timestamps.declared_span =
                larger(script->timestamps.declared_span, number_parse(span_trim(text)) / 1000);
    } else if (header_is_other_record(line, &header)) {
        end_sample(script);
        script->in_other_record = true;
        losses_note(&script->losses, line);
    } else if (header.form == FORM_TIMED) {
        start_sample(script, &header);
    } else {
        return read_untimed_line(script, &header, line);
    }
    return false;
}

static void read_line(struct script *script, struct span line)
{
    struct frame frame;
    bool may_be_header = false;
    if (!span_trim(line).length) {
        if (script->frame_lines || (script->in_other_record && script->shape.form != FORM_TIMED))
            end_sample(script);
    } else if (line.at[0] != '\t') {
        may_be_header = read_untabbed_line(script, line);
    } else if (frame_parse(line, &frame)) {
        add_frame(script, &frame);
    } else if (script->tally || script->input->unterminated) {
        input_fail(script->input, "expected a stack frame, but found '%.*s'",
                   SPAN_BRIEF(span_trim(line)));
    }
    script->possible_header.bytes.count = 0;
    if (may_be_header)
        text_append(&script->possible_header, line);
}

/* Finds the lost line breaks of pasted text again: before each time, and after each module. */
static void read_pasted_lines(struct script *script, struct span text)
{
    losses_note(&script->losses, span_between(text.at, script_find_time(text)));
    for (const char *time = script_find_time(text), *next; time; time = next) {
        next = script_find_time(span_between(time + 1, span_end(text)));
        struct span before = span_between(text.at, time);
        struct span record =
            span_between(span_take_last_word(&before).at, next ? next : span_end(text));
        struct sample_header header = header_parse(record);
        if (header_is_other_record(record, &header)) {
            read_line(script, record);
            continue;
        }
        read_line(script, span_between(record.at, header.rest.at));
        /* Text after a sample's last frame starts the next sample's header, and is skipped. */
        for (const char *end; (end = script_find_frame_end(header.rest));) {
            read_line(script, span_between(header.rest.at, end));
            header.rest = span_between(end, span_end(header.rest));
        }
        if (!next && span_trim(header.rest).length)
            read_line(script, header.rest);
    }
}

/* Adds a caller whose line names its module. Such a frame is complete, so it is not held back. */
static void add_new_caller(struct script *script, const struct frame *frame, uint64_t hash)
{
    count_frame_line(script);
    flush_held_frames(script);
    note_frame_fields(&script->shape, frame);
    VEC_PUSH(script->input->pool, script->frames, symbol_of(script, frame->symbol, frame->module));
    cache_put(script->input->pool, &script->callers, hash, VEC_LAST(script->frames));
}

static void read_raw_line(struct script *script, struct span line, uint64_t hash)
{
    /* Callers' lines repeat, so they are cached. A leaf's address varies too much for that. */
    bool is_caller = span_first(line) == '\t' && script->frame_lines && !awaits_real_frame(script);
    uint64_t slot = is_caller ? *cache_slot(&script->callers, hash) : 0;
    if (slot) {
        count_frame_line(script);
        flush_held_frames(script);
        VEC_PUSH(script->input->pool, script->frames, slot & SYMBOL_MASK);
        return;
    }
    line = input_clean(script->input, line);
    struct frame frame;
    if ((script->shape.form == FORM_UNKNOWN || line.length > LONGEST_USUAL_LINE) &&
        script_is_pasted(line))
        read_pasted_lines(script, line);
    else if (is_caller && span_last(line) == ')' && frame_parse(line, &frame) &&
             frame.module.length)
        add_new_caller(script, &frame, hash);
    else
        read_line(script, line);
}

/*
 * Reads lines in batches, and prefetches each line's slot in `callers` before parsing any, so that
 * the processor's waits for memory overlap.
 */
static void read_lines(void *reader)
{
    struct script *script = reader;
    struct input *input = script->input;
    struct span lines[64];
    uint64_t hashes[COUNT_OF(lines)];
    while (input_line(input, &lines[0])) {
        size_t count = 0, first_line = input->line;
        do {
            hashes[count] = hash_span(lines[count]);
            __builtin_prefetch(&script->callers.slots[hashes[count] & script->callers.mask]);
        } while (++count < COUNT_OF(lines) && input_line_buffered(input, &lines[count]));
        for (size_t i = 0; i < count; i++) {
            input->line = first_line + i;
            read_raw_line(script, lines[i], hashes[i]);
        }
    }
    if (script->is_copy)
        end_input(script);
}

static struct script *script_new(struct reading *reading, struct input *input)
{
    struct pool *pool = input->pool;
    struct script *script = POOL_NEW(pool, struct script);
    *script = (struct script){.reading = reading,
                              .input = input,
                              .tallies = {.reading = reading, .input = input},
                              .timestamps = timestamps_of(ABSENT),
                              .last_root = NO_INDEX};
    script->possible_header.pool = script->held_names.pool = script->held_module.pool = pool;
    cache_reset(pool, &script->callers, FEWEST_CACHE_SLOTS);
    cache_reset(pool, &script->symbols, FEWEST_CACHE_SLOTS);
    return script;
}

static bool starts_record(const void *reader, struct span line)
{
    const struct script *script = reader;
    struct sample_header header = header_parse(line);
    return header.form == script->shape.form && span_first(line) != '\t' &&
           span_first(span_trim(line)) != '#' &&
           (header.form == FORM_TIMED || (is_known(header.period) && header.event.length)) &&
           !line_is_trailing_fields(line);
}

static void *copy_script(const void *reader, struct reading *reading, struct input *input)
{
    struct script *copy = script_new(reading, input);
    copy->shape = copy->shape_at_start = ((const struct script *)reader)->shape;
    copy->is_copy = true;
    return copy;
}

static bool join_script(void *reader, void *piece)
{
    struct script *script = reader;
    const struct script *copy = piece;
    end_sample(script);
    if (memcmp(&script->shape, &copy->shape_at_start, sizeof script->shape) != 0)
        return false;
    const uint32_t *symbols = tallies_merge(&script->tallies, &copy->tallies);
    if (!symbols)
        return false;
    losses_merge(&script->losses, &copy->losses);
    timestamps_append(&script->timestamps, &copy->timestamps);
    script->shape = copy->shape;
    script->ends_in_mid_stack = copy->ends_in_mid_stack;
    if (copy->last_root != NO_INDEX)
        script->last_root = symbols[copy->last_root];
    return true;
}

static void read_script(struct reading *reading, struct input *input)
{
    static const struct piecewise format = {read_lines, starts_record, copy_script, join_script};
    struct script *script = script_new(reading, input);
    pieces_read(reading, input, &format, script);
    end_input(script);
    if (script->tallies.list.count && !script->shape.has_symbols)
        input_fail(input, "the samples have no symbols; run perf script with -F +ip,+sym,+dso");
    struct profile *profile = tallies_finish(&script->tallies);
    stack_order_check(
        reading, profile,
        "run perf script with call-graph.order set to callee in perf's configuration");
    losses_describe(&script->losses, profile);
    if (!script->ends_in_mid_stack)
        profile->figures[FIGURE_SPAN] = timestamps_span(&script->timestamps);
}

const struct reader perf_script_reader = {
    .name = "perf-script", .recognises = script_recognises, .read = read_script};
