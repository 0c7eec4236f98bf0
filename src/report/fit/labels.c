#include "report/fit/labels.h"

#include "report/fit/ruler.h"

#define ELLIPSIS "..."

enum {
    ELLIPSIS_WIDTH = sizeof ELLIPSIS - 1,
    /*
     * A C++ name that is wider than this many columns is shortened even if there is room for it.
     * Its <...> and (...) then keep little but the words that tell it from similar names.
     */
    LONGEST_WITH_ARGUMENTS = 40,
    MOST_ARGUMENTS_KEPT = 3,
    /*
     * Dropped words are put back, if they fit, where an ellipsis would stand for fewer columns than
     * this.
     */
    SHORT_GAP = 8,
    MOST_BYTES_PER_COLUMN = 8,
    LONGEST_IN_A_SENTENCE = 72,
    ROWS_IN_SENTENCES = 200,
    LONGEST_WHOLE_TITLE = 12
};

/* A word is kept or dropped whole, with the punctuation after it, as in "Kokkos::" or "gcc_". */
struct word {
    struct span text;
    size_t width;
    /*
     * The frequency is how many of a family of similar names (see struct name) have the word. It is
     * 0 for mere punctuation, and for a word that came earlier in the same name.
     */
    uint32_t frequency;
    bool is_argument, is_kept; /* An argument is a word inside <> or (). */
};

/*
 * Names that could be mistaken for each other form a family: C++ names that differ only in their
 * arguments, or plain names with the same first word, such as gcc_O2 and gcc_O3.
 */
struct name {
    const char *text, *label;
    struct span indent; /* An indent shows that a row is nested, so it is always kept. */
    VEC(struct word) words;
    bool is_plain; /* A plain name, such as gcc_O2, has no "::" or "<" and does not end in ")". */
    uint32_t family;
    size_t width, room; /* The width is that of the kept words, with an ellipsis for each gap. */
};

struct labeller {
    struct pool *pool; /* The pool is freed once the labels have been copied out of it. */
    struct ruler *ruler;
    size_t width;
    struct map families, word_frequencies, label_uses;
    id_list family_sizes;
    bool are_distinct;
};

/*
 * Returns a text's width. A text of many zero-width characters is measured by its bytes instead, so
 * that a narrow label cannot be huge.
 */
static size_t width_of(struct ruler *ruler, struct span text)
{
    return at_least(ruler_width(ruler, text), text.length / MOST_BYTES_PER_COLUMN);
}

static bool is_letter_or_digit(char c)
{
    return (is_word(c) && c != '_') || (c & 0x80);
}

/* A C++ identifier is one word. A plain name also splits at "_", but not in "13.2" or "__kmp". */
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
        /* A word that would fill half of the label is split, so that a part of it can be kept. */
        bool is_full = (size_t)(at + 1 - start) >= labeller->width / 2 + (is_word(at[1]) ? 0 : 3) &&
                       !utf8_is_continuation(at[1]);
        /*
         * Inside <> or (), a word ends before its punctuation. Otherwise a label could keep
         * "vector<" alone, with a bracket that is never closed.
         */
        bool ends_argument = is_argument && is_word(*at) && !is_word(at[1]) && !(at[1] & 0x80);
        if (at[1] && !closes && !ends_argument && !is_full && depth == depth_before &&
            !(has_begun && starts_word(name, start, at + 1)))
            continue;
        struct span text = span_between(start, at + 1);
        VEC_PUSH(labeller->pool, name->words,
                 (struct word){.text = text,
                               .width = at_least(width_of(labeller->ruler, text), 1),
                               .is_argument = is_argument});
        depth -= closes;
        is_argument = depth > 0;
        has_begun = false;
        start = at + 1;
    }
}

static bool is_punctuation(char c)
{
    return !is_letter_or_digit(c);
}

static struct key word_key(const struct word *word, uint32_t family)
{
    struct span text = word->text;
    span_strip_trailing(&text, is_punctuation);
    return key_numbered(text, family);
}

/* Counts a name in its family, and each of its distinct words among that family's words. */
static void join_family(struct labeller *labeller, struct name *name)
{
    struct text outline = {.pool = labeller->pool};
    VEC_EACH (word, name->words)
        if (!word->is_argument && (!name->is_plain || word == name->words.at))
            text_append(&outline, word->text);
    name->family = *map_insert(labeller->pool, &labeller->families, key_text(text_span(&outline)),
                               labeller->families.count);
    VEC_EXTEND(labeller->pool, labeller->family_sizes, labeller->families.count);
    labeller->family_sizes.at[name->family]++;
    struct map seen = {0};
    VEC_EACH (word, name->words) {
        struct key key = word_key(word, name->family);
        if (key.text.length && map_add(labeller->pool, &seen, key))
            word->frequency = ++*map_insert(labeller->pool, &labeller->word_frequencies, key, 0);
    }
    map_clear(labeller->pool, &seen);
}

/*
 * Tells whether a word is left out of the label. An index out of range gives false, so callers can
 * ask about the neighbours of the first and the last word.
 */
static bool is_dropped(const struct name *name, size_t index)
{
    return index < name->words.count && !name->words.at[index].is_kept;
}

/*
 * Adds the name's words from `first` up to `end` to its label, unless they are in it already.
 * Returns false, and adds none, if the label has no room for them.
 */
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

static int rarest_first(const void *first, const void *second)
{
    const struct word *a = *(struct word *const *)first, *b = *(struct word *const *)second;
    return a->frequency != b->frequency ? ORDER(a->frequency, b->frequency) : ORDER(a, b);
}

/*
 * Keeps the words that tell a name from the similar names of its family, the rarest first and as
 * far as they fit. A C++ name keeps at most MOST_ARGUMENTS_KEPT of them.
 */
static void keep_distinctive_words(struct labeller *labeller, struct name *name)
{
    VEC(struct word *) words = {0};
    VEC_EACH (word, name->words) {
        if (word->frequency)
            word->frequency = map_get(&labeller->word_frequencies, word_key(word, name->family));
        if (word->frequency && word->frequency < labeller->family_sizes.at[name->family])
            VEC_PUSH(labeller->pool, words, word);
    }
    VEC_SORT(words, rarest_first);
    for (size_t i = 0; i < words.count && (name->is_plain || i < MOST_ARGUMENTS_KEPT); i++) {
        size_t index = (size_t)(words.at[i] - name->words.at);
        labeller->are_distinct &= keep(name, index, index + 1);
    }
}

/* Keeps up to `most` words that are not arguments, from the end of the name, while they fit. */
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
    /*
     * Words are kept in order of importance. A C++ name needs its last word, the function's own
     * name, most. A plain name needs what sets it apart, and then both of its ends.
     */
    if (!name->is_plain)
        keep_last_words(name, 1);
    keep_distinctive_words(labeller, name);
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
    while (map_get(&labeller->label_uses, key_string(label)) != NO_INDEX) {
        uint32_t *uses = map_insert(labeller->pool, &labeller->label_uses, key_string(wanted), 1);
        const char *number = pool_printf(labeller->pool, " #%u", ++*uses);
        size_t width =
            at_least(labeller->width - strlen(number), name->indent.length + ELLIPSIS_WIDTH);
        label = pool_printf(labeller->pool, "%s%s", shorten(labeller, name, width), number);
        labeller->are_distinct = false;
    }
    map_insert(labeller->pool, &labeller->label_uses, key_string(label), 1);
    return label;
}

static bool stays_whole(const struct labeller *labeller, const char *text)
{
    if (labeller->width == SIZE_MAX)
        return true;
    size_t room = strpbrk(text, "<(") ? LONGEST_WITH_ARGUMENTS : SIZE_MAX;
    return width_of(labeller->ruler, span_of(text)) <= at_most(room, labeller->width);
}

/* Replaces each text with its label, which is allocated in `pool`. */
static void label_all(struct pool *pool, struct labeller *labeller, const char **texts,
                      size_t count)
{
    struct name *names = POOL_ARRAY(labeller->pool, struct name, count);
    struct map first_uses = {0};
    for (size_t i = 0; i < count; i++) {
        if (*map_insert(labeller->pool, &first_uses, key_string(texts[i]), i) != i)
            continue;
        struct span text = span_of(texts[i]);
        names[i] = (struct name){.text = texts[i],
                                 .indent = span_head(text, span_starts(text, "  ") ? 2 : 0),
                                 .is_plain = !span_find(text, "::") && !span_find(text, "<") &&
                                             !span_ends(text, ")")};
        split_into_words(labeller, &names[i]);
        join_family(labeller, &names[i]);
        if (stays_whole(labeller, texts[i])) {
            names[i].label = texts[i];
            map_insert(labeller->pool, &labeller->label_uses, key_text(text), 1);
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct name *name = &names[map_get(&first_uses, key_string(texts[i]))];
        if (!name->label)
            name->label = pool_printf(pool, "%s", unique_label(labeller, name));
        texts[i] = name->label;
    }
}

struct labels labels_fit(struct pool *pool, const string_list *names, size_t width)
{
    struct pool *scratch = pool_child(pool);
    struct labeller labeller = {scratch, ruler_new(scratch), at_least(width, NARROWEST_LABEL),
                                .are_distinct = true};
    const char **labels = POOL_ARRAY(pool, const char *, names->count);
    bool are_whole = true;
    for (size_t i = 0; i < names->count; i++) {
        labels[i] = text_printable(pool, names->at[i]);
        are_whole &= stays_whole(&labeller, labels[i]);
    }
    if (!are_whole)
        label_all(pool, &labeller, labels, names->count);
    pool_free(scratch);
    return (struct labels){labels, labeller.are_distinct};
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

/* Takes a word that all names share off one end of them, unless only digits would be left. */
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
