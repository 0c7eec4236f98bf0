/* Parses the lines of perf script's output, under any choice of fields. */
#pragma once

#include "read/perf/text.h"

/* A frame reads: address [symbol[+0xOFFSET]] [(module)]. */
struct frame {
    struct span address, symbol, module;
    bool inlined;
};

enum form {
    FORM_UNKNOWN,
    FORM_TIMED,
    FORM_NAMED, /* The header has an event but no time. */
    FORM_BARE   /* The header has neither a time nor an event. */
};

/* A sample's header reads: [command] [[pid/]tid] [[cpu]] [misc] [time:] [period] [event:] rest. */
struct sample_header {
    enum form form;
    double time, period; /* A field that perf did not print is NaN. */
    struct span event, rest;
};

bool frame_parse(struct span text, struct frame *frame);
/* Never fails, because any line can be read as a bare header. */
struct sample_header header_parse(struct span line);
/*
 * Finds the frame that ends the header of a sample without a stack. The address must have perf's
 * padding, unless `anchored` is true and the frame starts right after the header's time or event.
 */
bool header_frame(const struct sample_header *header, bool anchored, struct frame *frame);
/* Tells whether a line is a PERF_RECORD_ of some kind, which is no sample. */
bool header_is_other_record(struct span line, const struct sample_header *header);
/* Tells whether a line starts with the fields that perf prints after a stack, such as registers. */
bool line_is_trailing_fields(struct span line);

/* Returns the colon of the first time field, such as " 123.456789:", or NULL. */
const char *script_find_time(struct span line);
/* Returns the end of the "(module)" that closes the first frame in a text, or NULL. */
const char *script_find_frame_end(struct span text);
/* Tells whether a line holds several samples or frames, because pasting lost the line breaks. */
bool script_is_pasted(struct span line);
/*
 * Tells whether an input is perf script's text, which has no magic number, by the look of its
 * headers and frames.
 */
bool script_recognises(struct span head);
