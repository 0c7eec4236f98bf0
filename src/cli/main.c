#include "cli/console.h"
#include "cli/progress.h"

#include <malloc.h>
#include <signal.h>
#include <unistd.h>

/* Left to itself, glibc keeps growing tables in its heap, where they leave holes. */
static void keep_heap_small(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 144 * 1024);
    mallopt(M_TRIM_THRESHOLD, 4 * 1024 * 1024);
#endif
}

static int report(const struct command *command, const ovdiff_format *format,
                  const ovdiff_comparison *comparison)
{
    ovdiff_error error;
    bool written =
        command->output
            ? ovdiff_write_file(comparison, format, command->output, command->options, &error)
            : ovdiff_write(comparison, format, stdout, command->options, &error);
    if (!written && error.kind != OVDIFF_ERROR_CLOSED_PIPE)
        return report_error(&error);
    /* Whoever sent the report to a file still wants to see its verdict. */
    if (command->output && isatty(STDOUT_FILENO))
        puts(ovdiff_summary(comparison));
    const char *reason;
    ovdiff_gate_result gate = ovdiff_gate(comparison, &reason);
    if (gate != OVDIFF_GATE_PASSED)
        fprintf(stderr, "ovdiff: the gate %s: %s\n",
                gate == OVDIFF_GATE_FAILED ? "failed" : "cannot decide", reason);
    return (int)gate;
}

static ovdiff_profiles *gather(const struct command *command, ovdiff_error *error)
{
    struct progress progress;
    progress_start(&progress, command->options);
    ovdiff_profiles *profiles =
        command->records
            ? ovdiff_record(command->inputs, command->input_count, command->options,
                            progress_show_recording, &progress, error)
            : ovdiff_read(command->inputs, command->input_count, command->options, error);
    progress_clear(&progress);
    return profiles;
}

static int run(const struct command *command)
{
    ovdiff_error error;
    const ovdiff_format *format = ovdiff_format_find(command->format, command->output, &error);
    if (!format || !console_configure(command, &error) ||
        (command->output && !ovdiff_check_file(command->output, &error)))
        return report_error(&error);
    if (format == ovdiff_format_find("html", NULL, NULL) &&
        !ovdiff_options_set(command->options, "call-paths", NULL, &error))
        return report_error(&error);
    ovdiff_profiles *profiles = gather(command, &error);
    ovdiff_comparison *comparison =
        profiles ? ovdiff_compare(profiles, command->options, &error) : NULL;
    int status = comparison ? report(command, format, comparison) : report_error(&error);
    ovdiff_comparison_free(comparison);
    ovdiff_profiles_free(profiles);
    return status;
}

int main(int count, char **arguments)
{
    /* As errors, these leave the gate its exit status and no temporary file behind. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* Left ignored by a parent, it would hide how recorded commands end. */
    signal(SIGCHLD, SIG_DFL);
    keep_heap_small();
    ovdiff_error error;
    struct command command = {.options = ovdiff_options_new(&error)};
    if (!command.options)
        return report_error(&error);
    int status = parse_arguments(&command, count, arguments);
    if (status == KEEP_GOING)
        status = run(&command);
    ovdiff_options_free(command.options);
    return status;
}
