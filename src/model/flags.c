#include "model/flags.h"

#include "base/map.h"

/* GCC expands -march=native into -march=NAME, features from MMX on, cache sizes and -mtune. */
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

/* These flags name files or ask for debugging information, and do not change the code. */
static bool is_irrelevant(struct span flag)
{
    static const char *const prefixes[] = {"-o ",
                                           "-I",
                                           "-L",
                                           "-MF",
                                           "-MT",
                                           "-W",
                                           "-grecord",
                                           "-gdwarf",
                                           "-isystem",
                                           "-fintrinsic-modules-path",
                                           "-fpre-include",
                                           "--driver-mode",
                                           "--gcc-toolchain"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (span_starts(flag, prefixes[i]))
            return true;
    return span_in(flag, "-c -g -g1 -g2 -g3 -MD -MMD") || !span_starts(flag, "-");
}

/* GCC records the tuning that follows from -march, or from having none, as if it had been given. */
static bool is_implied_tuning(struct span flag, const char *flags)
{
    const char *march = strstr(flags, "-march=");
    struct span rest = span_of(march ? march + strlen("-march=") : NULL);
    struct span processor = span_take_word(&rest);
    return span_strip_prefix(&flag, "-mtune=") &&
           (span_equal(flag, processor) ||
            (span_is(flag, "generic") && span_starts(processor, "x86-64")));
}

/* Words with no dash belong to the flag before them, if it is one that takes a value. */
string_list flags_split(struct pool *pool, const char *text)
{
    string_list flags = {0};
    for (struct span rest = flags_as_given(pool, span_of(text)), flag;
         (flag = span_take_word(&rest)).length;) {
        if (span_in(flag, "-o -D -U -I -L -MF -MT -isystem -mllvm -x -tp -h --param "
                          "-fintrinsic-modules-path"))
            flag = span_between(flag.at, span_end(span_take_word(&rest)));
        if (!is_irrelevant(flag) && !is_implied_tuning(flag, text))
            VEC_PUSH(pool, flags, pool_copy(pool, flag.at, flag.length));
    }
    return flags;
}

/* The number is lower for a flag that says more about the code. */
static int flag_importance(const char *flag)
{
    static const char *const falling[] = {"-O",       "-march", "-mcpu", "-x", "-f",
                                          "-mprefer", "-mtune", "-q",    "-D"};
    for (int i = 0; i < (int)COUNT_OF(falling); i++)
        if (span_starts(span_of(flag), falling[i]))
            return i;
    return (int)COUNT_OF(falling) + span_starts(span_of(flag), "-m") +
           span_starts(span_of(flag), "-mno-") + 3 * span_starts(span_of(flag), "--param");
}

static int important_first(const void *first, const void *second)
{
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    int order = ORDER(flag_importance(a), flag_importance(b));
    return order ? order : strcmp(a, b);
}

string_list flags_missing_from(struct pool *pool, const string_list *flags,
                               const string_list *others)
{
    struct map seen = {0};
    string_list missing = {0};
    VEC_EACH (flag, *others)
        map_insert(pool, &seen, key_string(*flag), 0);
    for (size_t i = 0; i < flags->count; i++)
        if (*map_insert(pool, &seen, key_string(flags->at[i]), i + 1) == i + 1)
            VEC_PUSH(pool, missing, flags->at[i]);
    VEC_SORT(missing, important_first);
    return missing;
}
