#include "record/output.h"

#include "base/limits.h"
#include "base/number.h"
#include "base/text.h"

enum {
    COMPARED_BYTES = 256 * KIBIBYTE,
    TAIL_LINES = 10,
    SHOWN_LINES = 6,
    SHOWN_BYTES = 200 /* A longer line is truncated. */
};

/* Numbers that are this close agree to six digits. */
static const double rounding = 5e-6;

struct output_number {
    double value;
    bool varies;
};

struct output_line {
    struct span text;
    /* The key is the line without its numbers, and how often those words came before. */
    struct key wording;
    size_t first_number, number_count;
    size_t seen; /* This many executions printed the line. */
    bool moves;  /* Its place among the lines varies. */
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

/* Adds the line's numbers to the output, and returns its words. Padding depends on the numbers. */
static struct span split_line(struct pool *pool, struct program_output *output, struct span line)
{
    char *words = POOL_ARRAY(pool, char, line.length + 1);
    size_t length = 0;
    for (char previous = ' '; line.length; previous = line.at[-1]) {
        if (!is_word(previous) && starts_number(line)) {
            char *end;
            VEC_PUSH(pool, output->numbers, (struct output_number){strtod(line.at, &end), false});
            line = span_between(end, span_end(line));
            words[length++] = '#';
        } else {
            if (!is_blank(line.at[0]))
                words[length++] = line.at[0];
            line = span_from(line, 1);
        }
    }
    return (struct span){words, length};
}

uint64_t hash_file(struct pool *pool, int file, off_t offset)
{
    uint64_t hash = 0;
    size_t length = MEBIBYTE;
    for (; length == MEBIBYTE; offset += MEBIBYTE) {
        struct pool *scratch = pool_child(pool);
        struct span piece = child_read(scratch, file, offset, MEBIBYTE);
        length = piece.length;
        hash = XXH3_64bits_withSeed(piece.at, length, hash);
        pool_free(scratch);
    }
    return hash;
}

static struct program_output read_output(struct pool *pool, const struct child *child)
{
    struct span rest = child_read(pool, child->output, 0, COMPARED_BYTES);
    struct program_output output = {.executions = 1,
                                    .is_truncated = rest.length == COMPARED_BYTES,
                                    .rest_hash = hash_file(pool, child->output, COMPARED_BYTES),
                                    .has_errors = child_read(pool, child->errors, 0, 1).length};
    struct map uses = {0};
    while (rest.length) {
        struct output_line line = {.text = span_trim(span_take(&rest, '\n')),
                                   .first_number = output.numbers.count,
                                   .seen = 1};
        if (!line.text.length || (output.is_truncated && !rest.length))
            continue;
        struct span words = split_line(pool, &output, line.text);
        line.number_count = output.numbers.count - line.first_number;
        /* The count of numbers is in the key because a '#' may also be the program's own. */
        uint32_t earlier = (*map_insert(pool, &uses, key_text(words), 0))++;
        line.wording = key_numbered(words, (uint64_t)line.number_count << 32 | earlier);
        map_insert(pool, &output.by_wording, line.wording, output.lines.count);
        VEC_PUSH(pool, output.lines, line);
    }
    map_clear(pool, &uses);
    return output;
}

static const struct output_line *counterpart(const struct program_output *other,
                                             const struct output_line *line)
{
    uint32_t at = map_get(&other->by_wording, line->wording);
    return at == NO_INDEX ? NULL : &other->lines.at[at];
}

static struct output_number *number_at(const struct program_output *output,
                                       const struct output_line *line, size_t index)
{
    return &output->numbers.at[line->first_number + index];
}

void output_learn(struct pool *pool, struct program_output *output, const struct child *child)
{
    if (!output->executions) {
        *output = read_output(pool, child);
        return;
    }
    struct pool *scratch = pool_child(pool);
    struct program_output again = read_output(scratch, child);
    VEC_EACH (line, output->lines) {
        const struct output_line *same = counterpart(&again, line);
        if (!same)
            continue;
        line->seen++;
        line->moves |= line - output->lines.at != same - again.lines.at;
        for (size_t i = 0; i < line->number_count; i++) {
            struct output_number *number = number_at(output, line, i);
            number->varies |= !agree(number->value, number_at(&again, same, i)->value);
        }
    }
    output->executions++;
    output->rest_varies |= again.rest_hash != output->rest_hash;
    output->has_errors &= again.has_errors;
    pool_free(scratch);
}

static void show_line(struct text *text, const char *prefix, struct span line)
{
    struct span shown = text_escape(text->pool, span_head(line, SHOWN_BYTES), ESCAPE_CONTROLS);
    text_printf(text, "\n%s%.*s", prefix, SPAN_ARGS(shown));
}

struct comparer {
    struct text shown;
    size_t lines;
    bool words_differ;
    double largest_pct;
};

static void note_line(struct comparer *comparer, const char *prefix, const struct output_line *line)
{
    if (comparer->lines++ < SHOWN_LINES)
        show_line(&comparer->shown, prefix, line->text);
}

static bool has_varying_number(const struct program_output *output, const struct output_line *line)
{
    for (size_t i = 0; i < line->number_count; i++)
        if (number_at(output, line, i)->varies)
            return true;
    return false;
}

/* A line that reports a time may be worded otherwise in a faster build, as "ms" in place of "s". */
static bool is_missing(const struct program_output *own, const struct output_line *line,
                       const struct program_output *other)
{
    return line->seen == own->executions && !counterpart(other, line) && !other->is_truncated &&
           (!has_varying_number(own, line) || other->lines.count < own->lines.count);
}

/* Returns the largest difference between the steady numbers of two lines, or 0 if they agree. */
static double numbers_differ_pct(const struct program_output *before, const struct output_line *old,
                                 const struct program_output *after, const struct output_line *new)
{
    double largest = 0;
    for (size_t i = 0; i < old->number_count; i++) {
        const struct output_number *a = number_at(before, old, i), *b = number_at(after, new, i);
        double pct = 100 * fabs(b->value / a->value - 1);
        if (!a->varies && !b->varies && !agree(a->value, b->value))
            largest = fmax(largest, is_known(pct) ? pct : INFINITY);
    }
    return largest;
}

static void compare_line(struct comparer *comparer, const struct program_output *before,
                         const struct output_line *old, const struct program_output *after)
{
    const struct output_line *new = counterpart(after, old);
    if (is_missing(before, old, after)) {
        comparer->words_differ = true;
        note_line(comparer, "  - ", old);
    }
    if (!new || old->seen < before->executions || new->seen < after->executions)
        return;
    double pct = numbers_differ_pct(before, old, after, new);
    bool has_moved = before->lines.count == after->lines.count && !old->moves &&
                     !new->moves &&old - before->lines.at != new - after->lines.at;
    comparer->words_differ |= has_moved;
    comparer->largest_pct = fmax(comparer->largest_pct, pct);
    if (pct > 0 || has_moved) {
        note_line(comparer, "  - ", old);
        note_line(comparer, "  + ", has_moved ? &after->lines.at[old - before->lines.at] : new);
    }
}

struct output_difference output_compare(struct pool *pool, const struct program_output *before,
                                        const struct program_output *after)
{
    struct comparer comparer = {.shown = {.pool = pool}};
    VEC_EACH (line, before->lines)
        compare_line(&comparer, before, line, after);
    VEC_EACH (line, after->lines) {
        if (is_missing(after, line, before)) {
            comparer.words_differ = true;
            note_line(&comparer, "  + ", line);
        }
    }
    if (!comparer.lines && !before->rest_varies && !after->rest_varies &&
        before->rest_hash != after->rest_hash) {
        comparer.words_differ = true;
        text_printf(&comparer.shown, "\n  (past the first %d KiB)",
                    (int)(COMPARED_BYTES / KIBIBYTE));
    }
    if (comparer.lines > SHOWN_LINES)
        text_printf(&comparer.shown, "\n  (and %zu more)", comparer.lines - SHOWN_LINES);
    bool has_size = !comparer.words_differ && isfinite(comparer.largest_pct);
    return (struct output_difference){comparer.words_differ || comparer.lines,
                                      has_size ? round_ratio(comparer.largest_pct) : ABSENT,
                                      text_string(&comparer.shown)};
}

const char *output_tail(struct pool *pool, int file)
{
    const size_t most = 8 * KIBIBYTE;
    struct span all = span_trim(child_read(pool, file, -(off_t)most, most)), before = all;
    for (size_t lines = 0; before.length && lines < TAIL_LINES; lines++) {
        const char *newline = span_find_last(before, '\n');
        before = span_between(before.at, newline ? newline : before.at);
    }
    struct text tail = {.pool = pool};
    for (struct span rest = span_trim(span_from(all, before.length)); rest.length;)
        show_line(&tail, "  ", span_take(&rest, '\n'));
    return text_string(&tail);
}
