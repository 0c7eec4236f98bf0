/* Names runs by what tells their commands, or their parameters, apart. */
#include "assemble/run_names.h"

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

/* Returns the length of the start that all names share, up to the end of a word or directory. */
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

/* Returns the program of a command, which is the first word that sets no variable. */
static struct span program_of(struct span command)
{
    struct span word = span_take_word(&command);
    while (command.length && span_find_char(word, '='))
        word = span_take_word(&command);
    return span_base_name(word).length ? span_base_name(word) : word;
}

/* "mpirun ./app" reads better as "mpirun app". */
static const char *without_dot_slash(struct pool *pool, struct span name)
{
    struct text text = {.pool = pool};
    for (struct span word; (word = span_take_word(&name)).length;) {
        if (word.length > strlen("./"))
            span_strip_prefix(&word, "./");
        text_printf(&text, "%s%.*s", text.bytes.count ? " " : "", SPAN_ARGS(word));
    }
    return text_keep(pool, text_span(&text));
}

static void name_commands(struct pool *pool, const char *const *commands, size_t count,
                          const char **names)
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
        names[i] = without_dot_slash(pool, alike ? program_of(parts[i]) : parts[i]);
        names[i] = map_unique_name(pool, &uses, names[i], " #");
    }
}

static void split_given_names(struct pool *pool, const char *given, size_t count,
                              const char **names)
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

const char **run_names_of_commands(struct pool *pool, const char *const *commands, size_t count,
                                   const char *given)
{
    const char **names = POOL_ARRAY(pool, const char *, count);
    if (given)
        split_given_names(pool, given, count, names);
    else
        name_commands(pool, commands, count, names);
    return names;
}

/* Returns each run's value of a parameter, or NULL if all runs have the same. */
static const char **differing_values(struct pool *pool, const parameter_list *lists, size_t count,
                                     const char *name)
{
    const char **values = POOL_ARRAY(pool, const char *, count);
    bool differ = false;
    for (size_t i = 0; i < count; i++) {
        values[i] = parameters_get(&lists[i], name);
        differ |= text_order(values[i], values[0]) != 0;
    }
    return differ ? values : NULL;
}

static void shorten_commands(struct pool *pool, parameter_list *lists, size_t count)
{
    struct map indices = {0};
    string_list distinct = {0};
    for (size_t i = 0; i < count; i++) {
        const char *command = parameters_get(&lists[i], COMMAND_PARAMETER);
        if (command &&
            *map_insert(pool, &indices, key_string(command), distinct.count) == distinct.count)
            VEC_PUSH(pool, distinct, command);
    }
    if (distinct.count < 2)
        return;
    const char **names = run_names_of_commands(pool, distinct.at, distinct.count, NULL);
    for (size_t i = 0; i < count; i++)
        VEC_EACH (parameter, lists[i])
            if (!strcmp(parameter->name, COMMAND_PARAMETER))
                parameter->value = names[map_get(&indices, key_string(parameter->value))];
}

/* A word such as "gcc" speaks for itself, but a number or an empty value needs its name. */
static const char *add_value(struct pool *pool, const char *start, const char *name,
                             const char *value)
{
    if (!value)
        return start;
    if (!*value || is_known(number_parse(span_of(value))))
        value = pool_printf(pool, "%s=%s", name, value);
    if (!start)
        return value;
    bool are_words = !strpbrk(start, " =") && !strpbrk(value, " =");
    return pool_printf(pool, "%s%c%s", start, are_words ? '_' : ' ', value);
}

const char **run_names_of_parameters(struct pool *pool, parameter_list *lists, size_t count)
{
    shorten_commands(pool, lists, count);
    const char **names = POOL_ARRAY(pool, const char *, count);
    VEC_EACH (parameter, lists[0]) {
        const char **values = differing_values(pool, lists, count, parameter->name);
        for (size_t i = 0; values && i < count; i++)
            names[i] = add_value(pool, names[i], parameter->name, values[i]);
    }
    struct map uses = {0};
    for (size_t i = 0; i < count; i++) {
        if (!names[i] && lists[i].count)
            names[i] = add_value(pool, NULL, lists[i].at[0].name, lists[i].at[0].value);
        names[i] = map_unique_name(pool, &uses, names[i] ? names[i] : "run", " #");
    }
    return names;
}
