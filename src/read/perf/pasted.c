#include "read/perf/pasted.h"

#include "base/number.h"
#include "read/perf/script_line.h"

/* Just past the "(module)" that ends the first frame of the text, or NULL. */
static const char *find_frame_end(struct span text)
{
    for (const char *open; (open = span_find(text, " ("));) {
        text = span_between(open + 2, span_end(text));
        if (!span_starts(text, "/") && !span_starts(text, "[") && !span_starts(text, "inlined)"))
            continue;
        size_t depth = 1, length = 0;
        for (; depth && length < text.length; length++)
            depth += text.at[length] == '(' ? 1 : text.at[length] == ')' ? SIZE_MAX : 0;
        if (depth)
            return NULL;
        if (length == text.length || text.at[length] == ' ')
            return text.at + length;
        text = span_from(text, length);
    }
    return NULL;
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
        header_parse(span_between(start, next ? next : span_end(text)), &header);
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

const char *report_find_marker(struct span line)
{
    struct span rest = line;
    for (const char *open; (open = span_find_char(rest, '['));) {
        rest = span_between(open + 1, span_end(line));
        if (rest.length >= 2 && rest.at[0] && strchr(".kguH", rest.at[0]) && rest.at[1] == ']' &&
            (rest.length == 2 || rest.at[2] == ' ') && open > line.at && !is_word(open[-1]))
            return open;
    }
    return NULL;
}

bool report_is_share(struct span word)
{
    return span_strip_suffix(&word, "%") && word.length >= strlen("0.00") &&
           !is_digit(word.at[word.length - 3]) && is_known(number_parse(word));
}

bool report_is_pasted(struct span line)
{
    const char *marker = report_find_marker(line);
    return marker && (span_starts(span_trim(line), "#") ||
                      report_find_marker(span_between(marker + 1, span_end(line))));
}

void report_unpaste(struct span text, line_handler *handler, void *context)
{
    const char *start = NULL;
    bool after_share = false;
    for (struct span rest = text;;) {
        struct span word = span_take_word(&rest);
        bool is_share = report_is_share(word),
             starts_line = span_is(word, "#") || (is_share && !after_share);
        bool in_row = start && *start != '#';
        bool starts_graph =
            in_row && (span_is(word, "|") || span_starts(word, "|--") || span_starts(word, "--"));
        if (starts_line || starts_graph || !word.length) {
            if (start)
                handler(span_trim(span_between(start, word.at)), context);
            start = starts_line ? word.at : NULL;
        }
        if (!word.length)
            return;
        after_share = is_share;
    }
}
