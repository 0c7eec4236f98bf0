/* Prints each run's verdict, then the whole comparison as Markdown. */
#include <ovdiff/ovdiff.h>

int main(int count, char **arguments)
{
    ovdiff_error error;
    const char *const *inputs = (const char *const *)arguments + 1;
    ovdiff_profiles *profiles = ovdiff_read(inputs, (size_t)count - 1, NULL, &error);
    ovdiff_comparison *comparison = profiles ? ovdiff_compare(profiles, NULL, &error) : NULL;

    for (size_t run = 0; comparison && run < ovdiff_run_count(comparison); run++) {
        const char *verdict = ovdiff_run_verdict(comparison, run);
        printf("%s: %g %s, %s\n", ovdiff_run_name(comparison, run),
               ovdiff_run_total(comparison, run), ovdiff_unit(comparison),
               verdict ? verdict : "not ranked");
    }

    const ovdiff_format *markdown =
        comparison ? ovdiff_format_find("markdown", NULL, &error) : NULL;
    bool done = markdown && ovdiff_write(comparison, markdown, stdout, NULL, &error);
    if (!done)
        fprintf(stderr, "%s\n", error.message);
    ovdiff_comparison_free(comparison);
    ovdiff_profiles_free(profiles);
    return done ? 0 : 2;
}
