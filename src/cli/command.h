/* Declares what the files of the command share. The command uses only the library's public API. */
#pragma once

#include <ovdiff/ovdiff.h>
#include <stdnoreturn.h>

enum {
    EXIT_TROUBLE = 2,
    MOST_OUTPUTS = 16
};

struct destination {
    const char *path;        /* A NULL path stands for standard output. */
    const char *format_name; /* Without a name, the path's extension sets the format. */
    const ovdiff_format *format;
};

struct command {
    ovdiff_options *options;
    struct destination outputs[MOST_OUTPUTS];
    size_t output_count;
    const char *color; /* The value of --color is NULL for "auto". */
    bool has_width, records;
    const char *const *inputs;
    size_t input_count;
};

/* Prints an error, and exits with EXIT_TROUBLE. */
noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Parses the command line, and exits after --help, after --version, or on any mistake. */
struct command parse_arguments(int count, char **arguments);

/* Sets the width and colour of the options to suit standard output. */
bool terminal_configure(const struct command *command, ovdiff_error *error);
/* Reads or records the inputs, with a line of progress if standard error is a terminal. */
ovdiff_profiles *gather_with_progress(const struct command *command, ovdiff_error *error);
