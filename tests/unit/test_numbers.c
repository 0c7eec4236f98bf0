#include "base/number.h"
#include "base/utf8.h"
#include "support.h"

static const struct {
    const char *text;
    double value;
} numbers[] = {
    {"0", 0},
    {"45.14", 45.14},
    {"45,14", 45.14},
    {".5", 0.5},
    {"1,234.5", 1234.5},
    {"1.234,5", 1234.5},
    {"1,234,567", 1234567},
    {"1 234,5", 1234.5},
    {"1\u202f234", 1234},
    {"7.4246185022275e-07", 7.4246185022275e-07},
    {"1E3", 1000},
    {"6000000000", 6e9},
    {"0.000000000000000000000000000000000000001", 0},
};

static const char *const not_numbers[] = {"",   ".",    "-1",    "nan",  "inf",    "1e999",
                                          "1e", "0x10", "1.2.3", "12 s", "1,23,4", "1e21"};

START_TEST(reads_numbers_as_people_write_them)
{
    ck_assert_double_eq(number_parse(span_of(numbers[_i].text)), numbers[_i].value);
}
END_TEST

START_TEST(refuses_what_is_no_number)
{
    ck_assert_double_nan(number_parse(span_of(not_numbers[_i])));
}
END_TEST

START_TEST(writes_numbers_as_printf_does)
{
    for (int i = -20000; i <= 20000; i++) {
        double value = i / pow(10, _i);
        char ours[NUMBER_TEXT_SIZE], theirs[NUMBER_TEXT_SIZE];
        number_format(ours, value);
        snprintf(theirs, sizeof theirs, "%.15g", value);
        if (strcmp(ours, theirs) != 0)
            ck_assert_str_eq(ours, theirs);
    }
}
END_TEST

START_TEST(differences_carry_no_binary_noise)
{
    ck_assert_double_eq(difference(0.95, 0.88), 0.07);
    ck_assert_double_eq(difference(158.8401, 158.84), 0.0001);
    ck_assert_double_eq(difference(900000000000001, 900000000000000), 1);
    ck_assert(!signbit(difference(0.1 + 0.2, 0.3 + 1e-16)));
}
END_TEST

START_TEST(escapes_what_is_not_safe_text)
{
    char out[64];
    utf8_escape(out, sizeof out, span_of("\xc3\xa9\xff\xc0\xaf\xed\xa0\x80\t"), ESCAPE_INVALID);
    ck_assert_str_eq(out, "\xc3\xa9\\xff\\xc0\\xaf\\xed\\xa0\\x80\t");
    utf8_escape(out, sizeof out, span_of("\x1b[2J\xc2\x9b"), ESCAPE_CONTROLS);
    ck_assert_str_eq(out, "\\x1b[2J\\xc2\\x9b");
}
END_TEST

void add_number_tests(TCase *tests)
{
    tcase_add_loop_test(tests, reads_numbers_as_people_write_them, 0, COUNT_OF(numbers));
    tcase_add_loop_test(tests, refuses_what_is_no_number, 0, COUNT_OF(not_numbers));
    tcase_add_loop_test(tests, writes_numbers_as_printf_does, 0, 4);
    tcase_add_test(tests, differences_carry_no_binary_noise);
    tcase_add_test(tests, escapes_what_is_not_safe_text);
}
