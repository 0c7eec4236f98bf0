#include "support.h"

int main(void)
{
    static const struct {
        const char *name;
        void (*add)(TCase *tests);
    } cases[] = {
        {"numbers", add_number_tests},
        {"names", add_name_tests},
        {"statistics", add_statistics_tests},
        {"precision", add_precision_tests},
        {"library", add_library_tests},
        {"properties", add_property_tests},
        {"change points", add_change_point_tests},
        {"machine code", add_code_tests},
        {"secrets", add_secret_tests},
    };
    TCase *all[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cases[i].add(all[i] = tcase_create(cases[i].name));
    return run_cases(all, COUNT_OF(all));
}
