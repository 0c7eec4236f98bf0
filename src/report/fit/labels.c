#include "report/fit/labels.h"

#include "base/text.h"
#include "report/fit/ruler.h"

#define ELLIPSIS "..."

enum {
    ELLIPSIS_WIDTH = sizeof ELLIPSIS - 1,
    LONGEST_WITH_ARGUMENTS = 40, /* A longer name loses its arguments even where they would fit. */
    MOST_ARGUMENTS_KEPT = 3,
    SHORT_GAP = 8, /* Dropping less than this saves too little to be worth an ellipsis. */
    MOST_BYTES_PER_COLUMN = 8,
    LONGEST_IN_A_SENTENCE = 72,
    ROWS_IN_SENTENCES = 200,
    LONGEST_WHOLE_TITLE = 12
};

/* A word with the punctuation after it, as in "Kokkos::" or "gcc_". It is kept or dropped whole. */
struct word {
    struct span text;
    size_t width;
    uint32_t sharers; /* This many names of the family have the word. */
    bool is_argument, is_kept;
};

/* Names are of one family if they differ only in their arguments, or are plain and start alike. */
struct name {
    const char *text, *label;
    struct span indent; /* It shows that the row is nested, so it always stays. */
    VEC(struct word) words;
    bool is_plain; /* It has no arguments and no namespace. */
    uint32_t family;
    size_t width, room; /* The width counts an ellipsis for each gap. */
};

struct labeller {
    struct pool *pool, *scratch;
    struct ruler *ruler;
    size_t width;
    VEC(struct name) names; /* Each name is listed once. */
    id_list family_sizes;
    struct map uses; /* This counts the uses of each label so far. */
    bool is_clear;
};

/* Characters of no width count for a little, so that a label's size in bytes has a bound too. */
static size_t width_of(struct ruler *ruler, struct span text)
{
    return at_least(ruler_width(ruler, text), text.length / MOST_BYTES_PER_COLUMN);
}

static bool is_letter_or_digit(char c)
{
    return (is_word(c) && c != '_') || (c & 0x80);
}

/* A C++ identifier is one word. In a plain name, "13.2" is one, and so is "__kmp". */
static bool starts_word(const struct name *name, const char *start, const char *at)
{
    if (!name->is_plain && is_word(at[-1]))
        return false;
    if (at[0] == '_')
        return !is_letter_or_digit(at[-1]) && at[-1] != '_';
    if (is_digit(at[0]) && at[-1] == '.' && at - start > 1 && is_digit(at[-2]))
        return false;
    return is_letter_or_digit(at[0]) && !is_letter_or_digit(at[-1]);
}

/* The brackets of "f (libm.so)", "(anonymous namespace)" and "operator<<" hold no arguments. */
static bool opens_arguments(struct span before, char c)
{
    if (c == '(')
        return before.length && !strchr(" :", span_last(before));
    return c == '<' && before.length &&
           !(span_ends(before, "operator") || span_ends(before, "operator<"));
}

static void split_into_words(struct labeller *labeller, struct name *name)
{
    const char *first = name->text + name->indent.length, *start = first;
    size_t depth = 0;
    bool is_argument = false, has_begun = false;
    for (const char *at = first; *at; at++) {
        size_t depth_before = depth;
        if (depth ? *at == '<' || *at == '(' : opens_arguments(span_between(first, at), *at))
            depth++;
        has_begun |= *at != ' ' && *at != '_';
        bool closes = depth && (at[1] == ')' || (at[1] == '>' && *at != '-'));
        bool is_full = (size_t)(at + 1 - start) >= labeller->width / 2 + (is_word(at[1]) ? 0 : 3) &&
                       !utf8_is_continuation(at[1]);
        /* An argument is kept without the bracket after it, which would never be closed. */
        bool ends_argument = is_argument && is_word(*at) && !is_word(at[1]) && !(at[1] & 0x80);
        if (at[1] && !closes && !ends_argument && !is_full && depth == depth_before &&
            !(has_begun && starts_word(name, start, at + 1)))
            continue;
        struct span text = span_between(start, at + 1);
        VEC_PUSH(labeller->scratch, name->words,
                 (struct word){.text = text,
                               .width = at_least(width_of(labeller->ruler, text), 1),
                               .is_argument = is_argument});
        depth -= closes;
        is_argument = depth > 0;
        has_begun = false;
        start = at + 1;
    }
}

static void join_family(struct labeller *labeller, struct map *families, struct name *name)
{
    struct text outline = {.pool = labeller->scratch};
    VEC_EACH (word, name->words)
        if (!word->is_argument && (!name->is_plain || word == name->words.at))
            text_append(&outline, word->text);
    name->family =
        *map_insert(labeller->scratch, families, key_text(text_span(&outline)), families->count);
    VEC_EXTEND(labeller->scratch, labeller->family_sizes, families->count);
    labeller->family_sizes.at[name->family]++;
}

static bool is_punctuation(char c)
{
    return !is_letter_or_digit(c);
}

static struct key word_key(const struct word *word, uint32_t number)
{
    struct span text = word->text;
    span_strip_trailing(&text, is_punctuation);
    return key_numbered(text, number);
}

/* A word that a name has several times counts once, and its first use speaks for it. */
static void count_sharers(struct labeller *labeller)
{
    struct map seen = {0}, sharers = {0};
    VEC_EACH (name, labeller->names) {
        VEC_EACH (word, name->words) {
            uint32_t index = (uint32_t)(name - labeller->names.at);
            word->sharers = map_add(labeller->scratch, &seen, word_key(word, index));
            *map_insert(labeller->scratch, &sharers, word_key(word, name->family), 0) +=
                word->sharers;
        }
    }
    VEC_EACH (name, labeller->names)
        VEC_EACH (word, name->words)
            word->sharers = word->sharers && word_key(word, 0).text.length
                                ? map_get(&sharers, word_key(word, name->family))
                                : UINT32_MAX;
}

/* An index before the first word has wrapped round, and is past the last. */
static bool is_dropped(const struct name *name, size_t index)
{
    return index < name->words.count && !name->words.at[index].is_kept;
}

/* Keeps the dropped words from `first` up to `end` if there is room, and tells whether there is. */
static bool keep(struct name *name, size_t first, size_t end)
{
    if (!is_dropped(name, first))
        return true;
    size_t gaps = (size_t)is_dropped(name, first - 1) + is_dropped(name, end);
    size_t width = name->width - ELLIPSIS_WIDTH + gaps * ELLIPSIS_WIDTH;
    for (size_t i = first; i < end; i++)
        width += name->words.at[i].width;
    if (width > name->room)
        return false;
    name->width = width;
    for (size_t i = first; i < end; i++)
        name->words.at[i].is_kept = true;
    return true;
}

static int rarest_first(const void *first, const void *second, void *words)
{
    uint32_t i = *(const uint32_t *)first, j = *(const uint32_t *)second;
    int order = ORDER(((struct word *)words)[i].sharers, ((struct word *)words)[j].sharers);
    return order ? order : ORDER(i, j);
}

/* Keeps the words that some others of the family lack. */
static void keep_telling_words(struct labeller *labeller, struct name *name)
{
    id_list telling = {0};
    for (uint32_t i = 0; i < name->words.count; i++)
        if (name->words.at[i].sharers < labeller->family_sizes.at[name->family])
            VEC_PUSH(labeller->scratch, telling, i);
    if (telling.count > 1)
        qsort_r(telling.at, telling.count, sizeof *telling.at, rarest_first, name->words.at);
    if (!name->is_plain)
        telling.count = at_most(telling.count, MOST_ARGUMENTS_KEPT);
    VEC_EACH (index, telling)
        labeller->is_clear &= keep(name, *index, *index + 1);
}

/* Keeps the words outside brackets, from the last one back, until the room is used. */
static void keep_last_words(struct name *name, size_t most)
{
    for (size_t i = name->words.count; i-- && most;) {
        if (name->words.at[i].is_argument)
            continue;
        if (!keep(name, i, i + 1))
            return;
        most -= is_word(name->words.at[i].text.at[0]);
    }
}

static void close_short_gaps(struct name *name)
{
    for (size_t i = 0; i < name->words.count; i++) {
        size_t first = i, width = 0;
        for (; is_dropped(name, i); i++)
            width += name->words.at[i].width;
        if (width && width < SHORT_GAP)
            keep(name, first, i);
    }
}

static const char *shorten(struct labeller *labeller, struct name *name, size_t width)
{
    name->room = width - name->indent.length;
    name->width = ELLIPSIS_WIDTH;
    VEC_EACH (word, name->words)
        word->is_kept = false;
    /* A C++ function's own name comes last. A plain name is known by both of its ends. */
    if (!name->is_plain)
        keep_last_words(name, 1);
    keep_telling_words(labeller, name);
    if (name->is_plain)
        keep(name, 0, 1);
    keep_last_words(name, SIZE_MAX);
    close_short_gaps(name);
    struct text text = {.pool = labeller->pool};
    text_append(&text, name->indent);
    for (size_t i = 0; i < name->words.count; i++) {
        if (!is_dropped(name, i))
            text_append(&text, name->words.at[i].text);
        else if (!is_dropped(name, i - 1))
            text_append(&text, span_of(ELLIPSIS));
    }
    return text_string(&text);
}

static const char *unique_label(struct labeller *labeller, struct name *name)
{
    const char *wanted = shorten(labeller, name, labeller->width), *label = wanted;
    while (map_get(&labeller->uses, key_string(label)) != NO_INDEX) {
        uint32_t *uses = map_insert(labeller->scratch, &labeller->uses, key_string(wanted), 1);
        const char *number = pool_printf(labeller->scratch, " #%u", ++*uses);
        size_t width =
            at_least(labeller->width - strlen(number), name->indent.length + ELLIPSIS_WIDTH);
        label = pool_printf(labeller->pool, "%s%s", shorten(labeller, name, width), number);
        labeller->is_clear = false;
    }
    map_insert(labeller->scratch, &labeller->uses, key_string(label), 1);
    return label;
}

static bool stays_whole(const struct labeller *labeller, const char *text)
{
    if (labeller->width == SIZE_MAX)
        return true;
    size_t room = strpbrk(text, "<(") ? LONGEST_WITH_ARGUMENTS : SIZE_MAX;
    return width_of(labeller->ruler, span_of(text)) <= at_most(room, labeller->width);
}

/* Replaces each text with its label. */
static void label_all(struct labeller *labeller, const char **texts, size_t count)
{
    struct map indices = {0}, families = {0};
    for (size_t i = 0; i < count; i++) {
        if (*map_insert(labeller->scratch, &indices, key_string(texts[i]), indices.count) <
            labeller->names.count)
            continue;
        struct name name = {.text = texts[i],
                            .indent = {texts[i], span_starts(span_of(texts[i]), "  ") ? 2 : 0}};
        name.is_plain = !strstr(name.text, "::") && !strchr(name.text, '<') &&
                        !span_ends(span_of(name.text), ")");
        split_into_words(labeller, &name);
        join_family(labeller, &families, &name);
        if (stays_whole(labeller, name.text))
            map_insert(labeller->scratch, &labeller->uses, key_string(name.label = name.text), 1);
        VEC_PUSH(labeller->scratch, labeller->names, name);
    }
    count_sharers(labeller);
    VEC_EACH (name, labeller->names)
        if (!name->label)
            name->label = unique_label(labeller, name);
    for (size_t i = 0; i < count && labeller->names.at; i++)
        texts[i] = labeller->names.at[map_get(&indices, key_string(texts[i]))].label;
}

struct labels labels_fit(struct pool *pool, const string_list *names, size_t width)
{
    struct pool *scratch = pool_child(pool);
    struct labeller labeller = {.pool = pool,
                                .scratch = scratch,
                                .ruler = ruler_new(scratch),
                                .width = at_least(width, NARROWEST_LABEL),
                                .is_clear = true};
    const char **labels = POOL_ARRAY(pool, const char *, names->count);
    bool are_whole = true;
    for (size_t i = 0; i < names->count; i++) {
        labels[i] = text_printable(pool, names->at[i]);
        are_whole &= stays_whole(&labeller, labels[i]);
    }
    if (!are_whole)
        label_all(&labeller, labels, names->count);
    pool_free(scratch);
    return (struct labels){labels, labeller.is_clear};
}

const char **grid_labels(struct pool *pool, const struct grid *grid, size_t column, size_t width)
{
    string_list names = {0};
    for (size_t row = 0; row < grid_rows(grid); row++)
        VEC_PUSH(pool, names, row ? grid_at(grid, row, column)->text : "");
    return labels_fit(pool, &names, width).at;
}

const char *brief_label(struct pool *pool, const struct table *table, const char *name)
{
    if (strlen(name) <= LONGEST_WITH_ARGUMENTS)
        return name;
    string_list names = {0};
    VEC_PUSH(pool, names, name);
    for (size_t i = 0; table && i < at_most(table->rows.count, ROWS_IN_SENTENCES); i++)
        if (table->rows.at[i]->share >= WORTH_SHOWING_PCT)
            VEC_PUSH(pool, names, table->rows.at[i]->label);
    return labels_fit(pool, &names, LONGEST_IN_A_SENTENCE).at[0];
}

const char *brief_name(struct pool *pool, const char *name)
{
    return brief_label(pool, NULL, name);
}

static bool is_separator(char c)
{
    return c && strchr("/_- ,", c);
}

/* Takes a word and its separator off one end of every name, if all have it and keep a letter. */
static bool strip_shared_word(struct span *names, size_t count, bool at_end)
{
    struct span first = names[0];
    size_t length = 1;
    while (length < first.length &&
           !is_separator(first.at[at_end ? first.length - length : length - 1]))
        length++;
    struct span word = at_end ? span_from(first, first.length - length) : span_head(first, length);
    for (size_t i = 0; i < count; i++) {
        if (names[i].length <= length)
            return false;
        size_t kept = names[i].length - length;
        struct span own = at_end ? span_from(names[i], kept) : span_head(names[i], length);
        struct span rest = at_end ? span_head(names[i], kept) : span_from(names[i], length);
        if (!span_equal(own, word) || span_all(rest, is_digit))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        names[i] = (struct span){names[i].at + (at_end ? 0 : length), names[i].length - length};
    return true;
}

const char **run_titles(struct pool *pool, const struct evidence *e, const id_list *runs)
{
    struct span *names = POOL_ARRAY(pool, struct span, runs->count);
    bool are_long = false;
    for (size_t i = 0; i < runs->count; i++) {
        names[i] = span_of(e->plan.runs[runs->at[i]].name);
        are_long |= names[i].length > LONGEST_WHOLE_TITLE || span_find_char(names[i], '/');
    }
    while (are_long && runs->count > 1 &&
           (strip_shared_word(names, runs->count, true) ||
            strip_shared_word(names, runs->count, false)))
        continue;
    const char **titles = POOL_ARRAY(pool, const char *, runs->count);
    for (size_t i = 0; i < runs->count; i++)
        titles[i] = pool_copy(pool, names[i].at, names[i].length);
    return titles;
}
