#include "cli/console.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    QUIET_TENTHS = 5
};

bool console_configure(const struct command *command, ovdiff_error *error)
{
    bool on_terminal = !command->output && isatty(STDOUT_FILENO);
    const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM"), *columns = getenv("COLUMNS");
    bool colors = on_terminal && !(no_color && *no_color) && !(term && !strcmp(term, "dumb"));
    struct winsize size;
    char width[16];
    if (on_terminal && !(columns && *columns) && !ioctl(STDOUT_FILENO, TIOCGWINSZ, &size)) {
        snprintf(width, sizeof width, "%u", size.ws_col);
        columns = width;
    }
    /* A width that makes no sense is the environment's, not the user's: the default stands. */
    if (columns && !command->has_width && !command->output)
        ovdiff_options_set(command->options, "width", columns, NULL);
    return ovdiff_options_set(command->options, "color",
                              command->color ? command->color
                              : colors       ? "always"
                                             : "never",
                              error);
}

static void show(const char *path, uint64_t bytes, void *context)
{
    (void)path;
    struct progress *progress = context;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    long tenths = (now.tv_sec - progress->start.tv_sec) * 10 +
                  (now.tv_nsec - progress->start.tv_nsec) / 100000000;
    if (tenths >= QUIET_TENTHS && tenths != progress->shown_at) {
        progress->shown_at = tenths;
        fprintf(stderr, "\rovdiff: reading, %.1f MB\033[K", (double)bytes / 1e6);
    }
}

void progress_start(struct progress *progress, ovdiff_options *options)
{
    *progress = (struct progress){0};
    clock_gettime(CLOCK_MONOTONIC, &progress->start);
    if (isatty(STDERR_FILENO))
        ovdiff_options_set_progress(options, show, progress);
}

void progress_clear(const struct progress *progress)
{
    if (progress->shown_at)
        fputs("\r\033[K", stderr);
}
