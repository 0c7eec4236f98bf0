#include "assemble/run_names.h"

#include "base/secrets.h"
#include "base/text.h"

enum {
    DEEPEST_TAIL = 64, /* A path that needs more components than this to be unique is kept whole. */
    /*
     * When runs are named after their commands, the words that all the commands start with are
     * dropped only if some command is longer than this many bytes.
     */
    SHORT_COMMAND = 24
};

/* Returns the last components of a path, without a trailing slash. */
static struct span tail(const char *path, size_t components)
{
    struct span whole = span_of(path);
    while (whole.length > 1 && span_strip_suffix(&whole, "/"))
        ;
    struct span rest = whole;
    for (; components; components--) {
        const char *slash = span_find_last(rest, '/');
        if (!slash || whole.length == 1)
            return whole;
        rest = span_between(rest.at, slash);
    }
    return span_from(whole, rest.length + 1);
}

static struct span first_component(struct span path)
{
    return span_starts(path, "/") ? path : span_take(&path, '/');
}

/*
 * Records that a path uses a name. The map then holds the index of the first path with that name,
 * or NO_INDEX if different paths have it.
 */
static void index_name(struct pool *pool, struct map *paths_by_name, struct span name,
                       const string_list *paths, size_t path)
{
    uint32_t *first = map_insert(pool, paths_by_name, key_text(name), path);
    if (*first != NO_INDEX &&
        !span_equal(tail(paths->at[*first], SIZE_MAX), tail(paths->at[path], SIZE_MAX)))
        *first = NO_INDEX;
}

/* Returns, for each path, the fewest last components that no different path ends in. */
static const struct span *shortest_tails(struct pool *pool, const string_list *paths)
{
    struct span *tails = POOL_ARRAY(pool, struct span, paths->count);
    for (size_t depth = 1, left = paths->count; left; depth++) {
        struct map paths_by_name = {0};
        depth = depth > DEEPEST_TAIL ? SIZE_MAX : depth;
        for (size_t i = 0; i < paths->count; i++)
            index_name(pool, &paths_by_name, tail(paths->at[i], depth), paths, i);
        for (size_t i = 0; i < paths->count; i++) {
            if (!tails[i].at &&
                map_get(&paths_by_name, key_text(tail(paths->at[i], depth))) != NO_INDEX) {
                tails[i] = tail(paths->at[i], depth);
                left--;
            }
        }
        map_clear(pool, &paths_by_name);
    }
    return tails;
}

const char **run_names_of_inputs(struct pool *pool, const string_list *paths)
{
    const struct span *tails = shortest_tails(pool, paths);
    const char **names = POOL_ARRAY(pool, const char *, paths->count);
    struct map components = {0}, uses = {0};
    for (size_t i = 0; i < paths->count; i++)
        ++*map_insert(pool, &components, key_text(first_component(tails[i])), 0);
    for (size_t i = 0; i < paths->count; i++) {
        struct span first = first_component(tails[i]);
        struct span name = map_get(&components, key_text(first)) == 1 ? first : tails[i];
        names[i] = map_unique_name(pool, &uses, secrets_mask(pool, name), " #");
    }
    return names;
}

static bool drop_shared_last_word(struct span *commands, size_t count)
{
    struct span first = commands[0], word = span_take_last_word(&first);
    for (size_t i = 0; i < count; i++) {
        struct span rest = commands[i];
        if (!span_equal(span_take_last_word(&rest), word) || !rest.length)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        commands[i] = span_trim(span_head(commands[i], commands[i].length - word.length));
    return true;
}

static bool is_within_file_name(char c)
{
    return !is_blank(c) && c != '/';
}

/* Drops the words and directories that all commands start with, but leaves something of each. */
static void drop_shared_start(struct span *commands, size_t count)
{
    struct span shared = commands[0];
    for (size_t i = 0; i < count; i++) {
        size_t same = 0;
        while (same < shared.length && same + 1 < commands[i].length &&
               commands[i].at[same] == shared.at[same])
            same++;
        shared.length = same;
    }
    span_strip_trailing(&shared, is_within_file_name);
    /* A value says little without its option, so "-s 30" is not shortened to "30". */
    struct span before = shared, last_word = span_take_last_word(&before);
    if (is_blank(span_last(shared)) && span_first(last_word) == '-')
        shared = before;
    for (size_t i = 0; i < count; i++)
        commands[i] = span_trim(span_from(commands[i], shared.length));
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
static const char *without_dot_slash(struct pool *pool, struct span command)
{
    struct text text = {.pool = pool};
    for (struct span word; (word = span_take_word(&command)).length;) {
        if (word.length > strlen("./"))
            span_strip_prefix(&word, "./");
        text_printf(&text, "%s%.*s", text.bytes.count ? " " : "", SPAN_ARGS(word));
    }
    return text_keep(pool, text_span(&text));
}

const char **run_names_of_commands(struct pool *pool, const string_list *commands)
{
    size_t count = commands->count;
    struct span *parts = POOL_ARRAY(pool, struct span, count);
    bool differ = false, any_long = false;
    for (size_t i = 0; i < count; i++) {
        parts[i] = span_trim(span_of(secrets_mask(pool, span_of(commands->at[i]))));
        differ |= !span_equal(parts[i], parts[0]);
    }
    while (differ && drop_shared_last_word(parts, count))
        ;
    for (size_t i = 0; i < count; i++)
        any_long |= parts[i].length > SHORT_COMMAND;
    if (differ && any_long)
        drop_shared_start(parts, count);
    const char **names = POOL_ARRAY(pool, const char *, count);
    struct map uses = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = without_dot_slash(pool, differ ? parts[i] : program_of(parts[i]));
        names[i] = map_unique_name(pool, &uses, name, " #");
    }
    return names;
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
    const char **names = run_names_of_commands(pool, &distinct);
    for (size_t i = 0; i < count; i++)
        VEC_EACH (parameter, lists[i])
            if (!strcmp(parameter->name, COMMAND_PARAMETER))
                parameter->value = names[map_get(&indices, key_string(parameter->value))];
}

/*
 * Returns `start`, the name so far or NULL, with a parameter's value appended. A word such as "gcc"
 * stands alone, but a number or an empty value needs the parameter's name: "threads=4".
 */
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
        const char *name = parameter->name;
        bool varies = false;
        for (size_t i = 1; i < count; i++)
            varies |= text_order(parameters_get(&lists[i], name), parameter->value) != 0;
        for (size_t i = 0; varies && i < count; i++)
            names[i] = add_value(pool, names[i], name, parameters_get(&lists[i], name));
    }
    struct map uses = {0};
    for (size_t i = 0; i < count; i++) {
        if (!names[i] && lists[i].count)
            names[i] = add_value(pool, NULL, lists[i].at[0].name, lists[i].at[0].value);
        names[i] = map_unique_name(pool, &uses, names[i] ? names[i] : "run", " #");
    }
    return names;
}

static void name_by_labels(struct pool *pool, run_list *runs)
{
    string_list labels = {0};
    VEC_EACH (run, *runs)
        VEC_PUSH(pool, labels, run->label);
    const struct span *tails = shortest_tails(pool, &labels);
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = &runs->at[i];
        run->name =
            secrets_mask(pool, run->naming == NAMED_BY_PATH ? tails[i] : span_of(run->label));
    }
}

void run_names_within_input(struct pool *pool, run_list *runs)
{
    name_by_labels(pool, runs);
    VEC(parameter_list) lists = {0};
    VEC_EACH (run, *runs)
        if (run->naming == NAMED_BY_PARAMETERS)
            VEC_PUSH(pool, lists, run->parameters);
    const char **names = lists.count ? run_names_of_parameters(pool, lists.at, lists.count) : NULL;
    struct map uses = {0};
    VEC_EACH (run, *runs) {
        if (names && run->naming == NAMED_BY_PARAMETERS)
            run->name = *names++;
        run->name = map_unique_name(pool, &uses, run->name, " #");
    }
}

void run_names_across_inputs(struct pool *pool, run_list *runs)
{
    static const char qaas_reference[] = "orig_default";
    name_by_labels(pool, runs);
    string_list origins = {0};
    struct map paths_by_name = {0}, uses = {0};
    VEC_EACH (run, *runs) {
        if (run->naming == NAMED_BY_PARAMETERS)
            run->name = run->build;
        VEC_PUSH(pool, origins, run->origin);
        index_name(pool, &paths_by_name, span_of(run->name), &origins, origins.count - 1);
    }
    const struct span *files = shortest_tails(pool, &origins);
    for (size_t i = 0; i < runs->count; i++) {
        struct run *run = &runs->at[i];
        bool is_shared = map_get(&paths_by_name, key_string(run->name)) == NO_INDEX;
        if (is_shared && run->naming != NAMED_BY_USER && strcmp(run->label, run->origin) != 0) {
            struct span file = first_component(files[i]);
            run->name = pool_printf(pool, "%.*s/%s", SPAN_ARGS(file), run->name);
        }
        run->name = map_unique_name(pool, &uses, run->name, " #");
        if (!run->baseline_claim && !strcmp(run->name, qaas_reference))
            run->baseline_claim = CLAIM_BY_NAME;
        else if (!run->baseline_claim && span_is(tail(run->label, 1), qaas_reference))
            run->baseline_claim = CLAIM_BY_PATH;
    }
}
