#include "report/fit/abridge.h"

#include "base/map.h"
#include "base/text.h"

#define ELLIPSIS "..."

enum {
    ELLIPSIS_WIDTH = sizeof ELLIPSIS - 1,
    MOST_BYTES_PER_COLUMN = 8,
    SHORT_AFFIX = 12 /* a shared start or end up to this long stays if it fits */
};

/* A word with the punctuation after it, as in "Kokkos::" or "gcc_". It is kept or dropped whole. */
struct piece {
    struct span text;
    size_t width;
    bool is_outside_brackets, is_kept;
    bool is_shared; /* the nearest name has it too */
};

typedef VEC(struct piece) piece_list;

struct draft {
    struct span indent; /* it shows that the row is nested, so it always stays */
    piece_list pieces;
    size_t width, room; /* the width counts an ellipsis for each run of dropped pieces */
};

static size_t name_width(struct ruler *ruler, struct span name)
{
    size_t width = ruler_width(ruler, name), least = name.length / MOST_BYTES_PER_COLUMN;
    return width > least ? width : least;
}

bool name_fits(struct ruler *ruler, struct span name, size_t width)
{
    return name.length / MOST_BYTES_PER_COLUMN <= width && ruler_width(ruler, name) <= width;
}

static bool is_in_word(char c)
{
    return (is_word(c) && c != '_') || (c & 0x80);
}

static bool opens_bracket(char c)
{
    return c == '<' || c == '(' || c == '[' || c == '{';
}

static bool closes_bracket(char c)
{
    return c == '>' || c == ')' || c == ']' || c == '}';
}

/* Underscores that lead a word belong to it, and "13.2" is one word. */
static bool starts_word(const char *start, const char *at)
{
    if (at[0] == '_')
        return !is_in_word(at[-1]) && at[-1] != '_';
    if (is_digit(at[0]) && at[-1] == '.' && at - start > 1 && is_digit(at[-2]))
        return false;
    return is_in_word(at[0]) && !is_in_word(at[-1]);
}

/* A piece ends before the next word, before a closing bracket, or at about `longest` bytes. */
static struct span take_piece(struct span *rest, size_t longest)
{
    size_t length = 1;
    for (bool has_begun = false; length < rest->length; length++) {
        const char *at = rest->at + length;
        has_begun |= at[-1] != ' ' && at[-1] != '_';
        bool is_full = length >= longest + (is_in_word(*at) ? 0 : 3) && (*at & 0xc0) != 0x80;
        if ((has_begun && starts_word(rest->at, at)) || closes_bracket(*at) || is_full)
            break;
    }
    struct span piece = span_head(*rest, length);
    *rest = span_from(*rest, length);
    return piece;
}

/* Without a ruler, the widths are not measured. */
static piece_list split(struct pool *pool, struct ruler *ruler, const char *name, size_t room)
{
    piece_list pieces = {0};
    size_t depth = 0;
    for (struct span rest = span_of(name); rest.length;) {
        struct span text = take_piece(&rest, room / 2);
        size_t width = ruler ? name_width(ruler, text) : 0;
        depth -= depth && closes_bracket(text.at[0]);
        VEC_PUSH(pool, pieces, (struct piece){text, width ? width : 1, !depth, false, false});
        for (size_t i = 0; i < text.length; i++)
            depth += opens_bracket(text.at[i]);
    }
    return pieces;
}

/* An index before the first piece has wrapped round, and is past the last. */
static bool is_dropped(const struct draft *draft, size_t index)
{
    return index < draft->pieces.count && !draft->pieces.at[index].is_kept;
}

static bool is_kept(const struct draft *draft, size_t index)
{
    return index < draft->pieces.count && draft->pieces.at[index].is_kept;
}

/* Keeps the piece if there is room. Returns whether it is kept. */
static bool keep(struct draft *draft, size_t index)
{
    if (!is_dropped(draft, index))
        return true;
    size_t gaps = (size_t)is_dropped(draft, index - 1) + is_dropped(draft, index + 1);
    size_t width =
        draft->width - ELLIPSIS_WIDTH + draft->pieces.at[index].width + gaps * ELLIPSIS_WIDTH;
    if (width > draft->room)
        return false;
    draft->width = width;
    return draft->pieces.at[index].is_kept = true;
}

static bool keep_forks(struct draft *draft, const id_list *forks)
{
    const char *name = draft->indent.at;
    size_t index = draft->pieces.count - 1;
    bool kept_all = true;
    VEC_EACH (fork, *forks) {
        while (index && draft->pieces.at[index].text.at > name + *fork)
            index--;
        /* Parting at the first letter from a name of another kind is no news. */
        if (*fork > draft->indent.length)
            kept_all &= keep(draft, index);
    }
    return kept_all;
}

/* In C++, the function's own name follows the last "::" outside brackets. */
static void keep_own_name(struct draft *draft)
{
    size_t start = draft->pieces.count;
    while (start && !(draft->pieces.at[start - 1].is_outside_brackets &&
                      span_ends(draft->pieces.at[start - 1].text, "::")))
        start--;
    for (size_t i = start; start && i < draft->pieces.count; i++)
        if (!draft->pieces.at[i].is_outside_brackets || !keep(draft, i))
            break;
}

static void mark_shared(struct pool *pool, struct draft *draft, const piece_list *nearest)
{
    struct map shared = {0};
    VEC_EACH (piece, *nearest)
        map_add(pool, &shared, key_text(piece->text));
    VEC_EACH (piece, draft->pieces)
        piece->is_shared = map_get(&shared, key_text(piece->text)) != NO_INDEX;
}

/* Keeps the pieces that the nearest name lacks, unless they are too many to say anything. */
static void keep_differences(struct draft *draft)
{
    size_t width = 0;
    VEC_EACH (piece, draft->pieces)
        width += piece->is_shared ? 0 : piece->width;
    for (size_t i = 0; i < draft->pieces.count && width < draft->room; i++)
        if (!draft->pieces.at[i].is_shared)
            keep(draft, i);
}

/* Widens each run of kept pieces by one piece a side, again and again, until the room is used. */
static void grow(struct draft *draft, bool takes_shared)
{
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = 0; i < draft->pieces.count; i++) {
            bool follows = is_kept(draft, i - 1);
            if (is_dropped(draft, i) && (follows || is_kept(draft, i + 1)) &&
                (takes_shared || !draft->pieces.at[i].is_shared) && keep(draft, i)) {
                grew = true;
                i += follows;
            }
        }
    }
}

/* Puts back the narrowest run of dropped pieces, if all of it fits. */
static bool close_a_gap(struct draft *draft, size_t widest_at_an_end)
{
    size_t narrowest = SIZE_MAX, start = 0;
    for (size_t i = 0; i < draft->pieces.count; i++) {
        size_t first = i, width = 0;
        for (; is_dropped(draft, i); i++)
            width += draft->pieces.at[i].width;
        bool is_at_an_end = !first || i == draft->pieces.count;
        if (width && width < narrowest && (!is_at_an_end || width <= widest_at_an_end)) {
            narrowest = width;
            start = first;
        }
    }
    if (narrowest > draft->room - draft->width + ELLIPSIS_WIDTH)
        return false;
    draft->width += narrowest - ELLIPSIS_WIDTH;
    while (is_dropped(draft, start))
        draft->pieces.at[start++].is_kept = true;
    return true;
}

static void use_the_rest_of_the_room(struct draft *draft)
{
    bool has_brackets = false;
    VEC_EACH (piece, draft->pieces)
        has_brackets |= !piece->is_outside_brackets;
    /* Scraps of what a family of plain names shares would only hide what differs. */
    bool is_in_family = !has_brackets && draft->width > ELLIPSIS_WIDTH &&
                        draft->pieces.at[0].is_shared && VEC_LAST(draft->pieces).is_shared;
    /* What is outside a name's brackets says what it is. A plain name is known by its ends. */
    for (size_t i = draft->pieces.count; i-- && !is_in_family;) {
        const struct piece *piece = &draft->pieces.at[i];
        if (has_brackets ? piece->is_outside_brackets && is_word(piece->text.at[0])
                         : !i || piece == &VEC_LAST(draft->pieces))
            keep(draft, i);
    }
    if (draft->width == ELLIPSIS_WIDTH)
        keep(draft, 0);
    grow(draft, !is_in_family);
    while (close_a_gap(draft, is_in_family ? SHORT_AFFIX : SIZE_MAX))
        continue;
}

static const char *join(struct pool *pool, struct pool *scratch, const struct draft *draft)
{
    struct text text = {.pool = scratch};
    text_append(&text, draft->indent);
    for (size_t i = 0; i < draft->pieces.count; i++) {
        if (is_kept(draft, i))
            text_append(&text, draft->pieces.at[i].text);
        else if (!is_dropped(draft, i - 1))
            text_append(&text, span_of(ELLIPSIS));
    }
    return pool_copy(pool, text.bytes.at, text.bytes.count);
}

struct abridged abridge(struct pool *pool, struct ruler *ruler, const char *name,
                        const struct likeness *likeness, size_t width)
{
    struct pool *scratch = pool_child(pool);
    struct span indent = {name, span_starts(span_of(name), "  ") && width > 8 ? 2 : 0};
    struct draft draft = {indent, split(scratch, ruler, name + indent.length, width),
                          ELLIPSIS_WIDTH, width - indent.length};
    piece_list nearest =
        split(scratch, NULL, likeness->nearest + strspn(likeness->nearest, " "), width);
    struct abridged result = {name, true};
    if (draft.pieces.count) {
        result.keeps_forks = keep_forks(&draft, &likeness->forks);
        keep_own_name(&draft);
        mark_shared(scratch, &draft, &nearest);
        keep_differences(&draft);
        use_the_rest_of_the_room(&draft);
        result.text = join(pool, scratch, &draft);
    }
    pool_free(scratch);
    return result;
}
