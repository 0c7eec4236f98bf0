/* Feeds bytes to the reader that OVDIFF_FUZZ names, then compares and writes whatever it accepts.
 */
#include "assemble/read.h"
#include "fuzz.h"
#include "read/readers.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

struct attempt {
    int file;
    bool *recognised;
};

static const struct reader *reader;

static void read_attempt(struct reading *reading, const void *context)
{
    const struct attempt *attempt = context;
    struct input *input = input_open_descriptor(reading->scratch, attempt->file, reading->path);
    *attempt->recognised = reader->recognises(input_head(input));
    reader->read(reading, input);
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

/* The input's size picks the options, so that the fuzzer tries them all. */
static ovdiff_options *options_for(size_t size)
{
    ovdiff_options *options = ovdiff_options_new(NULL);
    size_t grouping = size % (GROUPING_COUNT + 4);
    ovdiff_options_set(options, "group-by",
                       grouping_names[grouping < GROUPING_COUNT ? grouping : GROUP_FUNCTION], NULL);
    ovdiff_options_set(options, "fail-on-function", "5", NULL);
    options->inclusive = options->keeps_paths = size % 2;
    return options;
}

bool fuzz_one(const uint8_t *data, size_t size, ovdiff_error *error)
{
    static const char *const formats[] = {"text", "json",    "csv",       "markdown",
                                          "html", "bencher", "prometheus"};
    ovdiff_options *options = options_for(size);
    bool recognised = false;
    struct attempt attempt = {memfd_create("input", 0), &recognised};
    require(pwrite(attempt.file, data, size, 0) == (ssize_t)size, "cannot keep the input");
    const struct argument argument = {.path = "fuzz", .read = read_attempt, .context = &attempt};
    ovdiff_profiles *profiles = read_arguments(&argument, 1, options, error);
    bool is_read = profiles;
    if (is_read) {
        ovdiff_comparison *c = ovdiff_compare(profiles, options, error);
        if (c) {
            check_sums(c);
            write_out(c, formats[size % COUNT_OF(formats)]);
        }
        ovdiff_comparison_free(c);
        ovdiff_profiles_free(profiles);
    }
    ovdiff_options_free(options);
    close(attempt.file);
    return is_read && recognised;
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    static const struct reader *const stand_ins[] = {&names_reader, &index_reader, &code_reader,
                                                     &directory_reader};
    const char *name = getenv("OVDIFF_FUZZ");
    reader = name ? reader_find(name) : NULL;
    for (size_t i = 0; name && i < COUNT_OF(stand_ins); i++)
        if (!strcmp(name, stand_ins[i]->name))
            reader = stand_ins[i];
    require(reader, "set OVDIFF_FUZZ to a target that tests/fuzz/meson.build lists");
    /* Some recordings go to perf, whose faults are not what this looks for. */
    return setenv("PATH", "/nonexistent", true);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_one(data, size, NULL);
    return 0;
}
