#include "model/flags.h"

#include "base/map.h"

/* GCC expands -march=native into -march=NAME, features from MMX on, cache sizes and -mtune. */
struct span flags_as_given(struct pool *pool, struct span flags)
{
    struct span rest = flags, head = span_take_until(&rest, "-march=");
    struct span expansion = span_take_until(&rest, " -mtune=");
    span_take_word(&expansion);
    if (!span_take_word(&rest).length || !span_in(span_take_word(&expansion), "-mmmx -mno-mmx") ||
        !span_find(expansion, "cache-size="))
        return flags;
    return span_of(
        pool_printf(pool, "%.*s-march=native %.*s", SPAN_ARGS(head), SPAN_ARGS(span_trim(rest))));
}

/* Flags that name files, or ask for warnings or debug information, do not change the code. */
static bool is_irrelevant(struct span flag)
{
    return !span_starts(flag, "-") || span_starts(flag, "-o ") ||
           span_in(flag, "-c -g -g1 -g2 -g3 -MD -MMD") ||
           span_starts_in(flag, "-I -L -MF -MT -W -grecord -gdwarf -isystem -fpre-include "
                                "-fintrinsic-modules-path --driver-mode --gcc-toolchain");
}

/* GCC adds -mtune=X to its record of -march=X, and -mtune=generic to that of -march=x86-64. */
static bool is_implied_tuning(struct span flag, const char *flags)
{
    struct span rest = span_after(span_of(flags), "-march=");
    struct span processor = span_take_word(&rest);
    return span_strip_prefix(&flag, "-mtune=") &&
           (span_equal(flag, processor) ||
            (span_is(flag, "generic") && span_starts(processor, "x86-64")));
}

/* A flag that takes a value, as in "-D N", is kept together with the word after it. */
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

/* Ranks a flag by its longest listed prefix. Earlier prefixes say more about the generated code. */
static size_t flag_rank(const char *flag)
{
    static const char *const prefixes[] = {"-O",       "-march", "-mcpu",  "-x", "-f",
                                           "-mprefer", "-mtune", "-q",     "-D", "-",
                                           "-m",       "-mno-",  "--param"};
    size_t rank = 0, longest = 0;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (span_starts(span_of(flag), prefixes[i]) && strlen(prefixes[i]) > longest) {
            rank = i;
            longest = strlen(prefixes[i]);
        }
    }
    return rank;
}

static int important_first(const void *first, const void *second)
{
    const char *a = *(const char *const *)first, *b = *(const char *const *)second;
    int order = ORDER(flag_rank(a), flag_rank(b));
    return order ? order : strcmp(a, b);
}

string_list flags_missing_from(struct pool *pool, const string_list *flags,
                               const string_list *others)
{
    struct map seen = {0};
    string_list missing = {0};
    VEC_EACH (flag, *others)
        map_add(pool, &seen, key_string(*flag));
    VEC_EACH (flag, *flags)
        if (map_add(pool, &seen, key_string(*flag)))
            VEC_PUSH(pool, missing, *flag);
    VEC_SORT(missing, important_first);
    return missing;
}
