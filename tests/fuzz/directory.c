/* MAQAO's loops are read only beside its functions, so this lays its input out as a directory. */
#include "fuzz.h"
#include "io/paths.h"
#include "read/readers.h"

#include <sys/stat.h>
#include <unistd.h>

static const char *const folders[] = {"shared", "shared/lprof_run_0", "shared/run_0", "static_data",
                                      "static_data/cqa"};
/* Only these are ever written, whatever the input names. */
static const char *const files[] = {"functions.html",
                                    "loops.html",
                                    "fcts_and_loops.html",
                                    "loops_index.html",
                                    "shared/lprof_run_0/lprof_functions.csv",
                                    "shared/lprof_run_0/lprof_loops.csv",
                                    "shared/run_0/expert_run.csv",
                                    "shared/run_0/expert_loops.csv",
                                    "static_data/cqa/app_0_cqa.csv"};

static void remove_within(const char *directory, const char *name)
{
    char path[256];
    snprintf(path, sizeof path, "%s/%s", directory, name);
    remove(path);
}

static void remove_all(void *directory)
{
    for (size_t i = 0; i < COUNT_OF(files); i++)
        remove_within(directory, files[i]);
    for (size_t i = COUNT_OF(folders); i--;)
        remove_within(directory, folders[i]);
    rmdir(directory);
}

static void write_file(struct pool *pool, const char *directory, struct span name, struct span text)
{
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!span_equal(span_base_name(span_of(files[i])), name))
            continue;
        FILE *file = fopen(path_join(pool, directory, files[i]), "wb");
        if (!file || fwrite(text.at, 1, text.length, file) != text.length || fclose(file))
            abort();
    }
}

static bool recognises(struct span head)
{
    return span_starts(head, "==> ");
}

static void read_files(struct reading *reading, struct input *input)
{
    struct pool *pool = input->pool;
    /* In memory, since a disk makes each attempt many times slower. */
    char *directory = pool_printf(pool, "/dev/shm/ovdiff-fuzz-XXXXXX");
    if (!mkdtemp(directory))
        abort();
    pool_defer(pool, remove_all, directory);
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        mkdir(path_join(pool, directory, folders[i]), 0700);
    for (struct span rest = input_peek(input, INPUT_HEAD); span_strip_prefix(&rest, "==> ");) {
        struct span title = span_take(&rest, '\n');
        const char *next = span_find(rest, "==> ");
        struct span text = next ? span_between(rest.at, next) : rest;
        span_strip_suffix(&title, " <==");
        title = span_base_name(title);
        /* The fixtures keep loops.html apart from its report, under this prefix. */
        span_strip_prefix(&title, "report-");
        write_file(pool, directory, title, text);
        rest = span_from(rest, text.length);
    }
    maqao_read_directory(reading, directory);
    input_close(input);
}

const struct reader directory_reader = {
    .name = "directory", .recognises = recognises, .read = read_files};
