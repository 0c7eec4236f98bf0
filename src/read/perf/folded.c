/* Reads folded stacks, whose lines are "root;caller;leaf WEIGHT". */
#include "base/limits.h"
#include "io/field.h"
#include "read/common/pieces.h"
#include "read/perf/text.h"
#include "read/readers.h"

struct folded {
    struct input *input;
    struct tallies tallies;
    struct tally *tally;
    struct map symbols_by_frame;
    id_list frames;
    struct number_style style;
    /*
     * A line that ends in only one weight shows that the file is not from difffolded.pl, which ends
     * every line in two.
     */
    bool has_lone_weight;
    /*
     * The flags note weights like "100" and like "9.000". A file with both kinds may use the point
     * to group thousands.
     */
    bool has_whole_weight, has_round_thousands;
};

static bool is_skipped(struct span line)
{
    return !span_trim(line).length || line.at[0] == '#';
}

/* Takes the weight off the end of a line. Returns NO_SPAN if the line has no stack and weight. */
static struct span take_weight(struct span *line)
{
    struct span rest = *line, weight = span_take_last_word(&rest);
    if (!is_known(number_parse(weight)) || !span_trim(rest).length)
        return NO_SPAN;
    *line = span_trim(rest);
    return weight;
}

static uint32_t symbol_of(struct reading *reading, const struct input *input, struct span frame)
{
    /* The folding tools mark kernel, JIT, inlined and waker frames with a suffix. */
    bool in_kernel = span_strip_suffix(&frame, "_[k]");
    if (span_ends(frame, "_[j]") || span_ends(frame, "_[i]") || span_ends(frame, "_[w]"))
        frame.length -= strlen("_[j]");
    return reading_symbol(reading, input, frame.length ? frame : span_of(PERF_UNKNOWN),
                          in_kernel ? span_of(PERF_KERNEL) : NO_SPAN, NO_SPAN);
}

static void add_stack(struct folded *folded, struct span stack, double weight)
{
    struct pool *pool = folded->input->pool;
    id_list *frames = &folded->frames;
    for (frames->count = 0; stack.length;) {
        if (frames->count == LIMIT_STACK_DEPTH)
            input_fail(folded->input, "the stack is deeper than the limit of %d",
                       LIMIT_STACK_DEPTH);
        struct span frame = span_take(&stack, ';');
        uint32_t *symbol = map_insert(pool, &folded->symbols_by_frame, key_text(frame), NO_INDEX);
        if (*symbol == NO_INDEX)
            *symbol = symbol_of(folded->tallies.reading, folded->input, frame);
        VEC_PUSH(pool, *frames, *symbol);
    }
    id_list_reverse(frames);
    tally_add_stack(folded->tally, frames->at, frames->count, weight, 0);
}

static double read_weight(struct folded *folded, struct span text)
{
    double weight = field_number(folded->input, &folded->style, text, false);
    bool is_whole = span_all(text, is_digit);
    folded->has_whole_weight |= is_whole;
    folded->has_round_thousands |= !is_whole && span_last(text) == '0';
    return weight;
}

static void read_line(struct folded *folded, struct span line)
{
    /* A no-break space may group the weight's digits, or stand before the weight. */
    struct span weight = take_weight(&line);
    line = input_clean(folded->input, line);
    if (!weight.length && is_skipped(line))
        return;
    if (weight.length || (weight = take_weight(&line)).length) {
        struct span shorter = line;
        folded->has_lone_weight = folded->has_lone_weight || !take_weight(&shorter).length;
        add_stack(folded, line, read_weight(folded, weight));
    } else if (folded->has_lone_weight || folded->tally->stacks || span_find_char(line, ';')) {
        input_fail(folded->input,
                   "expected a folded stack that ends in its weight, but found '%.*s'",
                   SPAN_BRIEF(span_from(line, line.length > 80 ? line.length - 80 : 0)));
    }
}

static void read_lines(void *reader)
{
    struct folded *folded = reader;
    for (struct span line; input_line(folded->input, &line);)
        if (!is_skipped(line))
            read_line(folded, line);
}

static struct folded *folded_new(struct reading *reading, struct input *input)
{
    struct folded *folded = POOL_NEW(input->pool, struct folded);
    *folded = (struct folded){.input = input, .tallies = {.reading = reading, .input = input}};
    folded->tally = tallies_get(&folded->tallies, NO_SPAN);
    folded->tally->has_stacks = true;
    /* Nothing says whether a weight is a number of samples or a sum of periods. */
    folded->tally->samples = folded->tally->variance = ABSENT;
    return folded;
}

/* Only whole weights are read in parallel, since a sum of fractions depends on their order. */
static bool has_only_whole_weights(const struct folded *folded)
{
    return !folded->style.places && !folded->style.mark && !folded->has_round_thousands;
}

static bool starts_record(const void *reader, struct span line)
{
    (void)line;
    const struct folded *folded = reader;
    return folded->has_lone_weight && has_only_whole_weights(folded);
}

static void *copy_folded(const void *reader, struct reading *reading, struct input *input)
{
    (void)reader;
    struct folded *copy = folded_new(reading, input);
    copy->has_lone_weight = true;
    return copy;
}

static bool join_folded(void *reader, void *piece)
{
    struct folded *folded = reader;
    const struct folded *copy = piece;
    if (!has_only_whole_weights(folded) || !has_only_whole_weights(copy) ||
        !tallies_merge(&folded->tallies, &copy->tallies))
        return false;
    folded->has_whole_weight |= copy->has_whole_weight;
    return true;
}

static void read_folded(struct reading *reading, struct input *input)
{
    static const struct piecewise format = {read_lines, starts_record, copy_folded, join_folded};
    struct folded *folded = folded_new(reading, input);
    pieces_read(reading, input, &format, folded);
    if (!folded->has_lone_weight && folded->tally->stacks > 1)
        input_fail(input, "every stack has two weights, as a diff tool writes them; give the two "
                          "profiles instead");
    /* A file with both "100" and "9.000" probably means 9000, since nine would be written "9". */
    if (folded->style.assumed_point && folded->has_whole_weight && folded->has_round_thousands)
        INPUT_FAIL_FILE(input, "the points in its weights could be decimal points or thousands "
                               "separators; save the weights with no separators");
    stack_order_check(reading, tallies_finish(&folded->tallies), "fold them with the root first");
}

/* A text with spaces counts as a function's name only if it has a scope or ends in a bracket. */
static bool is_function_name(struct span text)
{
    bool is_code = span_find(text, "::") || span_ends(text, ")") || span_ends(text, ">");
    return !is_known(number_parse(span_take_word(&text))) && (is_code || !text.length);
}

/*
 * The format has no magic number. Either every line must be "name WEIGHT", or half of the lines
 * must end in a weight and a quarter of those must have several frames.
 */
static bool recognises(struct span head)
{
    size_t lines = 0, weighed = 0, stacks = 0, plain = 0;
    while (head.length) {
        struct span line = head_take_line(&head);
        if (is_skipped(line))
            continue;
        bool has_weight = take_weight(&line).length && !span_find_char(line, '\0') &&
                          !strchr(";,:=", span_last(line));
        const char *joint = span_find_char(line, ';');
        /* A space after the first semicolon suggests an English sentence, and not a stack. */
        bool is_stack = has_weight && joint && joint[1] != ' ';
        lines += head.length || has_weight || !lines;
        weighed += has_weight;
        stacks += is_stack;
        plain += has_weight && is_function_name(line);
    }
    return weighed && (plain == lines || (2 * weighed >= lines && 4 * stacks >= weighed));
}

const struct reader folded_reader = {
    .name = "folded", .recognises = recognises, .read = read_folded};
