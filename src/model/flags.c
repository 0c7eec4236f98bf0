#include "model/flags.h"

/* They are the processor's name, its features from MMX on, the sizes of its caches, and -mtune. */
struct span flags_as_given(struct pool *pool, struct span flags)
{
    const char *march = span_find(flags, "-march=");
    if (!march)
        return flags;
    struct span rest = span_between(march, span_end(flags));
    span_take_word(&rest);
    const char *tune = span_find(rest, " -mtune=");
    if (!tune || !span_find(span_between(march, tune), "cache-size=") ||
        !span_in(span_take_word(&rest), "-mmmx -mno-mmx"))
        return flags;
    rest = span_between(tune, span_end(flags));
    span_take_word(&rest);
    return span_of(pool_printf(pool, "%.*s-march=native %.*s",
                               SPAN_ARGS(span_between(flags.at, march)),
                               SPAN_ARGS(span_trim(rest))));
}
