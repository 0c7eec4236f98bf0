/* Feeds bytes to the reader that READER names, then compares and writes whatever it accepts. */
#include "fuzz.h"
#include "read/collection.h"
#include "read/maqao/maqao.h"
#include "read/perf/perf.h"
#include "read/saved.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

struct attempt {
    int file;
    ovdiff_profiles *profiles;
};

static void read_file(struct pool *pool, void *context)
{
    struct attempt *attempt = context;
    struct reading reading = {.scratch = pool_child(pool),
                              .kept = pool_child(pool),
                              .symbols = symbols_new(pool),
                              .options = options_or_defaults(NULL),
                              .path = "fuzz"};
    pool_limit(pool, reading.path);
    struct input *input = input_open_descriptor(reading.scratch, attempt->file, reading.path);
    READER.recognises(input_peek(input, INPUT_HEAD));
    READER.read(&reading, input);
    attempt->profiles = POOL_NEW(pool, ovdiff_profiles);
    attempt->profiles->pool = pool;
    struct collection *collection = collection_new(attempt->profiles, reading.scratch, false);
    collection_add(collection, &reading, NULL);
    collection_finish(collection);
}

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "%s\n", what);
        abort();
    }
}

static void check_sums(const ovdiff_comparison *c)
{
    for (size_t run = 0; run < ovdiff_run_count(c); run++) {
        double sum = 0, scale = fabs(ovdiff_run_total(c, run)) + fabs(ovdiff_run_delta(c, run));
        for (size_t i = 0; i < ovdiff_contribution_count(c); i++) {
            sum += or_zero(ovdiff_contribution_delta(c, i, run));
            scale += fabs(or_zero(ovdiff_contribution_delta(c, i, run)));
        }
        for (size_t i = 0; i < ovdiff_function_count(c); i++)
            scale += or_zero(ovdiff_function_value(c, i, run, "time_s"));
        require(!(fabs(sum - ovdiff_run_delta(c, run)) > 1e-6 * scale + 1e-20),
                "the contributions do not add up");
    }
}

/* Whatever ovdiff saves, it must read again. */
static void write_out(const ovdiff_comparison *c, const char *format)
{
    ovdiff_error error;
    FILE *stream = fdopen(memfd_create("output", 0), "w");
    require(ovdiff_write(c, ovdiff_format_find(format, NULL, NULL), stream, NULL, &error),
            error.message);
    if (!strcmp(format, "json")) {
        char path[64];
        snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(stream));
        ovdiff_profiles *again = ovdiff_read((const char *[]){path}, 1, NULL, &error);
        require(again, error.message);
        ovdiff_profiles_free(again);
    }
    fclose(stream);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const formats[] = {"text", "json",    "csv",       "markdown",
                                          "html", "bencher", "prometheus"};
    struct attempt attempt = {memfd_create("input", 0), NULL};
    require(pwrite(attempt.file, data, size, 0) == (ssize_t)size, "cannot keep the input");
    if (pool_build(read_file, &attempt, NULL)) {
        ovdiff_options *options = ovdiff_options_new(NULL);
        ovdiff_options_set(options, "group-by",
                           grouping_names[size % 8 < GROUPING_COUNT ? size % 8 : GROUP_FUNCTION],
                           NULL);
        ovdiff_options_set(options, "fail-on-function", "5", NULL);
        ovdiff_comparison *c = ovdiff_compare(attempt.profiles, options, NULL);
        if (c) {
            check_sums(c);
            write_out(c, formats[size % COUNT_OF(formats)]);
        }
        ovdiff_comparison_free(c);
        ovdiff_options_free(options);
        ovdiff_profiles_free(attempt.profiles);
    }
    close(attempt.file);
    return 0;
}
