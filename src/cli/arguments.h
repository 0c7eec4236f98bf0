/* The command line. */
#pragma once

#include <ovdiff/ovdiff.h>

enum {
    EXIT_TROUBLE = 2,
    KEEP_GOING = -1,
    MOST_OUTPUTS = 16
};

struct destination {
    const char *path;        /* NULL stands for standard output. */
    const char *format_name; /* NULL leaves the choice to the path's extension. */
};

struct command {
    ovdiff_options *options;
    struct destination outputs[MOST_OUTPUTS];
    size_t output_count;
    const char *color; /* NULL stands for "auto". */
    bool has_width, records;
    const char *const *inputs;
    size_t input_count;
};

/* Returns KEEP_GOING, or the status to exit with once it has printed why. */
int parse_arguments(struct command *command, int count, char **arguments);
int report_error(const ovdiff_error *error);
