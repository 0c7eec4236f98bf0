/* What the unit tests share. */
#pragma once

#include "base/pool.h"

#include <check.h>

#define FIXTURE(name) SOURCE_ROOT "/tests/fixtures/" name
#define TEALEAF SOURCE_ROOT "/data/tealeaf.txt"

struct compared {
    ovdiff_profiles *profiles;
    ovdiff_comparison *c;
};

/* `settings` holds pairs of an option and its value, and ends with NULL; it may be NULL itself. */
struct compared compare_file(const char *path, const char *const *settings);
struct compared compare_text(const char *text, const char *const *settings);
void compared_free(struct compared compared);

size_t run_called(const ovdiff_comparison *c, const char *name);
size_t function_called(const ovdiff_comparison *c, const char *name);
/* The caller frees it. */
char *written_as(const ovdiff_comparison *c, const char *format);

/* Returns the exit status. */
int run_cases(TCase **cases, size_t count);

void add_number_tests(TCase *tests);
void add_secret_tests(TCase *tests);
void add_name_tests(TCase *tests);
void add_statistics_tests(TCase *tests);
void add_precision_tests(TCase *tests);
void add_library_tests(TCase *tests);
void add_property_tests(TCase *tests);
void add_code_tests(TCase *tests);
void add_change_point_tests(TCase *tests);
