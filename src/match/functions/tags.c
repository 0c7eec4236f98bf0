#include "match/functions/tags.h"

/* Past this many symbols of one name, their pairs are not searched. */
enum {
    MOST_SYMBOLS_SEARCHED = 256
};

typedef bool pair_test(const struct matcher *matcher, uint32_t a, uint32_t b);

static bool some_run_has_pair(struct matcher *matcher, uint32_t first, pair_test *test)
{
    const struct member *members = matcher->members;
    for (uint32_t a = first; a != NO_INDEX; a = members[a].next)
        for (uint32_t b = members[a].next; b != NO_INDEX; b = members[b].next)
            if (test(matcher, a, b) &&
                share_a_run(matcher->presence, &(id_list){&a, 1, 1}, &(id_list){&b, 1, 1}))
                return true;
    return false;
}

static struct span file_of(const struct symbol *symbol)
{
    struct span source = span_of(source_spelling(symbol->source));
    return span_base_name(span_take(&source, ':'));
}

static bool are_in_two_files(const struct matcher *matcher, uint32_t a, uint32_t b)
{
    const struct symbol *symbols = matcher->symbols;
    return symbols[a].module == symbols[b].module && !strcmp(symbols[a].name, symbols[b].name) &&
           !span_equal(file_of(&symbols[a]), file_of(&symbols[b]));
}

/* One name in two files of one run is two static functions, told apart by file in every run. */
static void tag_statics(struct matcher *matcher, uint32_t first)
{
    struct member *members = matcher->members;
    for (uint32_t at = first; at != NO_INDEX; at = members[at].next)
        if (!matcher->symbols[at].source)
            return;
    if (!some_run_has_pair(matcher, first, are_in_two_files))
        return;
    for (uint32_t at = first; at != NO_INDEX; at = members[at].next) {
        members[at].spelling.tag = file_of(&matcher->symbols[at]);
        members[at].spelling.tag_kind = TAG_FILE;
    }
}

static bool is_position_character(char c)
{
    return is_digit(c) || c == ':';
}

static struct span without_position(struct span tag)
{
    span_strip_trailing(&tag, is_position_character);
    return tag;
}

static bool differ_in_position(const struct matcher *matcher, uint32_t a, uint32_t b)
{
    const struct spelling *first = &matcher->members[a].spelling;
    const struct spelling *second = &matcher->members[b].spelling;
    return first->tag_kind == TAG_POSITION && second->tag_kind == TAG_POSITION &&
           !span_equal(first->tag, second->tag) &&
           span_equal(without_position(first->tag), without_position(second->tag));
}

/* Two positions are one that moved, unless a run has both or the function has no name. */
static void drop_positions(struct matcher *matcher, uint32_t first)
{
    struct member *members = matcher->members;
    if (span_is(members[first].spelling.stem, ANONYMOUS_NAME) ||
        some_run_has_pair(matcher, first, differ_in_position))
        return;
    for (uint32_t at = first; at != NO_INDEX; at = members[at].next)
        if (members[at].spelling.tag_kind == TAG_POSITION)
            members[at].spelling.tag = without_position(members[at].spelling.tag);
}

void settle_tags(struct matcher *matcher, uint32_t first)
{
    size_t count = 0;
    bool has_positions = false;
    for (uint32_t at = first; at != NO_INDEX; at = matcher->members[at].next) {
        count++;
        has_positions |= matcher->members[at].spelling.tag_kind == TAG_POSITION;
    }
    if (count < 2 || count > MOST_SYMBOLS_SEARCHED)
        return;
    if (has_positions)
        drop_positions(matcher, first);
    else
        tag_statics(matcher, first);
}
