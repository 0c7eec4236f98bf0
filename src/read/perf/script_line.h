/* Parses the two kinds of line in perf script's output, under any choice of fields. */
#pragma once

#include "read/perf/text.h"

/* A frame reads: address [symbol[+0xOFFSET]] [(module)]. */
struct frame {
    struct span address, symbol, module;
    bool inlined;
};

bool frame_parse(struct span text, struct frame *frame);

enum form {
    FORM_UNKNOWN,
    FORM_TIMED,
    FORM_NAMED, /* The header has an event but no time. */
    FORM_BARE   /* It has neither. */
};

/* A header reads: [command] [[pid/]tid] [[cpu]] [misc] [time:] [period] [event:] rest. */
struct sample_header {
    enum form form;
    double time, period; /* They are NaN if they were not printed. */
    struct span event, rest;
};

/* Finds the time field, " 123.456789:". Returns its colon, or NULL. */
const char *script_find_time(struct span line);
/* Any line can be read as a bare header. */
void header_parse(struct span line, struct sample_header *header);
/* Finds the frame that ends a one-line sample. `anchored` says that a time or event precedes it. */
bool header_frame(const struct sample_header *header, bool anchored, struct frame *frame);
/* Tells whether it is a PERF_RECORD_ line, which is no sample. */
bool header_is_other_record(struct span line, const struct sample_header *header);

/* Fields such as registers follow a stack on a line of their own, in place of the empty one. */
bool line_is_late_fields(struct span line);
/* -F +srccode prints lines such as "|12  x = y;". */
bool line_is_source_code(struct span line);

/* Tells whether a line holds several samples or frames, as pasted text may. */
bool script_is_pasted(struct span line);
void script_unpaste(struct span text, line_handler *handler, void *context);

/* The text has no magic and may have any of many fields, so its frames must prove the format. */
bool script_is_proven(struct span head);
