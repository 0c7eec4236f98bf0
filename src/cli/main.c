/* The ovdiff command reads or records the inputs, compares them, and writes the reports. */
#include "cli/command.h"

#include <malloc.h>
#include <signal.h>
#include <unistd.h>

/*
 * Finds each output's format, and checks its file, before any long job. Under --record the library
 * checks the files, since they may lie in the directory that --keep has yet to create.
 */
static void prepare_outputs(struct command *command)
{
    for (size_t i = 0; i < command->output_count; i++) {
        struct destination *output = &command->outputs[i];
        ovdiff_error error;
        output->format = ovdiff_format_find(output->format_name, output->path, &error);
        bool checks_now = output->path && !(command->records && *output->path);
        if (!output->format || (checks_now && !ovdiff_check_file(output->path, &error)) ||
            (output->format == ovdiff_format_find("html", NULL, NULL) &&
             !ovdiff_options_set(command->options, "call-paths", NULL, &error)))
            refuse("%s", error.message);
    }
}

/*
 * Writes to standard output if `path` is NULL. On failure, prints the error and returns false. A
 * closed pipe counts as success.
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
    fprintf(stderr, "ovdiff: %s\n", error.message);
    return false;
}

/* Files come first, as writing to standard output puts its width and colour in the options. */
static bool write_reports(const struct command *command, const ovdiff_comparison *comparison)
{
    const struct destination *outputs = command->outputs;
    size_t count = command->output_count, written = 0;
    bool only_files = true;
    for (size_t i = 0; i < count; i++) {
        if (outputs[i].path)
            written += write_report(command, comparison, outputs[i].format, outputs[i].path);
        else
            only_files = false;
    }
    for (size_t i = 0; i < count; i++)
        if (!outputs[i].path)
            written += write_report(command, comparison, outputs[i].format, NULL);
    /* If no file could be written, the recorded result is printed, so that it is not lost. */
    if (only_files && !written && command->records)
        write_report(command, comparison, ovdiff_format_find("text", NULL, NULL), NULL);
    /* A user who sent the report to a file still wants to see its verdict. */
    if (only_files && written == count && isatty(STDOUT_FILENO))
        puts(ovdiff_summary(comparison));
    return written == count;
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

int main(int count, char **arguments)
{
    /* A failed write must not kill the process, which still has a gate's status to return. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* If the parent left SIGCHLD ignored, the status of a child could not be read. */
    signal(SIGCHLD, SIG_DFL);
#ifdef M_MMAP_THRESHOLD
    /* Large arrays go to mmap, since growing them in glibc's heap leaves unused holes. */
    mallopt(M_MMAP_THRESHOLD, 144 * 1024);
    mallopt(M_TRIM_THRESHOLD, 4 * 1024 * 1024);
#endif
    struct command command = parse_arguments(count, arguments);
    prepare_outputs(&command);
    ovdiff_error error;
    ovdiff_profiles *profiles = gather_with_progress(&command, &error);
    if (!profiles)
        refuse("%s", error.message);
    int status = EXIT_TROUBLE;
    ovdiff_comparison *comparison = ovdiff_compare(profiles, command.options, &error);
    if (!comparison) {
        /*
         * A mistake such as a misspelt --function must not lose a recording, so the reports are
         * still written, from a comparison with fewer options.
         */
        if (command.records && (comparison = ovdiff_compare_whole(profiles, command.options, NULL)))
            write_reports(&command, comparison);
        fprintf(stderr, "ovdiff: %s\n", error.message);
    } else if (write_reports(&command, comparison)) {
        status = report_gate(comparison);
    }
    ovdiff_comparison_free(comparison);
    ovdiff_profiles_free(profiles);
    ovdiff_options_free(command.options);
    return status;
}
