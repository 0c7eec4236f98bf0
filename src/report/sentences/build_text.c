#include "report/sentences/build_text.h"

#include "base/text.h"

static void append_flags(struct text *text, const char *word, const string_list *flags)
{
    const size_t most = 6;
    if (flags->count)
        text_printf(text, "%s%s", text->bytes.count ? ", " : "", word);
    size_t shown = 0;
    while (shown < flags->count && shown < most)
        text_printf(text, " %s", flags->at[shown++]);
    if (shown < flags->count)
        text_printf(text, " and %zu more", flags->count - shown);
}

const char *build_text(struct pool *pool, const struct build_change *build)
{
    struct text brief = {.pool = pool};
    /* What follows the version is a date or a vendor's build. */
    struct span name = span_of(build->compiler);
    text_append(&brief, span_trim(span_take(&name, '(')));
    append_flags(&brief, "with", &build->added);
    append_flags(&brief, "without", &build->removed);
    return brief.bytes.count ? text_string(&brief) : NULL;
}
