#include "read/perf/script_line.h"

#include "base/number.h"
#include "io/input.h"

/* Where fields cannot be told by their order, perf's padding tells them apart. */
enum {
    PERIOD_WIDTH = 10,
    ADDRESS_WIDTH = 17,
    LARGEST_THREAD_ID = 4194304
};

static bool is_space(char c)
{
    return c == ' ' || c == '\t';
}

/* Returns the '(' that matches the ')' at the end. */
static const char *matching_parenthesis(struct span text)
{
    struct span inside = span_head(text, text.length - 1);
    for (size_t depth = 1;;) {
        const char *open = span_find_last(inside, '(');
        if (!open)
            return NULL;
        struct span after = span_between(open, span_end(inside));
        for (const char *close; (close = span_find_char(after, ')')); depth++)
            after = span_between(close + 1, span_end(after));
        if (!--depth)
            return open;
        inside = span_between(inside.at, open);
    }
}

bool frame_parse(struct span text, struct frame *frame)
{
    span_strip_leading(&text, is_space);
    span_strip_trailing(&text, is_space);
    frame->address.at = text.at;
    frame->address.length = span_strip_leading(&text, is_hex);
    if (!frame->address.length || frame->address.length > 16 ||
        (text.length && !is_space(text.at[0])))
        return false;
    frame->module = NO_SPAN;
    const char *open = span_last(text) == ')' ? matching_parenthesis(text) : NULL;
    /* "f(int)" and "g(int) (.cold)" are names. */
    if (open && is_space(open[-1]) && (open[1] != '.' || open[2] == '/' || open[2] == '.')) {
        frame->module = span_between(open + 1, span_end(text) - 1);
        text = span_between(text.at, open);
        span_strip_trailing(&text, is_space);
    }
    /* -F +dsoff puts an offset after it. */
    struct span module = frame->module;
    if (span_strip_trailing(&module, is_hex) && span_strip_suffix(&module, "+0x"))
        frame->module = module;
    frame->inlined = span_is(frame->module, "inlined");
    if (frame->inlined)
        frame->module = NO_SPAN;
    span_strip_leading(&text, is_space);
    frame->symbol = text;
    if (span_strip_trailing(&text, is_hex) && span_strip_suffix(&text, "+0x"))
        frame->symbol = text;
    return true;
}

const char *script_find_time(struct span line)
{
    struct span rest = line;
    for (const char *colon; (colon = span_find_char(rest, ':'));) {
        rest = span_between(colon + 1, span_end(line));
        struct span before = span_between(line.at, colon);
        if ((!rest.length || is_space(rest.at[0])) && span_strip_trailing(&before, is_digit) >= 3 &&
            span_strip_suffix(&before, ".") && span_strip_trailing(&before, is_digit) &&
            (!before.length || is_space(span_last(before))))
            return colon;
    }
    return NULL;
}

static bool is_event(struct span word)
{
    return word.length > 1 && span_last(word) == ':' && !span_ends(word, "::");
}

static bool is_address(struct span word)
{
    return word.length <= 16 && span_all(word, is_hex);
}

/* The time is followed by [period] [event:]. */
static void parse_after_time(struct span rest, struct sample_header *header)
{
    struct span ahead = rest, word = span_take_word(&ahead);
    if (span_all(word, is_digit)) {
        struct span further = ahead, next = span_take_word(&further);
        struct span third = span_take_word(&further);
        bool precedes_frame = is_address(next) && third.length && third.at[0] != '(';
        if (!next.length || is_event(next) || precedes_frame) {
            header->period = number_parse(word);
            rest = ahead;
            word = span_take_word(&ahead);
        }
    }
    header->rest = is_event(word) ? ahead : rest;
    if (is_event(word))
        header->event = span_head(word, word.length - 1);
}

/* With no time, the number that ends `before` is a thread id or a period. */
static void parse_period_before(struct span before, struct sample_header *header)
{
    const char *start = before.at;
    struct span word = span_take_last_word(&before);
    size_t padding = span_strip_trailing(&before, is_space);
    if (!span_all(word, is_digit))
        return;
    struct span previous = span_take_last_word(&before);
    bool follows_thread = span_ends(previous, "]")
                              ? span_starts(previous, "[") && is_digit(previous.at[1])
                              : span_find_char(previous, '/') && is_digit(previous.at[0]);
    /* A right-aligned command name is wider than any period. */
    bool is_command = word.at - padding == start && padding + word.length == ADDRESS_WIDTH - 1;
    double value = number_parse(word);
    if (!is_command &&
        (padding + word.length >= PERIOD_WIDTH || follows_thread || value > LARGEST_THREAD_ID))
        header->period = value;
}

/* Returns where the last padded address starts, or NULL. */
static const char *find_padded_address(struct span text)
{
    const char *found = NULL;
    for (struct span rest = text; rest.length;) {
        const char *start = rest.at;
        struct span word = span_take_word(&rest);
        if (rest.at - start >= ADDRESS_WIDTH && is_address(word))
            found = start;
    }
    return found;
}

/* Returns the end of the "(module)" that closes the first frame of the text, or NULL. */
static const char *find_frame_end(struct span text)
{
    for (const char *open; (open = span_find(text, " ("));) {
        text = span_between(open + 2, span_end(text));
        if (!span_starts(text, "/") && !span_starts(text, "[") && !span_starts(text, "inlined)"))
            continue;
        size_t depth = 1, length = 0;
        for (; depth && length < text.length; length++)
            depth += (size_t)((text.at[length] == '(') - (text.at[length] == ')'));
        if (depth)
            return NULL;
        if (length == text.length || text.at[length] == ' ')
            return text.at + length;
        text = span_from(text, length);
    }
    return NULL;
}

/* A page size is "4K", "2M" or "N/A". */
static bool is_page_size(struct span word)
{
    return span_is(word, "N/A") || (span_strip_leading(&word, is_digit) && span_in(word, "K M G"));
}

/* The registers, branch stack, instruction and IPC, which perf prints after the frame, start so. */
static const char *const late_fields[] = {" ABI:", " ilen: ", " insn: ", " IPC: ", " 0x"};

bool line_is_late_fields(struct span line)
{
    for (size_t i = 0; i < COUNT_OF(late_fields); i++)
        if (span_starts(line, late_fields[i]))
            return true;
    return span_starts(line, " ") && is_page_size(span_take_word(&line)) && !span_trim(line).length;
}

bool line_is_source_code(struct span line)
{
    return span_strip_prefix(&line, "|") && is_digit(span_first(line));
}

/* Returns the text up to the end of its last frame. */
static struct span without_late_fields(struct span text)
{
    if (span_last(text) == ')')
        return text;
    const char *last = NULL;
    for (const char *end = text.at; (end = find_frame_end(span_between(end, span_end(text))));)
        last = end;
    if (last)
        return span_between(text.at, last);
    /* With no module, only their own looks tell where those fields start. */
    for (struct span rest = text; rest.length; span_take_word(&rest))
        if (rest.at > text.at && line_is_late_fields(rest) &&
            (!span_starts(rest, " 0x") || span_find(rest, "/0x")))
            return span_between(text.at, rest.at);
    return text;
}

void header_parse(struct span line, struct sample_header *header)
{
    *header = (struct sample_header){
        .form = FORM_BARE, .time = ABSENT, .period = ABSENT, .event = NO_SPAN, .rest = NO_SPAN};
    const char *time = script_find_time(line);
    if (time) {
        struct span before = span_between(line.at, time);
        header->form = FORM_TIMED;
        header->time = number_parse(span_take_last_word(&before));
        parse_after_time(span_between(time + 1, span_end(line)), header);
        return;
    }
    line = without_late_fields(line);
    for (struct span rest = line; rest.length;) {
        struct span word = span_take_word(&rest);
        if (is_event(word)) {
            header->form = FORM_NAMED;
            header->event = span_head(word, word.length - 1);
            header->rest = rest;
            parse_period_before(span_between(line.at, word.at), header);
            return;
        }
    }
    const char *address = find_padded_address(line);
    if (address)
        header->rest = span_between(address, span_end(line));
    parse_period_before(address ? span_between(line.at, address) : line, header);
}

bool header_frame(const struct sample_header *header, bool anchored, struct frame *frame)
{
    if (!span_trim(header->rest).length)
        return false;
    struct span rest = without_late_fields(header->rest);
    /* A tracepoint's payload or a data address can stand before the frame. */
    const char *address = find_padded_address(rest);
    if (address)
        return frame_parse(span_between(address, span_end(rest)), frame);
    return anchored && frame_parse(rest, frame) && (frame->symbol.length || frame->module.length);
}

bool header_is_other_record(struct span line, const struct sample_header *header)
{
    if (header->form != FORM_TIMED)
        return span_find(line, "PERF_RECORD_");
    return span_starts(header->event, "PERF_RECORD_") ||
           span_starts(span_trim(header->rest), "PERF_RECORD_");
}

bool script_is_pasted(struct span line)
{
    const char *time = script_find_time(line);
    if (!time)
        return false;
    struct span rest = span_between(time + 1, span_end(line));
    const char *frame_end = find_frame_end(rest);
    return frame_end &&
           (span_starts(line, "#") || script_find_time(rest) ||
            (!span_find(rest, "  ") && find_frame_end(span_between(frame_end, span_end(rest)))));
}

void script_unpaste(struct span text, line_handler *handler, void *context)
{
    for (const char *time = script_find_time(text), *next; time; time = next) {
        next = script_find_time(span_between(time + 1, span_end(text)));
        const char *start = time;
        while (start > text.at && !is_blank(start[-1]))
            start--;
        struct sample_header header;
        struct span record = span_between(start, next ? next : span_end(text));
        header_parse(record, &header);
        if (header_is_other_record(record, &header)) {
            handler(record, context);
            continue;
        }
        handler(span_between(start, header.rest.at), context);
        /* What is left after the last frame is the start of the next header. */
        for (const char *end; (end = find_frame_end(header.rest));) {
            handler(span_between(header.rest.at, end), context);
            header.rest = span_between(end, span_end(header.rest));
        }
        if (!next && span_trim(header.rest).length)
            handler(header.rest, context);
    }
}

static bool names_module(const struct frame *frame)
{
    return span_starts(frame->module, "/") || span_starts(frame->module, "[");
}

/* perf pads an address to 16 columns, after a tab or a space, and puts one space after it. */
static bool is_padded(struct span line, const struct frame *frame)
{
    struct span before = span_between(line.at, frame->address.at);
    return frame->symbol.length && frame->symbol.at == span_end(frame->address) + 1 &&
           span_strip_trailing(&before, is_blank) + frame->address.length > 16;
}

bool script_is_proven(struct span head)
{
    size_t lines = 0, padded = 0;
    for (bool after_header = false; head.length;) {
        struct span line = head_take_line(&head);
        if (script_is_pasted(line))
            return true;
        if (!span_trim(line).length || span_starts(line, "#"))
            continue;
        struct sample_header header;
        struct frame frame;
        header_parse(line, &header);
        bool is_timed = header.form == FORM_TIMED;
        bool is_flat = header_frame(&header, header.form != FORM_BARE, &frame);
        bool is_frame = is_flat || (!is_timed && frame_parse(line, &frame));
        if (is_timed && is_known(header.period) && header.event.length &&
            !span_trim(header.rest).length)
            return true;
        if (is_frame && frame.symbol.length && (is_timed || after_header) && frame.module.length)
            return true;
        if (is_frame && (names_module(&frame) || is_timed || after_header) &&
            is_padded(line, &frame))
            return true;
        lines += is_frame || !after_header;
        padded += is_frame && is_padded(line, &frame);
        after_header =
            header.form != FORM_BARE && !is_frame && (is_timed || !span_trim(header.rest).length);
    }
    /* With no times, events or modules, most lines must be frames. */
    return 2 * padded >= lines && padded;
}
