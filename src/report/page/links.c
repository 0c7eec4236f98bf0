/* Finds the table rows that a sentence names, so that the page can link the names to the rows. */
#include "report/fit/labels.h"
#include "report/page/page.h"

/* A sentence mentions a function by its short name, and a hotspot by a line such as "a.c:12". */
struct mention {
    struct term term;
    const char *name;
    struct source_range before, after;
};

typedef VEC(struct mention) mention_list;

static void mention_by_name(struct pool *pool, const struct diff *d, mention_list *mentions,
                            struct term term)
{
    if (term.row || term.sum)
        VEC_PUSH(pool, *mentions,
                 (struct mention){term,
                                  .name = brief_label(pool, explained_table(d), term_label(term))});
}

/*
 * Lists the rows that the sentences about a run can name. Trying all rows would turn ordinary words
 * into links, since a function may be called "time" or "more".
 */
static mention_list possible_mentions(struct pool *pool, const struct diff *d, size_t run)
{
    mention_list mentions = {0};
    if (run >= d->evidence->plan.count)
        return mentions;
    const struct main_terms *terms = &d->main_terms[run];
    for (size_t i = 0; i < terms->count; i++) {
        mention_by_name(pool, d, &mentions, terms->at[i]);
        mention_by_name(pool, d, &mentions, (struct term){.row = terms->callers[i]});
    }
    VEC_EACH (reason, d->reasons[run]) {
        mention_by_name(pool, d, &mentions, (struct term){.row = reason->function});
        mention_by_name(pool, d, &mentions, (struct term){.row = reason->partner});
        VEC_PUSH(pool, mentions,
                 (struct mention){
                     {.row = reason->hotspot}, NULL, reason->before.source, reason->after.source});
    }
    VEC_EACH (cause, d->causes) {
        const char *function = cause->run == run ? finding_text(cause, "function") : NULL;
        VEC_EACH (row, d->functions->hot)
            if (function && !strcmp((*row)->label, function))
                mention_by_name(pool, d, &mentions, (struct term){.row = *row});
    }
    return mentions;
}

/* Returns the length of the mention if the text starts with it, or else 0. */
static size_t mention_length(const struct mention *mention, const char *text)
{
    if (mention->name) {
        size_t length = strlen(mention->name);
        if (strncmp(text, mention->name, length) != 0)
            return 0;
        return is_word(text[length + (text[length] == '.')]) ? 0 : length;
    }
    size_t length = strcspn(text, " ,");
    while (length && !is_digit(text[length - 1]))
        length--;
    struct source_range range;
    bool is_mention = source_range_take(&(struct span){text, length}, &range) &&
                      (source_ranges_overlap(range, mention->before) ||
                       source_ranges_overlap(range, mention->after));
    return is_mention ? length : 0;
}

passage_list split_at_rows(struct pool *pool, const struct page_view *view, size_t run,
                           const char *sentence)
{
    mention_list mentions = possible_mentions(pool, &view->c->diff, run);
    passage_list passages = {0};
    const char *start = sentence;
    for (const char *at = sentence; *at; at++) {
        if (at < start || (at > sentence && at[-1] != ' ' && at[-1] != '('))
            continue;
        /* The longest mention wins, since "solve.c:12" starts like the function "solve". */
        size_t longest = 0;
        uint32_t row = NO_INDEX;
        VEC_EACH (mention, mentions) {
            size_t length = mention_length(mention, at);
            if (length > longest && page_row_id(view, mention->term) != NO_INDEX) {
                longest = length;
                row = page_row_id(view, mention->term);
            }
        }
        if (!longest)
            continue;
        VEC_PUSH(pool, passages,
                 (struct passage){pool_copy(pool, start, (size_t)(at - start)), NO_INDEX});
        VEC_PUSH(pool, passages, (struct passage){pool_copy(pool, at, longest), row});
        start = at + longest;
    }
    VEC_PUSH(pool, passages, (struct passage){start, NO_INDEX});
    return passages;
}
