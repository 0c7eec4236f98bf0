#include "cli/arguments.h"

#include <assert.h>
#include <getopt.h>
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

enum {
    /* Each option needs a code of its own, or getopt_long would take --fail for the first match. */
    FIRST_LONG_CODE = 256,
    MOST_OPTIONS = 64
};

/* These have a letter, or are unknown to the library, which lists all the others. */
static const struct option own_options[] = {
    {"baseline", required_argument, NULL, 'b'},
    {"format", required_argument, NULL, 'f'},
    {"group-by", required_argument, NULL, 'g'},
    {"help", no_argument, NULL, 'h'},
    {"json", no_argument, NULL, 0},
    {"metric", required_argument, NULL, 'm'},
    {"output", required_argument, NULL, 'o'},
    {"parameter-list", required_argument, NULL, 'L'},
    {"record", no_argument, NULL, 0},
    {"runs", required_argument, NULL, 'r'},
    {"top", required_argument, NULL, 'n'},
    {"version", no_argument, NULL, 0},
};
static const char letters[] = "b:f:g:hL:m:n:o:r:";

static const char *const only_for_recording[] = {"check",     "keep",    "lockstep",
                                                 "max-time",  "names",   "parameter-list",
                                                 "precision", "repeats", "setup"};

struct parser {
    struct command *command;
    int count;
    char **arguments;
    const char *format_name;      /* of a -f that no -o has taken yet */
    const char *recording_option; /* one that was given and needs --record, or NULL */
};

static bool is(const char *name, const char *other)
{
    return !strcmp(name, other);
}

/* Fills a zeroed array of MOST_OPTIONS. */
static void list_options(struct option *options)
{
    memcpy(options, own_options, sizeof own_options);
    const char *name;
    bool takes_value;
    for (size_t i = 0; (name = ovdiff_option_name(i, &takes_value)); i++) {
        struct option *slot = options;
        while (slot->name && !is(slot->name, name))
            slot++;
        assert(slot < options + MOST_OPTIONS - 1);
        /* The command sets these two itself. */
        if (!slot->name && !is(name, "call-paths") && !is(name, "argument"))
            *slot = (struct option){name, takes_value ? required_argument : no_argument, NULL, 0};
    }
    for (int i = 0; options[i].name; i++)
        if (!options[i].val)
            options[i].val = FIRST_LONG_CODE + i;
}

int report_error(const ovdiff_error *error)
{
    fprintf(stderr, "ovdiff: %s\n", error->message);
    return EXIT_TROUBLE;
}

static int refuse(const char *problem)
{
    fprintf(stderr, "ovdiff: %s\n", problem);
    return EXIT_TROUBLE;
}

static int set_option(const struct command *command, const char *name, const char *value)
{
    ovdiff_error error;
    return ovdiff_options_set(command->options, name, value, &error) ? KEEP_GOING
                                                                     : report_error(&error);
}

/* The HTML page shows the command that made it, without the options that only choose the output. */
static int remember(const struct command *command, const char *const *words, size_t count)
{
    int status = KEEP_GOING;
    for (size_t i = 0; status == KEEP_GOING && i < count; i++)
        if (words[i] && *words[i])
            status = set_option(command, "argument", words[i]);
    return status;
}

/* -L is the one option with two values. The library takes them as one, with a space between. */
static int take_parameter_list(const struct parser *parser)
{
    if (optind == parser->count || strchr(optarg, ' '))
        return refuse("-L takes a name and a list, as in -L cc gcc,clang");
    const char *values = parser->arguments[optind++];
    char *joined;
    if (asprintf(&joined, "%s %s", optarg, values) < 0)
        return refuse("out of memory");
    int status = set_option(parser->command, "parameter-list", joined);
    free(joined);
    return status == KEEP_GOING
               ? remember(parser->command, (const char *[]){"-L", optarg, values}, 3)
               : status;
}

static int take_output(struct parser *parser, const char *path)
{
    struct command *command = parser->command;
    if (command->output_count == MOST_OUTPUTS)
        return refuse("-o: the limit is 16 files");
    path = is(path, "-") ? NULL : path;
    for (size_t i = 0; path && i < command->output_count; i++)
        if (command->outputs[i].path && is(command->outputs[i].path, path))
            return refuse("-o: a file is given twice, so one report would replace the other");
    command->outputs[command->output_count++] = (struct destination){path, parser->format_name};
    parser->format_name = NULL;
    return path && *path ? set_option(command, "output", path) : KEEP_GOING;
}

static int pass_to_library(struct parser *parser, const char *name)
{
    struct command *command = parser->command;
    for (size_t i = 0; i < sizeof only_for_recording / sizeof *only_for_recording; i++)
        if (is(name, only_for_recording[i]))
            parser->recording_option = name;
    if (is(name, "parameter-list"))
        return take_parameter_list(parser);
    command->has_width |= is(name, "width");
    command->records |= is(name, "record");
    char word[64];
    snprintf(word, sizeof word, "--%s", name);
    int status = is(name, "record") ? KEEP_GOING : set_option(command, name, optarg);
    return status == KEEP_GOING ? remember(command, (const char *[]){word, optarg}, 2) : status;
}

static int take_option(struct parser *parser, const char *name)
{
    if (is(name, "help") || is(name, "version")) {
        if (is(name, "help"))
            fputs(help, stdout);
        else
            printf("ovdiff %s\n", ovdiff_version());
        return fflush(stdout) ? EXIT_TROUBLE : 0;
    }
    if (is(name, "output"))
        return take_output(parser, optarg);
    if (is(name, "format") || is(name, "json"))
        parser->format_name = is(name, "json") ? "json" : optarg;
    else if (is(name, "color"))
        parser->command->color = is(optarg, "auto") ? NULL : optarg;
    else
        return pass_to_library(parser, name);
    return KEEP_GOING;
}

static int take_operands(struct command *command, char **operands, size_t count)
{
    command->inputs = (const char *const *)operands;
    command->input_count = count;
    const char *separator = NULL;
    for (size_t i = 0; i < count; i++)
        if (operands[i][0] == '-' && operands[i][1])
            separator = "--";
    int status = remember(command, &separator, 1);
    return status == KEEP_GOING ? remember(command, command->inputs, count) : status;
}

static int show_usage(void)
{
    fputs("Usage: ovdiff [OPTION]... [NAME=]INPUT...\nSee 'ovdiff --help'.\n", stderr);
    return EXIT_TROUBLE;
}

int parse_arguments(struct command *command, int count, char **arguments)
{
    static char program[] = "ovdiff";
    arguments[0] = program;
    struct option options[MOST_OPTIONS] = {0};
    list_options(options);
    struct parser parser = {.command = command, .count = count, .arguments = arguments};
    for (int code; (code = getopt_long(count, arguments, letters, options, NULL)) != -1;) {
        const struct option *option = options;
        while (option->name && option->val != code)
            option++;
        int status = option->name ? take_option(&parser, option->name) : show_usage();
        if (status != KEEP_GOING)
            return status;
    }
    if (optind >= count) {
        refuse(command->records ? "no command was given" : "no input was given");
        return show_usage();
    }
    if (parser.recording_option && !command->records) {
        fprintf(stderr, "ovdiff: --%s goes with --record\n", parser.recording_option);
        return EXIT_TROUBLE;
    }
    /* A -f that no -o follows is for the last one, or for standard output if there is none. */
    if (!command->output_count)
        command->output_count = 1;
    if (parser.format_name)
        command->outputs[command->output_count - 1].format_name = parser.format_name;
    if (command->color && set_option(command, "color", command->color) != KEEP_GOING)
        return EXIT_TROUBLE;
    return take_operands(command, arguments + optind, (size_t)(count - optind));
}
