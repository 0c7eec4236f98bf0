#include "report/sentences/phrases.h"

#include "report/wording.h"

enum {
    MOST_ITEMS = 3,
    MOST_SENTENCES_OF_A_KIND = 4
};

/* 99.7% must not read as all, nor 0.3% as nothing. */
static const char *share_text(struct pool *pool, double pct)
{
    if (fabs(pct) < 9.95)
        return pool_printf(pool, "%.2g%%", pct);
    return pct > 99 && pct < 100 ? pool_printf(pool, "%.1f%%", floor(10 * pct) / 10)
                                 : pool_printf(pool, "%.0f%%", pct);
}

/* Returns NULL if the finding has no such value. */
static const char *value_text(struct pool *pool, const struct diff *d, const finding *found,
                              struct span key)
{
    const struct evidence *e = d->evidence;
    if (found->run != NO_INDEX && span_is(key, "run"))
        return e->plan.runs[found->run].name;
    if (found->run != NO_INDEX && span_is(key, "baseline"))
        return baseline_title(e, found->run);
    const char *name = pool_copy(pool, key.at, key.length), *text = finding_text(found, name);
    double number = finding_number(found, name);
    if (text)
        return span_ends(key, "function") ? brief_label(pool, d->functions, text) : text;
    if (!is_known(number))
        return NULL;
    if (span_ends(key, "_pct"))
        return share_text(pool, number);
    if (span_ends(key, "_s"))
        return seconds_text(pool, number);
    if (span_ends(key, "cost") || span_ends(key, "delta"))
        return amount_text(pool, e, number, span_ends(key, "delta") ? SIGNED : PLAIN);
    return pool_printf(pool, fabs(number) < 100 ? "%.3g" : "%.0f", number);
}

static const char *blank_text(struct pool *pool, const struct diff *d, const finding *found,
                              struct span blank, const string_list *items)
{
    if (span_is(blank, "list"))
        return items->count ? text_list(pool, items, MOST_ITEMS) : "";
    if (!span_find_char(blank, '|'))
        return value_text(pool, d, found, blank);
    struct span one = span_take(&blank, '|'), chosen = items->count > 1 ? blank : one;
    return pool_copy(pool, chosen.at, chosen.length);
}

static const char *fill_blanks(struct pool *pool, const struct diff *d, const finding *found,
                               const char *phrase, const string_list *items)
{
    struct text text = {.pool = pool};
    size_t optional_start = 0;
    bool is_whole = true;
    for (struct span rest = span_of(phrase); rest.length;) {
        struct span first = span_head(rest, 1);
        rest = span_from(rest, 1);
        if (span_is(first, "{")) {
            const char *value = blank_text(pool, d, found, span_take(&rest, '}'), items);
            text_append(&text, span_of(value ? value : "?"));
            is_whole &= value != NULL;
        } else if (span_is(first, "[")) {
            optional_start = text.bytes.count;
            is_whole = true;
        } else if (span_is(first, "]")) {
            text.bytes.count = is_whole ? text.bytes.count : optional_start;
        } else {
            text_append(&text, first);
        }
    }
    return pool_printf(pool, "%.*s", SPAN_ARGS(text_span(&text)));
}

/* Findings whose sentences differ only in their item. */
struct group {
    const finding *first;
    const char *sentence;
    string_list items;
};

static void word_kind(struct pool *pool, const struct diff *d, const struct phrase *phrase,
                      const finding_list *findings, string_list *sentences)
{
    const string_list no_items = {0};
    VEC(struct group) groups = {0};
    struct map by_text = {0};
    VEC_EACH (found, *findings) {
        if (!finding_is(found, phrase->kind))
            continue;
        const char *sentence = phrase->choose ? phrase->choose(pool, d, found) : phrase->sentence;
        if (!sentence)
            continue;
        const char *shared = fill_blanks(pool, d, found, sentence, &no_items);
        size_t group = *map_insert(pool, &by_text, key_string(shared), groups.count);
        VEC_EXTEND(pool, groups, group + 1);
        if (!groups.at[group].first)
            groups.at[group] = (struct group){.first = found, .sentence = sentence};
        VEC_PUSH(pool, groups.at[group].items,
                 fill_blanks(pool, d, found, phrase->item ? phrase->item : "{run}", &no_items));
    }
    for (size_t i = 0; i < groups.count && i < MOST_SENTENCES_OF_A_KIND; i++)
        VEC_PUSH(
            pool, *sentences,
            fill_blanks(pool, d, groups.at[i].first, groups.at[i].sentence, &groups.at[i].items));
    if (groups.count > MOST_SENTENCES_OF_A_KIND)
        VEC_LAST(*sentences) =
            pool_printf(pool, "%s (--json has %zu more like this.)", VEC_LAST(*sentences),
                        groups.count - MOST_SENTENCES_OF_A_KIND);
}

static void word_all(struct pool *pool, const struct diff *d, const struct phrase *phrases,
                     const finding_list *findings, string_list *sentences)
{
    for (const struct phrase *phrase = phrases; phrase->kind; phrase++)
        word_kind(pool, d, phrase, findings, sentences);
}

/* Takes the findings of one run out of a list. */
static finding_list take_findings(struct pool *pool, finding_list *findings, size_t run)
{
    finding_list taken = {0}, left = {0};
    VEC_EACH (found, *findings) {
        finding_list *list = found->run == run ? &taken : &left;
        VEC_PUSH(pool, *list, *found);
    }
    *findings = left;
    return taken;
}

string_list word_findings(struct pool *pool, const struct diff *d, explanation_list *explanations)
{
    finding_list untold = d->causes;
    VEC_EACH (explanation, *explanations) {
        finding_list own = take_findings(pool, &untold, explanation->run);
        word_all(pool, d, cause_phrases, &own, &explanation->reasons);
    }
    string_list notes = {0};
    word_all(pool, d, remark_phrases, &d->notes, &notes);
    word_all(pool, d, note_phrases, &d->notes, &notes);
    word_all(pool, d, cause_phrases, &untold, &notes);
    return notes;
}
