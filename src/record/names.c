#include "record/names.h"

#include "base/map.h"
#include "base/secrets.h"
#include "base/text.h"

/* A name of up to this many bytes keeps the start that all share, such as the program. */
enum {
    SHORT_NAME = 24
};

static bool all_alike(const struct span *names, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!span_equal(names[i], names[0]))
            return false;
    return true;
}

static bool drop_shared_last_word(struct span *names, size_t count)
{
    struct span first = names[0], word = span_take_last_word(&first);
    for (size_t i = 0; i < count; i++) {
        struct span rest = names[i];
        if (!span_equal(span_take_last_word(&rest), word) || !rest.length)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        names[i] = span_trim(span_head(names[i], names[i].length - word.length));
    return true;
}

/* The length of the start that all share, up to a word or a part of a path that none lacks. */
static size_t shared_start(const struct span *names, size_t count, bool (*ends_part)(char))
{
    size_t length = names[0].length - 1;
    for (size_t i = 1; i < count; i++) {
        size_t same = 0;
        while (same < length && same + 1 < names[i].length &&
               names[i].at[same] == names[0].at[same])
            same++;
        length = same;
    }
    while (length && !ends_part(names[0].at[length - 1]))
        length--;
    return length;
}

static bool ends_word_or_directory(char c)
{
    return is_blank(c) || c == '/';
}

static void drop_shared_start(struct span *names, size_t count)
{
    size_t length = shared_start(names, count, ends_word_or_directory);
    /* A value says little without its option: "-s 30", not "30". */
    struct span before = span_head(names[0], length), option = span_take_last_word(&before);
    if (length == shared_start(names, count, is_blank) && span_first(option) == '-')
        length = before.length;
    for (size_t i = 0; i < count; i++)
        names[i] = span_trim(span_from(names[i], length));
}

/* With nothing to tell apart, a name is the program's: the first word that sets no variable. */
static struct span program_of(struct span command)
{
    struct span word = span_take_word(&command);
    while (command.length && span_find_char(word, '='))
        word = span_take_word(&command);
    return span_base_name(word).length ? span_base_name(word) : word;
}

/* "mpirun ./app" reads better as "mpirun app". */
static const char *tidy(struct pool *pool, struct span name)
{
    struct text text = {.pool = pool};
    for (struct span word; (word = span_take_word(&name)).length;) {
        if (word.length > strlen("./"))
            span_strip_prefix(&word, "./");
        text_printf(&text, "%s%.*s", text.bytes.count ? " " : "", SPAN_ARGS(word));
    }
    return text_keep(pool, text_span(&text));
}

static void derive(struct pool *pool, const char *const *commands, size_t count, const char **names)
{
    struct span *parts = POOL_ARRAY(pool, struct span, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = span_trim(span_of(secrets_mask(pool, span_of(commands[i]))));
    bool alike = all_alike(parts, count), any_long = false;
    while (!alike && drop_shared_last_word(parts, count))
        ;
    for (size_t i = 0; i < count; i++)
        any_long |= parts[i].length > SHORT_NAME;
    if (any_long && !alike)
        drop_shared_start(parts, count);
    struct map uses = {0};
    for (size_t i = 0; i < count; i++) {
        names[i] = tidy(pool, alike ? program_of(parts[i]) : parts[i]);
        names[i] = map_unique_name(pool, &uses, names[i], " #");
    }
}

static void split(struct pool *pool, const char *given, size_t count, const char **names)
{
    size_t found = 1;
    for (const char *at = given; *at; at++)
        found += *at == ',';
    if (found != count)
        pool_fail(pool, OVDIFF_ERROR_OPTION,
                  "--names: expected a name for each command, %zu in all, not %zu", count, found);
    struct map owners = {0};
    struct span rest = span_of(given);
    for (size_t i = 0; i < count; i++) {
        names[i] = text_keep(pool, span_trim(span_take(&rest, ',')));
        if (!names[i])
            pool_fail(pool, OVDIFF_ERROR_OPTION, "--names: a name in '%s' is empty", given);
        if (*map_insert(pool, &owners, key_string(names[i]), i) != i)
            pool_fail(pool, OVDIFF_ERROR_OPTION, "--names: '%s' is there twice", names[i]);
    }
}

const char **record_names(struct pool *pool, const char *const *commands, size_t count,
                          const char *given)
{
    const char **names = POOL_ARRAY(pool, const char *, count);
    if (given)
        split(pool, given, count, names);
    else
        derive(pool, commands, count, names);
    return names;
}
