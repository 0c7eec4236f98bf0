/* Strips the positions and addresses that profilers of Python, Ruby, JavaScript and Java add. */
#include "match/spelling/layers.h"

/* An absolute path differs between checkouts, but a relative one distinguishes packages. */
static struct span stable_path(struct span path)
{
    return span_first(path) == '/' || span_starts(path, "file:") ? span_base_name(path) : path;
}

/* py-spy's "grind (job.py:10)" and rbspy's "grind - job.rb:10" give the line that was running. */
static bool strip_running_line(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    const char *separator = span_strip_suffix(&rest, ")") ? " (" : " - ";
    bool has_file = span_strip_trailing(&rest, is_digit) ? span_strip_suffix(&rest, ":")
                                                         : span_ends(rest, ".py");
    if (!has_file || !span_find(rest, separator) || span_starts(rest, separator))
        return false;
    spelling->stem = span_take_until(&rest, separator);
    set_tag(spelling, TAG_FILE, stable_path(rest));
    return true;
}

static bool is_v8_tier(char c)
{
    return strchr("*~^+'", c);
}

/* V8 writes "JS:*grind /srv/job.js:4:15": the kind of code, its tier, the name and its start. */
static bool strip_v8_marks(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    if (!is_upper(span_first(rest)) ||
        !span_in(span_take(&rest, ':'),
                 "JS LazyCompile Function InterpretedFunction Script Eval") ||
        !rest.length || rest.at[0] == ':')
        return false;
    span_strip_leading(&rest, is_v8_tier);
    const char *path = span_find(rest, " /");
    const char *space = path ? path : span_find_last(rest, ' ');
    if (space) {
        set_tag(spelling, TAG_POSITION, stable_path(span_between(space + 1, span_end(rest))));
        rest = span_between(rest.at, space);
    }
    spelling->stem = rest.length ? rest : span_of(ANONYMOUS_NAME);
    return true;
}

/* The JVM's "Main$$Lambda$14/0x0000000800c01000.apply" holds a count and an address. */
static bool strip_java_numbers(struct pool *pool, struct spelling *spelling)
{
    static const char *const generated[] = {"$$Lambda", "LambdaForm$MH", "LambdaForm$DMH"};
    for (size_t i = 0; span_find_char(spelling->stem, '$') && i < COUNT_OF(generated); i++) {
        if (!span_find(spelling->stem, generated[i]))
            continue;
        struct span rest = spelling->stem, class = span_take_until(&rest, generated[i]);
        if (span_strip_prefix(&rest, "$"))
            set_tag(spelling, TAG_POSITION, span_take_while(&rest, is_digit));
        struct span address = span_from(rest, 1);
        if (span_starts_in(rest, "/ . +") &&
            (strip_pattern(&address, "0x%") || strip_pattern(&address, "#")))
            rest = address;
        spelling->stem = span_of(
            pool_printf(pool, "%.*s%s%.*s", SPAN_ARGS(class), generated[i], SPAN_ARGS(rest)));
        return true;
    }
    return false;
}

bool strip_runtime_marks(struct pool *pool, struct spelling *spelling)
{
    return strip_v8_marks(spelling) || strip_running_line(spelling) ||
           strip_java_numbers(pool, spelling);
}
