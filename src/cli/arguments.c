#include "cli/arguments.h"

#include <getopt.h>
#include <string.h>

static const char help[] =
    "Usage: ovdiff [OPTION]... [NAME=]INPUT...\n"
    "Rank builds by their profiles, and show which functions explain the differences.\n"
    "INPUT is a MAQAO report, export or experiment, a QaaS CSV, perf.data, perf's\n"
    "text, folded stacks, ovdiff's JSON, or -. Inputs with the same NAME are repeats.\n"
    "  -b, --baseline RUN       default: orig_default, else the first run\n"
    "  -r, --runs A,B           compare only these runs (patterns allowed)\n"
    "  -g, --group-by G         function, symbol, source, module or category\n"
    "  -m, --metric M           time, coverage, gflops, deviation, inclusive, ...\n"
    "  -n, --top N, --all       how many rows to show; --filter REGEX says which\n"
    "      --function NAME      show one function in detail\n"
    "      --threshold PCT      changes under this are ties (default 5)\n"
    "      --alias RE=NAME      count matching functions as NAME\n"
    "      --category RE=NAME   put them in a category; --rules FILE keeps both\n"
    "      --event NAME         which perf event; --inclusive reads its stacks too\n"
    "      --sum                inputs with the same NAME are parts that add up\n"
    "      --fail-on-regression exit 1 if a run is slower or has failed\n"
    "      --fail-on-function P exit 1 if a function grew by more than P percent\n"
    "      --function-floor PCT ...and has this share of its run (default 1)\n"
    "  -f, --format F, --json   text, json, csv, markdown, html, bencher,\n"
    "                           github-benchmark or prometheus\n"
    "  -o, --output FILE        its extension sets the default format\n"
    "      --color WHEN, --width N, -h, --help, --version\n"
    "Exit status: 0, 1 if a gate failed, 2 for trouble. See ovdiff(1).\n";

enum {
    JSON = 256,
    COLOR,
    WIDTH,
    VERSION,
    FOR_LIBRARY /* each has a code of its own, or getopt_long would accept --fail for two */
};

static const struct option long_options[] = {
    {"alias", required_argument, NULL, FOR_LIBRARY + 0},
    {"all", no_argument, NULL, FOR_LIBRARY + 1},
    {"baseline", required_argument, NULL, 'b'},
    {"category", required_argument, NULL, FOR_LIBRARY + 2},
    {"color", required_argument, NULL, COLOR},
    {"event", required_argument, NULL, FOR_LIBRARY + 3},
    {"fail-on-function", required_argument, NULL, FOR_LIBRARY + 4},
    {"fail-on-regression", no_argument, NULL, FOR_LIBRARY + 5},
    {"filter", required_argument, NULL, FOR_LIBRARY + 6},
    {"format", required_argument, NULL, 'f'},
    {"function", required_argument, NULL, FOR_LIBRARY + 7},
    {"function-floor", required_argument, NULL, FOR_LIBRARY + 8},
    {"group-by", required_argument, NULL, 'g'},
    {"help", no_argument, NULL, 'h'},
    {"inclusive", no_argument, NULL, FOR_LIBRARY + 9},
    {"json", no_argument, NULL, JSON},
    {"metric", required_argument, NULL, 'm'},
    {"output", required_argument, NULL, 'o'},
    {"rules", required_argument, NULL, FOR_LIBRARY + 10},
    {"runs", required_argument, NULL, 'r'},
    {"sum", no_argument, NULL, FOR_LIBRARY + 11},
    {"threshold", required_argument, NULL, FOR_LIBRARY + 12},
    {"top", required_argument, NULL, 'n'},
    {"version", no_argument, NULL, VERSION},
    {"width", required_argument, NULL, WIDTH},
    {0},
};

int report_error(const ovdiff_error *error)
{
    fprintf(stderr, "ovdiff: %s\n", error->message);
    return EXIT_TROUBLE;
}

static const char *long_name(int code)
{
    const struct option *option = long_options;
    while (option->val != code)
        option++;
    return option->name;
}

static int finish_printing(void)
{
    return fflush(stdout) ? EXIT_TROUBLE : 0;
}

static int take_option(struct command *command, int code)
{
    ovdiff_error error;
    switch (code) {
    case 'h':
        fputs(help, stdout);
        return finish_printing();
    case VERSION:
        printf("ovdiff %s\n", ovdiff_version());
        return finish_printing();
    case 'f':
    case JSON:
        command->format = code == JSON ? "json" : optarg;
        return KEEP_GOING;
    case 'o':
        command->output = strcmp(optarg, "-") != 0 ? optarg : NULL;
        return KEEP_GOING;
    case COLOR:
        command->color = strcmp(optarg, "auto") != 0 ? optarg : NULL;
        return KEEP_GOING;
    default:
        command->has_width |= code == WIDTH;
        return ovdiff_options_set(command->options, long_name(code), optarg, &error)
                   ? KEEP_GOING
                   : report_error(&error);
    }
}

int parse_arguments(struct command *command, int count, char **arguments)
{
    static char program[] = "ovdiff";
    arguments[0] = program;
    int code;
    while ((code = getopt_long(count, arguments, "b:f:g:hm:n:o:r:", long_options, NULL)) != -1 &&
           code != '?') {
        int status = take_option(command, code);
        if (status != KEEP_GOING)
            return status;
    }
    if (code == '?' || optind >= count) {
        fprintf(stderr, "%sUsage: ovdiff [OPTION]... [NAME=]INPUT...\nSee 'ovdiff --help'.\n",
                code == '?' ? "" : "ovdiff: no input was given\n");
        return EXIT_TROUBLE;
    }
    command->inputs = (const char *const *)arguments + optind;
    command->input_count = (size_t)(count - optind);
    return KEEP_GOING;
}
