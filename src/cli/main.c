#include "cli/terminal.h"

#include <malloc.h>
#include <signal.h>
#include <unistd.h>

/* By default glibc keeps growing tables in its heap, where they leave holes. */
static void keep_heap_small(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 144 * 1024);
    mallopt(M_TRIM_THRESHOLD, 4 * 1024 * 1024);
#endif
}

/* Finds each output's format before any long job. ovdiff_record checks the files itself. */
static bool prepare_outputs(const struct command *command, const ovdiff_format **formats,
                            ovdiff_error *error)
{
    for (size_t i = 0; i < command->output_count; i++) {
        const struct destination *output = &command->outputs[i];
        formats[i] = ovdiff_format_find(output->format_name, output->path, error);
        if (!formats[i])
            return false;
        bool checks_now = output->path && !(command->records && *output->path);
        if (checks_now && !ovdiff_check_file(output->path, error))
            return false;
        if (formats[i] == ovdiff_format_find("html", NULL, NULL) &&
            !ovdiff_options_set(command->options, "call-paths", NULL, error))
            return false;
    }
    return true;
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

/* Writes to standard output if `path` is NULL. It prints an error, and tells whether all is well.
 */
static bool write_report(const struct command *command, const ovdiff_comparison *comparison,
                         const ovdiff_format *format, const char *path)
{
    ovdiff_error error;
    bool written = path ? ovdiff_write_file(comparison, format, path, command->options, &error)
                        : terminal_configure(command, &error) &&
                              ovdiff_write(comparison, format, stdout, command->options, &error);
    if (written || error.kind == OVDIFF_ERROR_CLOSED_PIPE)
        return true;
    report_error(&error);
    return false;
}

/* The files come first, because the terminal's width and colour stay in the options. */
static bool write_reports(const struct command *command, const ovdiff_comparison *comparison,
                          const ovdiff_format *const *formats)
{
    size_t files = 0, written = 0;
    for (size_t i = 0; i < command->output_count; i++) {
        const char *path = command->outputs[i].path;
        files += path != NULL;
        written += path && write_report(command, comparison, formats[i], path);
    }
    for (size_t i = 0; i < command->output_count; i++)
        written += !command->outputs[i].path && write_report(command, comparison, formats[i], NULL);
    /* A measurement that no file would take is shown, so that it is not lost. */
    if (files == command->output_count && !written && command->records)
        write_report(command, comparison, ovdiff_format_find("text", NULL, NULL), NULL);
    /* Whoever sent the report to a file still wants to see its verdict. */
    if (written == files && files == command->output_count && isatty(STDOUT_FILENO))
        puts(ovdiff_summary(comparison));
    return written == command->output_count;
}

static int report_gate(const ovdiff_comparison *comparison)
{
    const char *reason;
    ovdiff_gate_result gate = ovdiff_gate(comparison, &reason);
    if (gate != OVDIFF_GATE_PASSED)
        fprintf(stderr, "ovdiff: the gate %s: %s\n",
                gate == OVDIFF_GATE_FAILED ? "failed" : "cannot decide", reason);
    return (int)gate;
}

static int run(const struct command *command)
{
    ovdiff_error error;
    const ovdiff_format *formats[MOST_OUTPUTS];
    ovdiff_profiles *profiles =
        prepare_outputs(command, formats, &error) ? gather(command, &error) : NULL;
    if (!profiles)
        return report_error(&error);
    int status = EXIT_TROUBLE;
    ovdiff_comparison *comparison = ovdiff_compare(profiles, command->options, &error);
    if (!comparison) {
        /* Files can be read again with other options, but a recording would be lost. */
        if (command->records &&
            (comparison = ovdiff_compare_whole(profiles, command->options, NULL)))
            write_reports(command, comparison, formats);
        report_error(&error);
    } else if (write_reports(command, comparison, formats)) {
        status = report_gate(comparison);
    }
    ovdiff_comparison_free(comparison);
    ovdiff_profiles_free(profiles);
    return status;
}

int main(int count, char **arguments)
{
    /* A failed write must be an error, not the end: a gate has its status to return. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If the parent left this signal ignored, the status of a child could not be read. */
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
