/* perf script's text has no magic, and may have any of many fields. This proves it by its frames.
 */
#include "read/perf/script_proof.h"

#include "base/number.h"
#include "io/input.h"
#include "read/perf/pasted.h"
#include "read/perf/script_line.h"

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
