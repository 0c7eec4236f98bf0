/* The two kinds of line in perf script's output, under any choice of fields. */
#pragma once

#include "base/span.h"

/* hexaddr [symbol[+0xOFFSET]] [(module)] */
struct frame {
    struct span address, symbol, module;
    bool inlined;
};

bool frame_parse(struct span text, struct frame *frame);

/* [comm] [[pid/]tid] [[cpu]] [misc] [time:] [period] [event:] rest */
struct sample_header {
    bool has_time;
    double period; /* NaN if none is printed */
    struct span event, rest;
};

/* Finds the time field, " 123.456789:". Returns its colon, or NULL. */
const char *script_find_time(struct span line);
/* Returns false if the line has neither a time nor an event; the header is filled even so. */
bool header_parse(struct span line, struct sample_header *header);
/* The frame that ends a one-line sample. */
bool header_frame(const struct sample_header *header, bool anchored, struct frame *frame);
