/* The table of output formats. */
#include "write/write.h"

#include "base/text.h"

static const ovdiff_format formats[] = {
    {"text", "txt", write_text, false},
    {"json", "json", write_json, false},
    {"csv", "csv", write_csv, false},
    {"markdown", "md markdown", write_markdown, false},
    {"html", "html htm", write_html, true},
    {"bencher", "", write_bencher, false},
    {"github-benchmark", "", write_github_benchmark, false},
    {"prometheus", "prom", write_prometheus, false},
};

struct lookup {
    const char *name, *path;
    const ovdiff_format *found;
};

static void look_up(struct pool *pool, void *context)
{
    struct lookup *lookup = context;
    const char *dot = lookup->path ? strrchr(lookup->path, '.') : NULL;
    string_list names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        VEC_PUSH(pool, names, formats[i].name);
        bool found = lookup->name && !strcasecmp(lookup->name, formats[i].name);
        for (struct span rest = span_of(formats[i].extensions);
             !lookup->name && dot && rest.length;)
            found |= span_is_like(span_take(&rest, ' '), dot + 1);
        lookup->found = found ? &formats[i] : lookup->found;
    }
    if (!lookup->found)
        pool_fail(pool, OVDIFF_ERROR_OPTION, "--format: '%s' is not one of %s", lookup->name,
                  text_list(pool, &names, names.count));
}

const ovdiff_format *ovdiff_format_find(const char *name, const char *path, ovdiff_error *error)
{
    struct lookup lookup = {name, path, name ? NULL : &formats[0]};
    return pool_run(look_up, &lookup, error) ? lookup.found : NULL;
}
