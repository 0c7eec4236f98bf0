#include "record/output.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"
#include "record/files.h"

enum {
    COMPARED_KIB = 256,
    TAIL_LINES = 10,
    SHOWN_LINES = 6,
    SHOWN_BYTES_A_LINE = 200
};

/* Two numbers agree to six digits if their relative difference is at most this. */
static const double rounding = 5e-6;

struct output_number {
    double value;
    bool varies;
};

struct output_line {
    struct span text;
    /*
     * A key matches lines across outputs. It holds the line's text without its numbers, and a count
     * of the earlier lines that had the same text.
     */
    struct key key;
    VEC(struct output_number) numbers;
    size_t position, executions;
    bool position_varies;
};

static bool agree(double a, double b)
{
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    return fabs(a - b) <= rounding * fmax(fabs(a), fabs(b));
}

static bool starts_number(struct span text)
{
    if (!span_strip_prefix(&text, "-"))
        span_strip_prefix(&text, "+");
    if (span_starts_like(text, "nan") || span_starts_like(text, "inf"))
        return !is_word(span_first(span_from(text, strlen("nan"))));
    span_strip_prefix(&text, ".");
    return is_digit(span_first(text));
}

/*
 * Fills in the line's numbers, and returns its text with '#' for each of them. Blanks are dropped,
 * because padding depends on the numbers.
 */
static struct span extract_numbers(struct pool *pool, struct output_line *line)
{
    char *words = POOL_ARRAY(pool, char, line->text.length);
    size_t length = 0;
    struct span rest = line->text;
    for (char previous = ' '; rest.length; previous = rest.at[-1]) {
        if (!is_word(previous) && starts_number(rest)) {
            char *end;
            VEC_PUSH(pool, line->numbers, (struct output_number){strtod(rest.at, &end), false});
            rest = span_between(end, span_end(rest));
            words[length++] = '#';
        } else {
            if (!is_blank(rest.at[0]))
                words[length++] = rest.at[0];
            rest = span_from(rest, 1);
        }
    }
    return (struct span){words, length};
}

static struct program_output read_output(struct pool *pool, const struct child *child)
{
    const size_t most = COMPARED_KIB * KIBIBYTE;
    struct span rest = file_read(pool, child->output, 0, most);
    struct program_output output = {.executions = 1,
                                    .is_truncated = rest.length == most,
                                    .rest_hash = file_hash(child->output, (off_t)most),
                                    .has_errors = file_read(pool, child->errors, 0, 1).length};
    struct map uses = {0};
    while (rest.length) {
        struct output_line line = {.text = span_trim(span_take(&rest, '\n')),
                                   .position = output.lines.count,
                                   .executions = 1};
        if (!line.text.length || (output.is_truncated && !rest.length))
            continue;
        struct span words = extract_numbers(pool, &line);
        uint32_t earlier = (*map_insert(pool, &uses, key_text(words), 0))++;
        /*
         * The key includes the count of numbers, to tell a '#' that the program printed from one
         * that stands for a number.
         */
        line.key = key_numbered(words, (uint64_t)line.numbers.count << 32 | earlier);
        map_insert(pool, &output.lines_by_key, line.key, line.position);
        VEC_PUSH(pool, output.lines, line);
    }
    map_clear(pool, &uses);
    return output;
}

static const struct output_line *find_line(const struct program_output *output, struct key key)
{
    uint32_t at = map_get(&output->lines_by_key, key);
    return at == NO_INDEX ? NULL : &output->lines.at[at];
}

void output_add_execution(struct pool *pool, struct program_output *output,
                          const struct child *child)
{
    if (!output->executions) {
        *output = read_output(pool, child);
        return;
    }
    struct program_output latest = read_output(child->pool, child);
    VEC_EACH (line, output->lines) {
        const struct output_line *again = find_line(&latest, line->key);
        if (!again)
            continue;
        line->executions++;
        line->position_varies |= line->position != again->position;
        for (size_t i = 0; i < line->numbers.count; i++)
            line->numbers.at[i].varies |=
                !agree(line->numbers.at[i].value, again->numbers.at[i].value);
    }
    output->executions++;
    output->rest_varies |= latest.rest_hash != output->rest_hash;
    output->has_errors &= latest.has_errors;
}

static void show_line(struct text *text, const char *prefix, struct span line)
{
    struct span shown =
        text_escape(text->pool, span_head(line, SHOWN_BYTES_A_LINE), ESCAPE_CONTROLS);
    text_printf(text, "\n%s%.*s", prefix, SPAN_ARGS(shown));
}

struct differences {
    struct text shown;
    size_t count;
    double largest_pct; /* A line that is missing or has moved counts as an infinite difference. */
};

static void add_difference(struct differences *differences, const char *prefix,
                           const struct output_line *line, double pct)
{
    differences->largest_pct = fmax(differences->largest_pct, pct);
    if (differences->count++ < SHOWN_LINES)
        show_line(&differences->shown, prefix, line->text);
}

/* Tells whether a line that one build always prints is missing from the other build's output. */
static bool is_missing(const struct program_output *own, const struct output_line *line,
                       const struct program_output *other)
{
    /*
     * A line with a varying number may report a time, which another build may word differently,
     * with "ms" for "s". Such a line is missing only if the other output has fewer lines.
     */
    VEC_EACH (number, line->numbers)
        if (number->varies && other->lines.count >= own->lines.count)
            return false;
    return line->executions == own->executions && !find_line(other, line->key) &&
           !other->is_truncated;
}

/*
 * Returns the largest difference between the numbers of two lines, in percent of the old number, or
 * 0 if they agree. Numbers that vary between one build's own executions are ignored.
 */
static double numbers_differ_pct(const struct output_line *old, const struct output_line *new)
{
    double largest = 0;
    for (size_t i = 0; i < old->numbers.count; i++) {
        const struct output_number *a = &old->numbers.at[i], *b = &new->numbers.at[i];
        double pct = 100 * fabs(b->value / a->value - 1);
        if (!a->varies && !b->varies && !agree(a->value, b->value))
            largest = fmax(largest, is_known(pct) ? pct : INFINITY);
    }
    return largest;
}

struct output_difference output_compare(struct pool *pool, const struct program_output *before,
                                        const struct program_output *after)
{
    struct differences found = {.shown = {.pool = pool}};
    VEC_EACH (old, before->lines) {
        if (is_missing(before, old, after))
            add_difference(&found, "  - ", old, INFINITY);
        const struct output_line *new = find_line(after, old->key);
        if (!new || old->executions < before->executions || new->executions < after->executions)
            continue;
        bool has_moved = old->position != new->position && !old->position_varies &&
                         !new->position_varies && before->lines.count == after->lines.count;
        double pct = has_moved ? INFINITY : numbers_differ_pct(old, new);
        if (pct > 0) {
            add_difference(&found, "  - ", old, pct);
            add_difference(&found, "  + ", has_moved ? &after->lines.at[old->position] : new, pct);
        }
    }
    VEC_EACH (new, after->lines)
        if (is_missing(after, new, before))
            add_difference(&found, "  + ", new, INFINITY);
    if (!found.count && !before->rest_varies && !after->rest_varies &&
        before->rest_hash != after->rest_hash)
        return (struct output_difference){
            pool_printf(pool, "\n  (past the first %d KiB)", COMPARED_KIB), ABSENT};
    if (found.count > SHOWN_LINES)
        text_printf(&found.shown, "\n  (and %zu more)", found.count - SHOWN_LINES);
    return (struct output_difference){found.count ? text_string(&found.shown) : NULL,
                                      isfinite(found.largest_pct) ? round_ratio(found.largest_pct)
                                                                  : ABSENT};
}

const char *output_tail(struct pool *pool, int file)
{
    const size_t most = 8 * KIBIBYTE;
    struct span all = span_trim(file_read(pool, file, -(off_t)most, most)), before = all;
    for (size_t lines = 0; before.length && lines < TAIL_LINES; lines++) {
        const char *newline = span_find_last(before, '\n');
        before = span_between(before.at, newline ? newline : before.at);
    }
    struct text tail = {.pool = pool};
    for (struct span rest = span_trim(span_from(all, before.length)); rest.length;)
        show_line(&tail, "  ", span_take(&rest, '\n'));
    return text_string(&tail);
}
