/*
 * GCC gives no mangled name to an inlined function that is local to its file. Its plain name lacks
 * parameters, and spells types as the source does: "sum<long int>". Such a function takes the
 * spelling of the one symbol that has its line and its name.
 */
#include "base/text.h"
#include "match/functions/matcher.h"

/* Only one of the two spellings has the default arguments of templates, or words for a lambda. */
static const char optional_words[] =
    "std __cxx11 allocator char_traits less equal_to hash pair default_delete const lambda "
    "unnamed type";

static bool is_opening(char c)
{
    return c == '(' || c == '[';
}

/* Skips a text in parentheses or square brackets, the number of a lambda, or else one character. */
static void skip_mark(struct span *rest)
{
    size_t depth = 0;
    if (span_strip_prefix(rest, "$_") || span_strip_prefix(rest, "#")) {
        span_strip_leading(rest, is_digit);
        return;
    }
    do {
        depth += is_opening(span_first(*rest));
        depth -= depth && (span_first(*rest) == ')' || span_first(*rest) == ']');
        *rest = span_from(*rest, 1);
    } while (depth && rest->length);
}

/* Returns the same word for "unsigned long" as for "long unsigned int", and for "4" as for "4ul".
 */
static struct span take_word(struct pool *pool, struct span *rest)
{
    struct span ahead = *rest, word = {rest->at, 0};
    word.length = is_digit(span_first(*rest)) ? span_strip_leading(&ahead, is_digit)
                                              : span_strip_leading(&ahead, is_word);
    unsigned longs = 0, shorts = 0, unsigneds = 0;
    do {
        struct span part = {rest->at, span_strip_leading(rest, is_word)};
        longs += span_is(part, "long");
        shorts += span_is(part, "short");
        unsigneds += span_is(part, "unsigned");
        word = span_in(part, "char double __int128") ? part : word;
    } while (longs + shorts + unsigneds && span_strip_prefix(rest, " "));
    if (!(longs + shorts + unsigneds))
        return word;
    word = span_in(word, "long short unsigned") ? NO_SPAN : word;
    return span_of(pool_printf(pool, "%u-%u-%u%.*s", longs, shorts, unsigneds, SPAN_ARGS(word)));
}

/* Lists the words of a name that both spellings have, each once. */
static struct span essential_words(struct pool *pool, struct span name)
{
    struct text words = {.pool = pool};
    struct map seen = {0};
    while (name.length) {
        struct span word = span_head(name, strchr("*&", name.at[0]) != NULL);
        if (is_word(name.at[0]))
            word = take_word(pool, &name);
        else
            skip_mark(&name);
        if (word.length && !span_in(word, optional_words) && map_add(pool, &seen, key_text(word))) {
            text_append(&words, word);
            text_append(&words, span_of(" "));
        }
    }
    return text_span(&words);
}

static struct key definition_key(const struct matcher *matcher, uint32_t symbol)
{
    return key_texts(span_of(source_spelling(matcher->symbols[symbol].source)),
                     unqualified_name(matcher->members[symbol].spelling.stem));
}

/* The instances of a template share a line and a name, so their arguments count too. */
static struct key instance_key(struct pool *pool, const struct matcher *matcher, uint32_t symbol)
{
    struct span words = essential_words(pool, matcher->members[symbol].spelling.stem);
    return (struct key){span_of(source_spelling(matcher->symbols[symbol].source)), words, 1};
}

static void claim(struct matcher *matcher, struct map *owners, struct key key, uint32_t symbol)
{
    uint32_t *owner = map_insert(matcher->scratch, owners, key, symbol);
    if (*owner != NO_INDEX &&
        !spelling_is_same(&matcher->members[*owner].spelling, &matcher->members[symbol].spelling))
        *owner = NO_INDEX;
}

/* Maps the keys of the wanted definitions to their symbol, or to NO_INDEX if they have several. */
static struct map find_owners(struct matcher *matcher, const struct map *wanted)
{
    struct map owners = {0};
    VEC_EACH (symbol, matcher->whole) {
        if (!matcher->members[*symbol].spelling.parameters.length ||
            map_get(wanted, definition_key(matcher, *symbol)) == NO_INDEX)
            continue;
        struct pool *pool = pool_child(matcher->scratch);
        claim(matcher, &owners, definition_key(matcher, *symbol), *symbol);
        claim(matcher, &owners, instance_key(pool, matcher, *symbol), *symbol);
        pool_free(pool);
    }
    return owners;
}

void complete_inlined_names(struct matcher *matcher)
{
    id_list callees = {0};
    struct map wanted = {0};
    VEC_EACH (symbol, matcher->whole) {
        if (matcher->mentions[*symbol] == MENTION_INLINED && matcher->symbols[*symbol].source &&
            !matcher->members[*symbol].spelling.parameters.length) {
            VEC_PUSH(matcher->scratch, callees, *symbol);
            map_add(matcher->scratch, &wanted, definition_key(matcher, *symbol));
        }
    }
    struct map owners = callees.count ? find_owners(matcher, &wanted) : wanted;
    VEC_EACH (callee, callees) {
        struct spelling *spelling = &matcher->members[*callee].spelling;
        struct pool *pool = pool_child(matcher->scratch);
        uint32_t owner = map_get(&owners, span_find_char(spelling->stem, '<')
                                              ? instance_key(pool, matcher, *callee)
                                              : definition_key(matcher, *callee));
        pool_free(pool);
        if (owner != NO_INDEX) {
            spelling->stem = matcher->members[owner].spelling.stem;
            spelling->parameters = matcher->members[owner].spelling.parameters;
        }
    }
}
