/* Parses the command line. Most options are listed and checked by the library. */
#include "cli/command.h"

#include <assert.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: ovdiff [OPTION]... [NAME=]INPUT...\n"
    "       ovdiff --record [OPTION]... 'COMMAND'...\n"
    "Rank builds and explain the differences. --record runs each COMMAND under perf.\n"
    "INPUT is from MAQAO, QaaS, perf, VTune, gprof, callgrind, hyperfine, ovdiff or\n"
    "another profiler; - is standard input. Inputs with the same NAME are repeats.\n"
    "\n"
    "Recording:\n"
    "  -L, --parameter-list NAME A,B  make a build for each value; it replaces {NAME}\n"
    "      --setup COMMAND       make a build, before anything is timed\n"
    "      --check COMMAND       test a build's output\n"
    "      --names A,B           name the builds\n"
    "      --precision PCT       stop at this precision (default 2)\n"
    "      --max-time SECONDS    or after this long (default 120)\n"
    "      --repeats N           record exactly N rounds\n"
    "      --lockstep            run the builds in alternating slices to cancel noise\n"
    "      --keep DIR            keep the result, to read again with: ovdiff DIR\n"
    "Comparing:\n"
    "  -b, --baseline RUN        default: orig_default, else the first run or input\n"
    "  -r, --runs A,B            compare only these runs (patterns allowed)\n"
    "      --by NAME             compare within each value of a parameter\n"
    "      --scale NAME          give speed-up and efficiency along a parameter\n"
    "      --history             the inputs are points in time: find the steps\n"
    "      --sum                 inputs with one NAME are parts that add up\n"
    "      --rank-by wall|cpu    default: the clock, where all runs have it\n"
    "      --threshold PCT       smaller changes tie (default 1; 5 under 3 repeats)\n"
    "      --alias RE=NAME       join functions; also --category, and --rules FILE\n"
    "      --event NAME          which event to compare; --inclusive keeps stacks\n"
    "Gates:\n"
    "      --fail-on-regression  exit 1 if a run is slower or has failed\n"
    "      --fail-on-function P  exit 1 if a function grew P%; see --function-floor\n"
    "Showing:\n"
    "      --function NAME       show one function, with its loops and callers\n"
    "  -g, --group-by G          function|loop|line|symbol|source|module|category\n"
    "  -m, --metric M            time, coverage, gflops, deviation, inclusive, ...\n"
    "  -n, --top N, --all        how many rows to show; --filter REGEX says which\n"
    "  -f, --format F, --json    text, json, csv, markdown, html, prometheus, ...\n"
    "  -o, --output FILE         its extension sets the format; may be repeated\n"
    "      --input-format F, --color WHEN, --width N, -h, --help, --version\n"
    "\n"
    "Exit status: 0, 1 if a gate failed, 2 for trouble or doubt. See ovdiff(1).\n";

#define USAGE "Usage: ovdiff [OPTION]... [NAME=]INPUT...\nSee 'ovdiff --help'."

enum {
    /* Long options get distinct codes, or getopt_long would accept a prefix that fits two. */
    FIRST_LONG_CODE = 256,
    MOST_OPTIONS = 64
};

static const char letters[] = "b:f:g:hL:m:n:o:r:";
static const char *const names_of_letters[] = {
    ['b'] = "baseline", ['f'] = "format",         ['g'] = "group-by",
    ['h'] = "help",     ['L'] = "parameter-list", ['m'] = "metric",
    ['n'] = "top",      ['o'] = "output",         ['r'] = "runs"};

static const char *const only_for_recording[] = {"check",     "keep",    "lockstep",
                                                 "max-time",  "names",   "parameter-list",
                                                 "precision", "repeats", "setup"};

void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("ovdiff: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_TROUBLE);
}

static bool is(const char *name, const char *other)
{
    return !strcmp(name, other);
}

static const struct option *list_long_options(void)
{
    static struct option options[MOST_OPTIONS] = {{.name = "format", .has_arg = required_argument},
                                                  {.name = "help"},
                                                  {.name = "json"},
                                                  {.name = "record"},
                                                  {.name = "version"}};
    int count = 0;
    while (options[count].name)
        count++;
    const char *name;
    bool takes_value;
    for (size_t i = 0; (name = ovdiff_option_name(i, &takes_value)); i++) {
        assert(count < MOST_OPTIONS - 1);
        /* The library's options "call-paths" and "argument" are not for users to type. */
        if (!is(name, "call-paths") && !is(name, "argument"))
            options[count++] =
                (struct option){name, takes_value ? required_argument : no_argument, NULL, 0};
    }
    for (int i = 0; i < count; i++)
        options[i].val = FIRST_LONG_CODE + i;
    return options;
}

static void set_option(const struct command *command, const char *name, const char *value)
{
    ovdiff_error error;
    if (!ovdiff_options_set(command->options, name, value, &error))
        refuse("%s", error.message);
}

/*
 * Adds a word to the command line that the HTML page shows. -o, -f, --json and --color are left
 * out, as they only choose the output.
 */
static void remember_word(const struct command *command, const char *word)
{
    if (word && *word)
        set_option(command, "argument", word);
}

/* -L is the one option with two values. The library takes them as one, with a space between. */
static void take_parameter_list(const struct command *command, const char *name, const char *values)
{
    if (!values || strchr(name, ' '))
        refuse("-L takes a name and a list, as in -L cc gcc,clang");
    char *joined;
    if (asprintf(&joined, "%s %s", name, values) < 0)
        refuse("out of memory");
    ovdiff_error error;
    bool is_set = ovdiff_options_set(command->options, "parameter-list", joined, &error);
    free(joined);
    if (!is_set)
        refuse("%s", error.message);
    remember_word(command, "-L");
    remember_word(command, name);
    remember_word(command, values);
}

static void take_output(struct command *command, const char *path, const char *format_name)
{
    if (command->output_count == MOST_OUTPUTS)
        refuse("-o: the limit is %d files", MOST_OUTPUTS);
    path = is(path, "-") ? NULL : path;
    for (size_t i = 0; path && i < command->output_count; i++)
        if (command->outputs[i].path && is(command->outputs[i].path, path))
            refuse("-o: a file is given twice, so one report would replace the other");
    command->outputs[command->output_count++] = (struct destination){path, format_name, NULL};
    if (path && *path)
        set_option(command, "output", path);
}

static void take_plain_option(struct command *command, const char *name, const char *value)
{
    command->has_width |= is(name, "width");
    if (is(name, "record"))
        command->records = true;
    else
        set_option(command, name, value);
    char word[64];
    snprintf(word, sizeof word, "--%s", name);
    remember_word(command, word);
    remember_word(command, value);
}

static void take_operands(struct command *command, char **operands, size_t count)
{
    command->inputs = (const char *const *)operands;
    command->input_count = count;
    bool needs_separator = false;
    for (size_t i = 0; i < count; i++)
        needs_separator |= operands[i][0] == '-' && operands[i][1];
    if (needs_separator)
        remember_word(command, "--");
    for (size_t i = 0; i < count; i++)
        remember_word(command, operands[i]);
}

struct command parse_arguments(int count, char **arguments)
{
    static char program[] = "ovdiff";
    arguments[0] = program;
    ovdiff_error error;
    struct command command = {.options = ovdiff_options_new(&error)};
    if (!command.options)
        refuse("%s", error.message);
    const struct option *options = list_long_options();
    const char *format_name = NULL, *recording_option = NULL;
    for (int code; (code = getopt_long(count, arguments, letters, options, NULL)) != -1;) {
        if (code == '?') {
            fputs(USAGE "\n", stderr);
            exit(EXIT_TROUBLE);
        }
        const char *name =
            code < FIRST_LONG_CODE ? names_of_letters[code] : options[code - FIRST_LONG_CODE].name;
        if (is(name, "help")) {
            fputs(help, stdout);
            exit(fflush(stdout) ? EXIT_TROUBLE : 0);
        } else if (is(name, "version")) {
            printf("ovdiff %s\n", ovdiff_version());
            exit(fflush(stdout) ? EXIT_TROUBLE : 0);
        } else if (is(name, "format") || is(name, "json")) {
            format_name = is(name, "json") ? "json" : optarg;
        } else if (is(name, "output")) {
            take_output(&command, optarg, format_name);
            format_name = NULL;
        } else if (is(name, "color")) {
            command.color = is(optarg, "auto") ? NULL : optarg;
        } else if (is(name, "parameter-list")) {
            take_parameter_list(&command, optarg, arguments[optind++]);
        } else {
            take_plain_option(&command, name, optarg);
        }
        for (size_t i = 0; i < sizeof only_for_recording / sizeof *only_for_recording; i++)
            if (is(name, only_for_recording[i]))
                recording_option = name;
    }
    if (optind >= count)
        refuse("no %s was given\n" USAGE, command.records ? "command" : "input");
    if (recording_option && !command.records)
        refuse("--%s goes with --record", recording_option);
    /* A -f that no -o follows is for the last -o, or for standard output if there is none. */
    if (!command.output_count)
        command.output_count = 1;
    if (format_name)
        command.outputs[command.output_count - 1].format_name = format_name;
    if (command.color)
        set_option(&command, "color", command.color);
    take_operands(&command, arguments + optind, (size_t)(count - optind));
    return command;
}
