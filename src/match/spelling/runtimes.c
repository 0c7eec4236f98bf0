/* What Python, Ruby, Java and JavaScript profiles add to a name: lines, addresses and tiers. */
#include "match/spelling/layers.h"

/* An absolute path differs between checkouts, but a relative one tells packages apart. */
static void tag_with_file(struct spelling *spelling, struct span file, enum tag_kind kind)
{
    spelling->tag =
        span_first(file) == '/' || span_starts(file, "file:") ? span_base_name(file) : file;
    spelling->tag_kind = kind;
}

static bool strip_line(struct span *text)
{
    struct span rest = *text;
    if (!span_strip_trailing(&rest, is_digit) || !span_strip_suffix(&rest, ":"))
        return false;
    *text = rest;
    return true;
}

/* py-spy's "grind (job.py:10)" and rbspy's "grind - job.rb:10" give the line that was running. */
static bool peel_running_line(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    const char *separator = span_strip_suffix(&rest, ")") ? " (" : " - ";
    const char *at =
        strip_line(&rest) || span_ends(rest, ".py") ? span_find(rest, separator) : NULL;
    if (!at || at == rest.at)
        return false;
    spelling->stem = span_between(rest.at, at);
    tag_with_file(spelling, span_between(at + strlen(separator), span_end(rest)), TAG_FILE);
    return true;
}

static bool is_tier(char c)
{
    return c == '*' || c == '~' || c == '^' || c == '+' || c == '\'';
}

/* V8 writes "JS:*grind /srv/job.js:4:15": the kind of code, its tier, the name and its start. */
static bool peel_v8(struct spelling *spelling)
{
    struct span rest = spelling->stem;
    if (!is_upper(span_first(rest)) || !span_find_char(rest, ':') ||
        !span_in(span_take(&rest, ':'),
                 "JS LazyCompile Function InterpretedFunction Script Eval") ||
        span_first(rest) == ':')
        return false;
    span_strip_leading(&rest, is_tier);
    const char *path = span_find(rest, " /");
    const char *space = path ? path : span_find_last(rest, ' ');
    if (space) {
        tag_with_file(spelling, span_between(space + 1, span_end(rest)), TAG_POSITION);
        rest = span_between(rest.at, space);
    }
    spelling->stem = rest.length ? rest : span_of(ANONYMOUS_NAME);
    return true;
}

/* The JVM's "Main$$Lambda$14/0x0000000800c01000.apply" holds a count and an address. */
static bool peel_java_class(struct pool *pool, struct spelling *spelling)
{
    static const char *const generated[] = {"$$Lambda", "LambdaForm$MH", "LambdaForm$DMH"};
    for (size_t i = 0; span_find_char(spelling->stem, '$') && i < COUNT_OF(generated); i++) {
        const char *at = span_find(spelling->stem, generated[i]);
        if (!at)
            continue;
        struct span class = span_between(spelling->stem.at, at + strlen(generated[i]));
        struct span rest = span_from(spelling->stem, class.length);
        if (span_strip_prefix(&rest, "$")) {
            const char *number = rest.at;
            spelling->tag = (struct span){number, span_strip_leading(&rest, is_digit)};
            spelling->tag_kind = TAG_POSITION;
        }
        if (rest.length > 1 && strchr("/.+", rest.at[0]) && is_digit(rest.at[1])) {
            rest = span_from(rest, 1);
            span_strip_prefix(&rest, "0x");
            span_strip_leading(&rest, is_hex);
        }
        spelling->stem = span_of(pool_printf(pool, "%.*s%.*s", SPAN_ARGS(class), SPAN_ARGS(rest)));
        return true;
    }
    return false;
}

bool peel_runtime_marks(struct pool *pool, struct spelling *spelling)
{
    return peel_v8(spelling) || peel_running_line(spelling) || peel_java_class(pool, spelling);
}
