/* Handles what depends on the terminal: the report's width and colour, and the line of progress. */
#include "cli/command.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum {
    QUIET_TENTHS = 5, /* Reading shows no progress in its first half second. */
    BAR_COLUMNS = 10,
    LINE_BYTES = 200
};

struct progress {
    bool on_terminal;
    /* Both times are in tenths of a second. `shown_at` is 0 until the first line is drawn. */
    long started_at, shown_at;
};

/* Returns a terminal's width, or 0 if that is not known. */
static unsigned columns_of(int descriptor)
{
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) ? 0 : size.ws_col;
}

bool terminal_configure(const struct command *command, ovdiff_error *error)
{
    bool on_terminal = isatty(STDOUT_FILENO);
    const char *no_color = getenv("NO_COLOR"), *term = getenv("TERM"), *columns = getenv("COLUMNS");
    char width[16];
    if (on_terminal && !(columns && *columns)) {
        snprintf(width, sizeof width, "%u", columns_of(STDOUT_FILENO));
        columns = width;
    }
    /* A bad width from the terminal or from COLUMNS is ignored, and the default stays. */
    if (columns && !command->has_width)
        ovdiff_options_set(command->options, "width", columns, NULL);
    bool colors = on_terminal && !(no_color && *no_color) && !(term && !strcmp(term, "dumb"));
    return command->color || !colors ||
           ovdiff_options_set(command->options, "color", "always", error);
}

static long tenths_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 10 + now.tv_nsec / 100000000;
}

/* The line of progress is drawn at most ten times a second, and only after a delay. */
static bool is_due(struct progress *progress, long delay_tenths)
{
    long now = tenths_now();
    if (!progress->on_terminal || now <= progress->started_at + delay_tenths ||
        now == progress->shown_at)
        return false;
    progress->shown_at = now;
    return true;
}

static void erase(const struct progress *progress)
{
    if (progress->shown_at)
        fputs("\r\033[K", stderr);
}

/* A line that wraps cannot be drawn over, so it is truncated. Anything but ASCII shows as '?'. */
static void draw(char *line)
{
    unsigned columns = columns_of(STDERR_FILENO), length = 0;
    for (const char *at = line; *at && (!columns || length + 1 < columns); at++)
        if ((*at & 0xc0) != 0x80)
            line[length++] = (char)(*at >= ' ' && *at <= '~' ? *at : '?');
    fprintf(stderr, "\r%.*s\033[K", (int)length, line);
}

static void show_reading(const char *path, uint64_t bytes, void *context)
{
    (void)path;
    char line[LINE_BYTES];
    if (is_due(context, QUIET_TENTHS)) {
        snprintf(line, sizeof line, "ovdiff: reading, %.1f MB", (double)bytes / 1e6);
        draw(line);
    }
}

static void describe_time_left(char *text, size_t size, double seconds_left)
{
    long seconds = isnan(seconds_left) ? 0 : (long)ceil(seconds_left);
    if (isnan(seconds_left))
        snprintf(text, size, "-:--");
    else if (seconds < 3600)
        snprintf(text, size, "%ld:%02ld", seconds / 60, seconds % 60);
    else
        snprintf(text, size, "%ld h %ld min", seconds / 3600, seconds / 60 % 60);
}

static void describe_stage(char *text, size_t size, const ovdiff_record_status *status)
{
    if (status->estimated)
        snprintf(text, size, "round %zu: %.30s %+.1f%% (%+.1f%% to %+.1f%%)", status->repeat,
                 status->estimated, status->delta_pct, status->interval_pct.low,
                 status->interval_pct.high);
    else if (status->repeat)
        snprintf(text, size, "round %zu: %.40s", status->repeat, status->name);
    else
        snprintf(text, size, "%s: %.40s", status->is_setting_up ? "setting up" : "warming up",
                 status->name);
}

static bool show_recording(const ovdiff_record_status *status, void *context)
{
    struct progress *progress = context;
    /*
     * Errors are always printed. Other messages quote the lines in which two builds' outputs
     * differ, and go only to a terminal.
     */
    if (status->message && (status->message_is_error || progress->on_terminal)) {
        erase(progress);
        fprintf(stderr, "ovdiff: %s\n", status->message);
    } else if (!status->message && is_due(progress, 1)) {
        char line[LINE_BYTES], bar[BAR_COLUMNS + 1] = "", left[48], stage[120];
        /* While the time left is unknown, `done` is NaN and the bar stays empty. */
        double done = status->seconds_spent / (status->seconds_spent + status->seconds_left);
        for (int i = 0; i < BAR_COLUMNS; i++)
            bar[i] = i < done * BAR_COLUMNS ? '#' : '.';
        describe_time_left(left, sizeof left, status->seconds_left);
        describe_stage(stage, sizeof stage, status);
        snprintf(line, sizeof line, "[%s] %s left, %s", bar, left, stage);
        draw(line);
    }
    return true;
}

ovdiff_profiles *gather_with_progress(const struct command *command, ovdiff_error *error)
{
    struct progress progress = {isatty(STDERR_FILENO), tenths_now(), 0};
    if (progress.on_terminal)
        ovdiff_options_set_progress(command->options, show_reading, &progress);
    ovdiff_profiles *profiles =
        command->records
            ? ovdiff_record(command->inputs, command->input_count, command->options, show_recording,
                            &progress, error)
            : ovdiff_read(command->inputs, command->input_count, command->options, error);
    erase(&progress);
    return profiles;
}
