/*
 * Fails each allocation in turn, those of the libraries too. Every attempt must end in an error or
 * in the right output, and leak nothing. It replaces malloc, so it is a program of its own.
 */
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <libxml/xmlmemory.h>
#include <regex.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's own names for its allocator */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void __libc_free(void *memory);
/* NOLINTEND(bugprone-reserved-identifier) */

static atomic_long countdown, live;

/* glibc's regcomp and libxml2 leak blocks of their own when one of their allocations fails. */
static _Thread_local bool in_leaky_library;
static atomic_bool library_may_leak;

static bool fails(void)
{
    if (--countdown)
        return false;
    library_may_leak = in_leaky_library;
    errno = ENOMEM;
    return true;
}

static void *counted(void *memory)
{
    live += memory != NULL;
    return memory;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
void *malloc(size_t size)
{
    return fails() ? NULL : counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return fails() ? NULL : counted(__libc_calloc(count, size));
}

void *realloc(void *memory, size_t size)
{
    return !memory ? malloc(size) : fails() ? NULL : __libc_realloc(memory, size);
}

void free(void *memory)
{
    live -= memory != NULL;
    __libc_free(memory);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

/* NOLINTBEGIN(bugprone-reserved-identifier): the names of the linker's --wrap */
int __real_regcomp(regex_t *regex, const char *pattern, int flags);
int __wrap_regcomp(regex_t *regex, const char *pattern, int flags);

int __wrap_regcomp(regex_t *regex, const char *pattern, int flags)
{
    in_leaky_library = true;
    int status = __real_regcomp(regex, pattern, flags);
    in_leaky_library = false;
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void *xml_realloc(void *memory, size_t size)
{
    in_leaky_library = true;
    memory = realloc(memory, size);
    in_leaky_library = false;
    return memory;
}

static void *xml_malloc(size_t size)
{
    return xml_realloc(NULL, size);
}

static char *xml_strdup(const char *text)
{
    char *copy = xml_malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* jansson's lexer drops a byte that it has no room for, and goes on if memory comes back. */
static atomic_bool json_has_failed;

static void *json_malloc(size_t size)
{
    void *memory = json_has_failed ? NULL : malloc(size);
    json_has_failed = !memory;
    errno = memory ? errno : ENOMEM;
    return memory;
}

static ovdiff_profiles *build(const ovdiff_options *options, ovdiff_error *error)
{
    const char stacks[] = "main;solve 3\nmain;halo 1\n";
    ovdiff_profile *own = ovdiff_profile_new(error);
    bool built = own && ovdiff_profile_set_figure(own, "threads", 4, error) &&
                 ovdiff_profile_set_fact(own, "compiler", "gcc", error) &&
                 ovdiff_profile_set_parameter(own, "cc", "gcc", error) &&
                 ovdiff_profile_add_function(own, "solve", "app", "solve.c:1",
                                             &(ovdiff_value){"events", 5}, 1, error);
    const ovdiff_input inputs[] = {{.name = "own", .profile = own},
                                   {.bytes = stacks, .size = strlen(stacks)}};
    ovdiff_profiles *profiles = built ? ovdiff_read_inputs(inputs, 2, options, error) : NULL;
    ovdiff_profile_free(own);
    return profiles;
}

/* The perf that it finds is tests/unit/bin/perf, which is quick. */
static ovdiff_profiles *record(const ovdiff_options *options, ovdiff_error *error)
{
    const char *const commands[] = {"true", "echo broken >&2; false"};
    return ovdiff_record(commands, COUNT_OF(commands), options, NULL, NULL, error);
}

static const struct job {
    const char *format, *option, *value, *inputs[2];
    ovdiff_profiles *(*gather)(const ovdiff_options *, ovdiff_error *); /* where it has no inputs */
} jobs[] = {
    {"json", "rules", SOURCE_ROOT "/tests/unit/rules.txt", .gather = build},
    {"text", "repeats", "1", .gather = record},
    {"text", "function", "stencil", .inputs = {FIXTURE("table.txt")}},
    {"json", "group-by", "module", .inputs = {FIXTURE("report")}},
    {"html", "alias", "halo=stencil", .inputs = {FIXTURE("table.txt")}},
    {"markdown", "all", NULL, .inputs = {FIXTURE("single")}},
    {"csv", "top", "3", .inputs = {FIXTURE("qaas_compilers.csv")}},
    {"bencher", "sum", NULL,
     .inputs = {"job=" FIXTURE("script.txt"), "job=" FIXTURE("repor?.txt")}},
    {"github-benchmark", "fail-on-function", "5",
     .inputs = {"a=" FIXTURE("lprof_functions.csv"), "a=" FIXTURE("single")}},
    {"prometheus", "group-by", "symbol", .inputs = {FIXTURE("stacks.folded")}},
    {"json", "baseline", "new", .inputs = {FIXTURE("version-1.json")}},
};

static char text[1 << 18], expected[sizeof text];

/* Holds the output and the recordings. */
static char directory[] = "/tmp/ovdiff-allocation-XXXXXX", output[sizeof directory + 16];

static ovdiff_profiles *gather(const struct job *job, const ovdiff_options *options,
                               ovdiff_error *error)
{
    return job->gather ? job->gather(options, error)
                       : ovdiff_read(job->inputs, job->inputs[1] ? 2 : 1, options, error);
}

static bool lists_symbols(const ovdiff_comparison *c, ovdiff_error *error)
{
    size_t count;
    return !ovdiff_function_count(c) || ovdiff_function_symbols(c, 0, 0, NULL, 0, &count, error);
}

/* Moves the output into `text`, with no allocation. */
static void take_output(void)
{
    memset(text, 0, sizeof text);
    int file = open(output, O_RDONLY);
    if (file >= 0 && (read(file, text, sizeof text - 1) < 0 || close(file) || unlink(output)))
        abort();
}

/* Returns whether it succeeded; a countdown of 0 fails nothing. */
static bool attempt(const struct job *job, long fail_at, ovdiff_error *error)
{
    json_has_failed = library_may_leak = false;
    countdown = fail_at;
    ovdiff_options *options = ovdiff_options_new(error);
    bool ready = options && ovdiff_options_set(options, job->option, job->value, error);
    const ovdiff_format *format = ready ? ovdiff_format_find(job->format, NULL, error) : NULL;
    ovdiff_profiles *profiles = format ? gather(job, options, error) : NULL;
    ovdiff_comparison *c = profiles ? ovdiff_compare(profiles, options, error) : NULL;
    bool done =
        c && lists_symbols(c, error) && ovdiff_write_file(c, format, output, options, error);
    ovdiff_comparison_free(c);
    ovdiff_profiles_free(profiles);
    ovdiff_options_free(options);
    take_output();
    return done;
}

START_TEST(survives_each_failed_allocation)
{
    ovdiff_error error;
    ck_assert(!mkdir(directory, S_IRWXU) || errno == EEXIST);
    /* The first attempt also makes the libraries' one-time allocations. */
    ck_assert_msg(attempt(&jobs[_i], 0, &error), "%.300s", error.message);
    memcpy(expected, text, sizeof text);
    long allocations = -countdown, failures = 0;
    for (long fail_at = 1; fail_at <= allocations; fail_at++) {
        long before = live;
        bool done = attempt(&jobs[_i], fail_at, &error);
        long leaked = live - before;
        countdown = 0;
        failures += !done;
        ck_assert_msg(!leaked || library_may_leak, "failing allocation %ld leaks %ld blocks",
                      fail_at, leaked);
        ck_assert_msg(!done || !strcmp(text, expected), "failing allocation %ld changes the output",
                      fail_at);
        ck_assert_msg(done || strstr(error.message, "memory"),
                      "failing allocation %ld says: %.300s", fail_at, error.message);
    }
    ck_assert_int_gt(failures, 20);
    ck_assert_msg(!rmdir(directory), "a file was left in %s", directory);
}
END_TEST

int main(void)
{
    xmlMemSetup(free, xml_malloc, xml_realloc, xml_strdup);
    json_set_alloc_funcs(json_malloc, free);
    if (!mkdtemp(directory) || setenv("TMPDIR", directory, true) ||
        setenv("PATH", SOURCE_ROOT "/tests/unit/bin:/usr/bin:/bin", true))
        return EXIT_FAILURE;
    snprintf(output, sizeof output, "%s/output", directory);
    TCase *tests = tcase_create("allocation");
    tcase_add_loop_test(tests, survives_each_failed_allocation, 0, COUNT_OF(jobs));
    return run_cases(&tests, 1);
}
