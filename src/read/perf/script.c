/* Reads perf script's text, a record for each sample, in memory that grows with the symbols alone.
 */
#include "base/limits.h"
#include "read/common/pieces.h"
#include "read/perf/script_samples.h"
#include "read/readers.h"

/* This is what the file's lines look like so far. */
struct shape {
    enum form form;
    bool names_events, has_symbols, has_modules, has_flat_samples;
};

struct script {
    struct input *input;
    struct samples samples;
    struct shape shape, shape_at_start;
    struct frame_cache callers; /* Most lines are a caller's that was seen before. */
    struct text
        possible_header; /* It holds the line before, if a frame would prove that a header. */
    size_t frames;       /* This counts the lines of the open sample's stack. */
    bool in_other_record;
    bool is_copy; /* It reads one piece of the file, as read/common/pieces.h explains. */
};

#define LONGEST_USUAL_LINE 4096
#define SHORTEST_BARE_ADDRESS 4 /* A shorter number may start a warning. */

static void script_end_sample(struct script *script)
{
    samples_close(&script->samples);
    script->in_other_record = false;
    script->frames = 0;
}

static void check_whole(const struct script *script, bool is_whole)
{
    if (script->input->unterminated && !is_whole)
        input_fail(script->input, "the last line is cut short");
}

static void keep_frame(struct script *script, const struct frame *frame)
{
    stack_add_frame(&script->samples.stack, frame);
    script->shape.has_symbols |= frame->symbol.length > 0;
    script->shape.has_modules |= frame->module.length > 0;
}

static void add_header(struct script *script, const struct sample_header *header)
{
    struct shape *shape = &script->shape;
    script_end_sample(script);
    struct frame frame;
    bool flat = header_frame(header, header->form != FORM_BARE, &frame);
    if (shape->names_events && !header->event.length)
        input_fail(script->input, "the sample is cut short: it has no event");
    check_whole(script,
                flat ? frame.module.length || !shape->has_modules : !shape->has_flat_samples);
    /* Frames before the first header are what is left of a sample. */
    script->samples.timestamps.is_truncated |=
        shape->form == FORM_BARE && header->form == FORM_TIMED;
    shape->names_events |= shape->form == FORM_UNKNOWN && header->event.length;
    shape->form = header->form;
    shape->has_flat_samples |= flat;
    samples_open(&script->samples, header);
    if (flat)
        keep_frame(script, &frame);
}

static inline void count_frame_line(struct script *script)
{
    if (!script->frames) {
        /* If the header seemed to hold a frame, that was a data address. */
        stack_clear(&script->samples.stack);
        script->samples.tally->has_stacks = true;
    }
    if (++script->frames > LIMIT_STACK_DEPTH)
        input_fail(script->input, "the stack is deeper than the limit of %d", LIMIT_STACK_DEPTH);
}

/* Takes the line before for the frame's header. With -F ip,sym that is an empty line. */
static void open_sample_for_frame(struct script *script)
{
    struct sample_header header;
    header_parse(text_span(&script->possible_header), &header);
    if (script->shape.form != FORM_UNKNOWN && script->shape.form != header.form)
        input_fail(script->input, "a stack frame stands outside any sample");
    add_header(script, &header);
}

static void add_frame(struct script *script, const struct frame *frame)
{
    if (script->in_other_record)
        return;
    if (!script->samples.tally)
        open_sample_for_frame(script);
    check_whole(script, frame->module.length || frame->inlined || !script->shape.has_modules);
    count_frame_line(script);
    keep_frame(script, frame);
}

/* perf's warnings and a title may stand among the samples; pieces of samples may not. */
static void pass_over(struct script *script, struct span line)
{
    losses_note(&script->samples.losses, line);
    if (script->shape.form == FORM_UNKNOWN)
        return;
    check_whole(script, false);
    if (span_find(line, "+0x") ||
        (span_ends(line, ")") && (span_find(line, " (/") || span_find(line, " (["))))
        input_fail(script->input, "the line is damaged: it is neither a sample nor a stack frame");
}

static bool is_header(const struct script *script, const struct sample_header *header,
                      struct span line)
{
    enum form form = script->shape.form;
    if (header->form == FORM_TIMED || (form != FORM_UNKNOWN && form != header->form))
        return header->form == FORM_TIMED;
    if (form == FORM_NAMED &&
        (is_known(header->period) ||
         map_get(&script->samples.tallies.by_event, key_text(header->event)) != NO_INDEX))
        return true;
    /* perf ends every field with a space, which a warning such as "Warning:" lacks. */
    bool padded = span_ends(line, " ") || is_known(header->period);
    struct frame frame;
    return header_frame(header, false, &frame) ||
           (padded && (!script->samples.tally || script->shape.has_flat_samples));
}

/* Text that was pasted or indented again may have lost the tab before each frame. */
static bool is_untabbed_frame(const struct script *script, const struct sample_header *header,
                              struct span line, struct frame *frame)
{
    const struct shape *shape = &script->shape;
    bool in_stack =
        script->samples.tally || script->in_other_record || script->possible_header.bytes.count;
    return in_stack && !shape->has_flat_samples && shape->form != FORM_BARE &&
           header->form != FORM_TIMED &&
           !(header->form == FORM_NAMED && shape->form != FORM_TIMED) && frame_parse(line, frame) &&
           frame->symbol.length &&
           (frame->address.length >= SHORTEST_BARE_ADDRESS || frame->module.length);
}

static bool is_source_line(const struct script *script, const struct sample_header *header,
                           struct span line)
{
    struct frame frame;
    return script->samples.tally && header->form != FORM_TIMED && span_starts(line, "  ") &&
           !is_blank(line.at[2]) && !span_find(line, " (/") &&
           !header_frame(header, false, &frame) &&
           !(header->form == FORM_NAMED && span_ends(span_trim(line), ":"));
}

/* Returns whether the line could yet prove to be a header. */
static bool read_untabbed_line(struct script *script, struct span line)
{
    struct span text = span_trim(line);
    struct sample_header header;
    struct frame frame;
    header_parse(line, &header);
    if (text.at[0] == '#' && (header.form != FORM_TIMED || span_starts(text, "# "))) {
        samples_note_comment(&script->samples, text);
    } else if (header_is_other_record(line, &header)) {
        script_end_sample(script);
        script->in_other_record = true;
        losses_note(&script->samples.losses, line);
    } else if (script->frames && header.form != FORM_TIMED && line_is_late_fields(line)) {
        script_end_sample(script);
    } else if (is_untabbed_frame(script, &header, line, &frame)) {
        add_frame(script, &frame);
    } else if (is_source_line(script, &header, line)) {
        stack_add_source(&script->samples.stack, text);
    } else if (is_header(script, &header, line)) {
        add_header(script, &header);
    } else if (!line_is_source_code(line)) {
        pass_over(script, line);
        return header.form == FORM_NAMED && !span_trim(header.rest).length &&
               (script->shape.form == FORM_UNKNOWN || script->shape.form == FORM_NAMED);
    }
    return false;
}

static void read_parsed_line(struct span line, void *context)
{
    struct script *script = context;
    struct frame frame;
    bool may_be_header = false;
    if (!span_trim(line).length) {
        if (script->frames || (script->in_other_record && script->shape.form != FORM_TIMED))
            script_end_sample(script);
    } else if (line.at[0] != '\t') {
        may_be_header = read_untabbed_line(script, line);
    } else if (frame_parse(line, &frame)) {
        add_frame(script, &frame);
    } else if (script->samples.tally || script->input->unterminated) {
        input_fail(script->input, "expected a stack frame, but found '%.*s'",
                   SPAN_BRIEF(span_trim(line)));
    }
    script->possible_header.bytes.count = 0;
    if (may_be_header)
        text_append(&script->possible_header, line);
}

static void read_line(struct script *script, struct span line)
{
    line = input_clean(script->input, line);
    if ((script->shape.form == FORM_UNKNOWN || line.length > LONGEST_USUAL_LINE) &&
        script_is_pasted(line)) {
        losses_note(&script->samples.losses, span_between(line.at, script_find_time(line)));
        script_unpaste(line, read_parsed_line, script);
    } else {
        read_parsed_line(line, script);
    }
}

/* Adds a line to the open stack if it is a plain frame, and returns its symbol or NO_INDEX. */
static uint32_t read_new_frame(struct script *script, struct span line)
{
    struct frame frame;
    line = input_clean(script->input, line);
    if (!frame_parse(line, &frame) || !frame.module.length) {
        read_parsed_line(line, script);
        return NO_INDEX;
    }
    script->shape.has_symbols |= frame.symbol.length > 0;
    script->shape.has_modules = true;
    count_frame_line(script);
    stack_settle(&script->samples.stack);
    uint32_t symbol = stack_symbol(&script->samples.stack, frame.symbol, frame.module);
    stack_add_symbol(&script->samples.stack, symbol);
    return symbol;
}

static void read_caller(struct script *script, struct span line, uint64_t hash)
{
    uint32_t symbol = frame_cache_get(&script->callers, hash);
    if (symbol != NO_INDEX) {
        count_frame_line(script);
        stack_add_symbol(&script->samples.stack, symbol);
    } else if ((symbol = read_new_frame(script, line)) != NO_INDEX) {
        frame_cache_put(script->input->pool, &script->callers, hash, symbol);
    }
}

static void read_hashed_line(struct script *script, struct span line, uint64_t hash)
{
    if (span_first(line) != '\t' || !script->samples.tally ||
        stack_awaits_caller(&script->samples.stack))
        read_line(script, line);
    else if (script->frames)
        read_caller(script, line, hash);
    else /* A leaf is sampled at any address, so its line is not worth remembering. */
        read_new_frame(script, line);
}

/* Hashing some lines ahead lets the processor wait once for all of their slots in the cache. */
static void script_read_lines(struct script *script)
{
    struct input *input = script->input;
    struct span lines[64];
    uint64_t hashes[COUNT_OF(lines)];
    while (input_line(input, &lines[0])) {
        size_t count = 0, first_line = input->line;
        do {
            hashes[count] = hash_span(lines[count]);
            frame_cache_prefetch(&script->callers, hashes[count]);
        } while (++count < COUNT_OF(lines) && input_line_buffered(input, &lines[count]));
        for (size_t i = 0; i < count; i++) {
            input->line = first_line + i;
            read_hashed_line(script, lines[i], hashes[i]);
        }
    }
}

static bool shapes_equal(const struct shape *a, const struct shape *b)
{
    return a->form == b->form && a->names_events == b->names_events &&
           a->has_symbols == b->has_symbols && a->has_modules == b->has_modules &&
           a->has_flat_samples == b->has_flat_samples;
}

static void end_input(struct script *script)
{
    (script->frames ? samples_close_at_end : samples_close)(&script->samples);
}

static void read_lines(void *reader)
{
    struct script *script = reader;
    script_read_lines(script);
    if (script->is_copy)
        end_input(script);
}

static struct script *script_new(struct reading *reading, struct input *input)
{
    struct script *script = POOL_NEW(input->pool, struct script);
    script->input = input;
    script->possible_header.pool = input->pool;
    samples_init(&script->samples, reading, input);
    return script;
}

static bool starts_record(const void *reader, struct span line)
{
    const struct script *script = reader;
    struct sample_header header;
    header_parse(line, &header);
    return header.form == script->shape.form && span_first(line) != '\t' &&
           span_first(span_trim(line)) != '#' &&
           (header.form == FORM_TIMED || (is_known(header.period) && header.event.length)) &&
           !line_is_late_fields(line);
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
    script_end_sample(script);
    if (!shapes_equal(&script->shape, &copy->shape_at_start) ||
        !samples_join(&script->samples, &copy->samples))
        return false;
    script->shape = copy->shape;
    return true;
}

static void read_script(struct reading *reading, struct input *input)
{
    static const struct piecewise format = {read_lines, starts_record, copy_script, join_script};
    struct script *script = script_new(reading, input);
    pieces_read(reading, input, &format, script);
    end_input(script);
    if (script->samples.tallies.list.count && !script->shape.has_symbols)
        input_fail(input, "the samples have no symbols; run perf script with -F +ip,+sym,+dso");
    samples_finish(&script->samples);
}

const struct reader perf_script_reader = {
    .name = "perf-script", .recognises = script_is_proven, .read = read_script};
