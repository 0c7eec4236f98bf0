#include "read/perf/script.h"

/* A number may be a period, a thread ID, a command or an address. perf's padding tells which. */
enum {
    PERIOD_WIDTH = 10,
    COMMAND_WIDTH = 16,
    LONGEST_ADDRESS = 16,
    ADDRESS_WIDTH = LONGEST_ADDRESS + 1,
    LARGEST_THREAD_ID = 4194304
};

/* Returns the '(' that matches the ')' at the end of a text, or NULL. */
static const char *matching_parenthesis(struct span text)
{
    /* Few modules have parentheses in their paths, so the last '(' is nearly always the match. */
    const char *last = span_find_last(text, '(');
    if (last && span_find_char(span_between(last, span_end(text)), ')') == span_end(text) - 1)
        return last;
    size_t depth = 0;
    for (size_t i = text.length; i--;) {
        depth += (size_t)((text.at[i] == ')') - (text.at[i] == '('));
        if (!depth)
            return text.at + i;
    }
    return NULL;
}

/* Drops the "+0x1f" that follows a symbol, and under -F +dsoff also a module. */
static inline struct span without_offset(struct span text)
{
    struct span rest = text;
    return span_strip_trailing(&rest, is_hex) && span_strip_suffix(&rest, "+0x") ? rest : text;
}

static bool is_address(struct span word)
{
    return word.length <= LONGEST_ADDRESS && span_all(word, is_hex);
}

bool frame_parse(struct span text, struct frame *frame)
{
    text = span_trim(text);
    *frame = (struct frame){.address = span_take_while(&text, is_hex), .module = NO_SPAN};
    if (!frame->address.length || frame->address.length > LONGEST_ADDRESS ||
        (text.length && !is_blank(text.at[0])))
        return false;
    const char *open = span_last(text) == ')' ? matching_parenthesis(text) : NULL;
    /* Final parentheses hold the module, except in names such as "f(int)" and "g(int) (.cold)". */
    if (open && is_blank(open[-1]) && (open[1] != '.' || open[2] == '/' || open[2] == '.')) {
        struct span module = without_offset(span_between(open + 1, span_end(text) - 1));
        frame->inlined = span_is(module, "inlined");
        frame->module = frame->inlined ? NO_SPAN : module;
        text = span_between(text.at, open);
    }
    frame->symbol = without_offset(span_trim(text));
    return true;
}

const char *script_find_time(struct span line)
{
    struct span rest = line;
    for (const char *colon; (colon = span_find_char(rest, ':'));) {
        rest = span_between(colon + 1, span_end(line));
        struct span before = span_between(line.at, colon);
        if ((!rest.length || is_blank(rest.at[0])) && span_strip_trailing(&before, is_digit) >= 3 &&
            span_strip_suffix(&before, ".") && span_strip_trailing(&before, is_digit) &&
            (!before.length || is_blank(span_last(before))))
            return colon;
    }
    return NULL;
}

static bool is_event(struct span word)
{
    return word.length > 1 && span_last(word) == ':' && !span_ends(word, "::");
}

/* Parses the "[period] [event:]" after a time. A number there may also be an address. */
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

/*
 * Returns the period at the end of a header without a time, or ABSENT. The number there may also
 * be a thread ID or a command, so it counts only if perf's padding or its size rules those out.
 */
static double untimed_period(struct span before)
{
    struct span word = span_take_last_word(&before);
    size_t width = word.length + span_strip_trailing(&before, is_blank);
    bool is_command = !before.length && width == COMMAND_WIDTH;
    if (is_command || !span_all(word, is_digit))
        return ABSENT;
    struct span previous = span_take_last_word(&before);
    bool follows_thread = span_ends(previous, "]")
                              ? span_starts(previous, "[") && is_digit(previous.at[1])
                              : span_find_char(previous, '/') && is_digit(previous.at[0]);
    double value = number_parse(word);
    return width >= PERIOD_WIDTH || follows_thread || value > LARGEST_THREAD_ID ? value : ABSENT;
}

/* Returns the text from the last address that has perf's padding, or an empty text. */
static struct span from_padded_address(struct span text)
{
    struct span found = NO_SPAN;
    while (text.length) {
        struct span start = text, word = span_take_word(&text);
        if (text.at - start.at >= ADDRESS_WIDTH && is_address(word))
            found = start;
    }
    return found;
}

const char *script_find_frame_end(struct span text)
{
    for (const char *open; (open = span_find(text, " ("));) {
        text = span_between(open + 2, span_end(text));
        if (!span_starts_in(text, "/ [ inlined)"))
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

bool line_is_trailing_fields(struct span line)
{
    return span_strip_prefix(&line, " ") &&
           (span_starts_in(line, "ABI: ilen: insn: IPC: 0x") ||
            (is_page_size(span_take_word(&line)) && !span_take_word(&line).length));
}

/* Drops the fields, such as registers, that perf prints after the frame of a one-line sample. */
static struct span without_trailing_fields(struct span text)
{
    if (span_last(text) == ')')
        return text;
    const char *last = NULL;
    for (const char *end = text.at;
         (end = script_find_frame_end(span_between(end, span_end(text))));)
        last = end;
    if (last)
        return span_between(text.at, last);
    /* A frame without a module has no clear end, so the first trailing field is searched for. */
    for (struct span rest = text; rest.length; span_take_word(&rest))
        if (rest.at > text.at && line_is_trailing_fields(rest) &&
            (!span_starts(rest, " 0x") || span_find(rest, "/0x")))
            return span_between(text.at, rest.at);
    return text;
}

struct sample_header header_parse(struct span line)
{
    struct sample_header header = {FORM_BARE, ABSENT, ABSENT, NO_SPAN, NO_SPAN};
    const char *time = script_find_time(line);
    if (time) {
        struct span before = span_between(line.at, time);
        header.form = FORM_TIMED;
        header.time = number_parse(span_take_last_word(&before));
        parse_after_time(span_between(time + 1, span_end(line)), &header);
        return header;
    }
    line = without_trailing_fields(line);
    for (struct span rest = line; rest.length;) {
        struct span word = span_take_word(&rest);
        if (is_event(word))
            return (struct sample_header){FORM_NAMED, ABSENT,
                                          untimed_period(span_between(line.at, word.at)),
                                          span_head(word, word.length - 1), rest};
    }
    header.rest = from_padded_address(line);
    header.period = untimed_period(span_head(line, line.length - header.rest.length));
    return header;
}

bool header_frame(const struct sample_header *header, bool anchored, struct frame *frame)
{
    if (!span_trim(header->rest).length)
        return false;
    struct span rest = without_trailing_fields(header->rest);
    /* A tracepoint's payload or a data address can stand before the frame. */
    struct span padded = from_padded_address(rest);
    if (padded.length)
        return frame_parse(padded, frame);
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
    const char *frame_end = script_find_frame_end(rest);
    return frame_end && (span_starts(line, "#") || script_find_time(rest) ||
                         (!span_find(rest, "  ") &&
                          script_find_frame_end(span_between(frame_end, span_end(rest)))));
}

/* perf pads an address to 16 columns, after a tab or a space, and puts one space after it. */
static bool is_padded(struct span line, const struct frame *frame)
{
    struct span before = span_between(line.at, frame->address.at);
    return frame->symbol.length && frame->symbol.at == span_end(frame->address) + 1 &&
           span_strip_trailing(&before, is_blank) + frame->address.length >= ADDRESS_WIDTH;
}

bool script_recognises(struct span head)
{
    size_t lines = 0, padded = 0;
    for (bool after_header = false; head.length;) {
        struct span line = head_take_line(&head);
        if (script_is_pasted(line))
            return true;
        if (!span_trim(line).length || span_starts(line, "#"))
            continue;
        struct sample_header header = header_parse(line);
        struct frame frame;
        bool is_timed = header.form == FORM_TIMED;
        bool is_one_line = header_frame(&header, header.form != FORM_BARE, &frame);
        bool is_frame = is_one_line || (!is_timed && frame_parse(line, &frame));
        if (is_timed && is_known(header.period) && header.event.length &&
            !span_trim(header.rest).length)
            return true;
        if (is_frame && frame.symbol.length && (is_timed || after_header) && frame.module.length)
            return true;
        bool has_padding = is_frame && is_padded(line, &frame);
        if (has_padding && (is_timed || after_header || span_starts_in(frame.module, "/ [")))
            return true;
        lines += is_frame || !after_header;
        padded += has_padding;
        after_header =
            header.form != FORM_BARE && !is_frame && (is_timed || !span_trim(header.rest).length);
    }
    /* No one line proved the format, so at least half must be frames with perf's padding. */
    return 2 * padded >= lines && padded;
}
