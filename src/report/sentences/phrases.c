#include "report/sentences/phrases.h"

#include "report/wording.h"

void subject_text(struct subject *subject, const char *key, const char *text)
{
    VEC_PUSH(subject->pool, subject->values, text_value(key, text));
}

void subject_number(struct subject *subject, const char *key, double number)
{
    VEC_PUSH(subject->pool, subject->values, number_value(key, number));
}

struct subject subject_of_run(struct pool *pool, const struct diff *d, size_t run)
{
    struct subject subject = {.pool = pool, .d = d, .most_listed = 3};
    subject_text(&subject, "measure", d->evidence->basis.measure);
    if (run != NO_INDEX) {
        subject_text(&subject, "run", d->evidence->plan.runs[run].name);
        subject_text(&subject, "baseline", baseline_title(d->evidence, run));
    }
    return subject;
}

struct subject subject_of_finding(struct pool *pool, const struct diff *d, const finding *found)
{
    struct subject subject = subject_of_run(pool, d, found->run);
    FINDING_EACH_VALUE (value, found)
        VEC_PUSH(pool, subject.values, *value);
    return subject;
}

static struct finding_value value_of(const struct subject *subject, struct span key)
{
    for (size_t i = subject->values.count; i--;)
        if (span_is(key, subject->values.at[i].key))
            return subject->values.at[i];
    return text_value(NULL, NULL);
}

/* Prints a percentage briefly, but never rounds 99.7% to 100%, or 0.3% to 0%. */
static const char *share_text(struct pool *pool, double pct)
{
    if (fabs(pct) < 9.95)
        return pool_printf(pool, "%.2g%%", pct);
    return pct > 99 && pct < 100 ? pool_printf(pool, "%.1f%%", floor(10 * pct) / 10)
                                 : pool_printf(pool, "%.0f%%", pct);
}

/* Formats the subject's value for a key, or returns NULL if the subject has none. */
static const char *value_text(const struct subject *subject, struct span key)
{
    struct pool *pool = subject->pool;
    struct finding_value value = value_of(subject, key);
    if (value.text && span_ends(key, "function"))
        return brief_label(pool, subject->d->functions, value.text);
    if (value.text || !is_known(value.number))
        return value.text;
    if (span_ends(key, "_pct"))
        return share_text(pool, value.number);
    if (span_ends(key, "_s"))
        return seconds_text(pool, value.number);
    if (span_ends(key, "cost") || span_ends(key, "delta"))
        return amount_text(pool, subject->d->evidence, value.number,
                           span_ends(key, "delta") ? SIGNED : PLAIN);
    return pool_printf(pool, fabs(value.number) < 100 ? "%.3g" : "%.0f", value.number);
}

/* Tests a phrase's condition, which is the KEY or KEY=TEXT of a blank such as {?KEY=TEXT}. */
static bool holds(const struct subject *subject, struct span condition)
{
    struct span key = span_take(&condition, '=');
    if (condition.length)
        return span_equal(condition, span_of(value_text(subject, key)));
    struct finding_value value = value_of(subject, key);
    return value.text || or_zero(value.number) != 0;
}

/*
 * Appends a filled phrase, and tells whether it met its requirements. A missing value fails the
 * phrase if `needs_values` is set, and otherwise prints as "?".
 */
static bool fill(struct text *text, struct span phrase, const struct subject *subjects,
                 size_t count, bool needs_values)
{
    while (phrase.length) {
        struct span piece = span_head(phrase, 1);
        size_t start = text->bytes.count;
        if (span_strip_prefix(&phrase, "[")) {
            if (!fill(text, span_take(&phrase, ']'), subjects, count, true))
                text->bytes.count = start;
        } else if (span_strip_prefix(&phrase, "<")) {
            const char *item = span_copy(text->pool, span_take(&phrase, '>')).at;
            string_list items = {0};
            for (size_t i = 0; i < count; i++)
                VEC_PUSH(text->pool, items, fill_phrase(item, &subjects[i], 1));
            text_append(text, span_of(text_list(text->pool, &items, subjects->most_listed)));
        } else if (span_starts(phrase, "{?") || span_starts(phrase, "{!")) {
            piece = span_take(&phrase, '}');
            if (holds(subjects, span_from(piece, 2)) != span_starts(piece, "{?"))
                return false;
        } else if (span_strip_prefix(&phrase, "{")) {
            struct span many = span_take(&phrase, '}'), key = span_take(&many, '|');
            const char *value = many.length ? span_copy(text->pool, count > 1 ? many : key).at
                                            : value_text(subjects, key);
            if (!value && needs_values)
                return false;
            text_append(text, span_of(value ? value : "?"));
        } else {
            text_append(text, piece);
            phrase = span_from(phrase, 1);
        }
    }
    return true;
}

const char *fill_phrase(const char *phrase, const struct subject *subjects, size_t count)
{
    struct text text = {.pool = subjects->pool};
    bool is_met = fill(&text, span_of(phrase), subjects, count, false);
    return is_met ? span_copy(text.pool, text_span(&text)).at : NULL;
}

const char *fill_from_table(const struct phrase *table, const char *kind,
                            const struct subject *subjects, size_t count)
{
    const char *text = NULL;
    for (; table->kind && !text; table++)
        if (!strcmp(table->kind, kind))
            text = fill_phrase(table->text, subjects, count);
    return text;
}
