#include "support.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct compared compare_file(const char *path, const char *const *settings)
{
    ovdiff_error error;
    ovdiff_options *options = ovdiff_options_new(&error);
    for (; settings && settings[0]; settings += 2)
        ck_assert_msg(ovdiff_options_set(options, settings[0], settings[1], &error), "%.300s",
                      error.message);
    struct compared compared = {ovdiff_read(&path, 1, options, &error), NULL};
    ck_assert_msg(compared.profiles, "%.300s", error.message);
    compared.c = ovdiff_compare(compared.profiles, options, &error);
    ck_assert_msg(compared.c, "%.300s", error.message);
    ovdiff_options_free(options);
    return compared;
}

struct compared compare_text(const char *text, const char *const *settings)
{
    int file = memfd_create("input", 0);
    ck_assert_int_eq(write(file, text, strlen(text)), strlen(text));
    char path[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    struct compared compared = compare_file(path, settings);
    close(file);
    return compared;
}

void compared_free(struct compared compared)
{
    ovdiff_comparison_free(compared.c);
    ovdiff_profiles_free(compared.profiles);
}

static size_t find(const ovdiff_comparison *c, const char *name, size_t count,
                   const char *(*name_at)(const ovdiff_comparison *, size_t))
{
    size_t index = 0;
    while (index < count && strcmp(name_at(c, index), name) != 0)
        index++;
    ck_assert_msg(index < count, "nothing is called %s; the first is %s", name, name_at(c, 0));
    return index;
}

size_t run_called(const ovdiff_comparison *c, const char *name)
{
    return find(c, name, ovdiff_run_count(c), ovdiff_run_name);
}

size_t function_called(const ovdiff_comparison *c, const char *name)
{
    return find(c, name, ovdiff_function_count(c), ovdiff_function_name);
}

char *written_as(const ovdiff_comparison *c, const char *format)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    ck_assert(ovdiff_write(c, ovdiff_format_find(format, NULL, NULL), stream, NULL, NULL));
    fclose(stream);
    return text;
}

int run_cases(TCase **cases, size_t count)
{
    Suite *suite = suite_create("ovdiff");
    for (size_t i = 0; i < count; i++) {
        tcase_set_timeout(cases[i], 120);
        suite_add_tcase(suite, cases[i]);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
