/* Reads the files of Valgrind's callgrind and cachegrind. */
#include "base/text.h"
#include "read/callgrind/functions.h"
#include "read/readers.h"

enum {
    MOST_POSITIONS = 3 /* A row starts with up to three positions: instr, bb and line. */
};

/* "(12) name" gives a name a number, and "(12)" uses it. */
struct numbered_names {
    VEC(struct span) names;
    struct map by_number, by_name;
};

struct callgrind {
    struct input *input;
    const char *wanted_event, *event, *command;
    size_t event_column, position_count, line_position;
    uint64_t positions[MOST_POSITIONS];
    struct numbered_names objects, files, functions;
    uint32_t object, function_file, file, context, callee;
    size_t dumps; /* A file may combine several, and the next three describe the last. */
    double dump, thread;
    bool ends_early;
    bool row_is_call, promises_totals;
    double self, summary, totals;
    struct grind_costs costs;
};

static uint32_t numbered_index(const struct callgrind *grind, const struct numbered_names *table,
                               struct span number)
{
    uint32_t index = map_get(&table->by_number, key_text(number));
    if (index == NO_INDEX)
        input_fail(grind->input, "the name (%.*s) is used before it is given", SPAN_BRIEF(number));
    return index;
}

/* --compress-mangled spells f'2'main as (7)'2'(3), with the numbers of earlier names. */
static struct span expand_numbers(const struct callgrind *grind, const struct numbered_names *table,
                                  struct span name)
{
    struct text expanded = {.pool = grind->input->pool};
    while (name.length) {
        struct span piece = span_take(&name, '\''), number = piece;
        if (span_strip_prefix(&number, "(") && span_strip_suffix(&number, ")") &&
            span_all(number, is_digit)) {
            struct span earlier = table->names.at[numbered_index(grind, table, number)];
            piece = span_take(&earlier, '\'');
        }
        text_printf(&expanded, "%.*s%s", SPAN_ARGS(piece), name.length ? "'" : "");
    }
    return text_span(&expanded);
}

/* Returns the index of the name. Index 0 is the name that is not known. */
static uint32_t name_index(struct callgrind *grind, struct numbered_names *table, struct span text)
{
    struct pool *pool = grind->input->pool;
    struct span name = span_trim(text), rest = name, number = NO_SPAN;
    if (span_strip_prefix(&rest, "(") && is_digit(span_first(rest))) {
        number = span_take(&rest, ')');
        name = span_trim(rest);
    }
    if (number.length && !name.length)
        return numbered_index(grind, table, number);
    if (number.length && span_starts(name, "(") && is_digit(span_first(span_from(name, 1))))
        name = expand_numbers(grind, table, name);
    uint32_t index = *map_insert(pool, &table->by_name, key_text(name), table->names.count);
    if (index == table->names.count)
        VEC_PUSH(pool, table->names,
                 (struct span){pool_copy(pool, name.at, name.length), name.length});
    if (number.length)
        *map_insert(pool, &table->by_number, key_text(number), 0) = index;
    return index;
}

static uint64_t take_number(const struct callgrind *grind, struct span *rest)
{
    uint64_t value = 0, base = span_strip_prefix(rest, "0x") ? 16 : 10;
    size_t at = 0;
    for (; at < rest->length && !is_blank(rest->at[at]); at++) {
        char c = rest->at[at];
        if (!is_digit(c) && !(base == 16 && is_hex((char)(c | ' '))))
            break;
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, is_digit(c) ? c - '0' : (c | ' ') - 'a' + 10, &value))
            break;
    }
    if (!at || (at < rest->length && !is_blank(rest->at[at])))
        input_fail(grind->input, "expected a whole number from 0 up, but found '%.*s'",
                   SPAN_BRIEF(*rest));
    *rest = span_from(*rest, at);
    span_strip_leading(rest, is_blank);
    return value;
}

/* A row may leave out the zeros at its end. */
static double take_cost(const struct callgrind *grind, struct span rest)
{
    if (!grind->event)
        input_fail(grind->input, "costs come before the line that names their events");
    for (size_t i = 0; i < grind->event_column; i++)
        span_take_word(&rest);
    rest = span_trim(rest);
    return rest.length ? (double)take_number(grind, &rest) : 0;
}

/* A position is a number, a step from the last such as +3, or * for the same again. */
static void read_row(struct callgrind *grind, struct span rest)
{
    for (uint64_t *at = grind->positions; at < grind->positions + grind->position_count; at++) {
        if (span_strip_prefix(&rest, "*"))
            span_strip_leading(&rest, is_blank);
        else if (span_strip_prefix(&rest, "+"))
            *at += take_number(grind, &rest);
        else if (span_strip_prefix(&rest, "-"))
            *at -= take_number(grind, &rest);
        else
            *at = take_number(grind, &rest);
    }
    double cost = take_cost(grind, rest);
    if (grind->context == NO_INDEX)
        input_fail(grind->input, "a row of costs comes before any fn= line");
    if (grind->row_is_call) {
        grind_add_call(&grind->costs, grind->context, grind->functions.names.at[grind->callee],
                       cost);
    } else {
        bool has_line = grind->line_position < grind->position_count;
        grind_add_self(&grind->costs, grind->context, grind->files.names.at[grind->file],
                       grind->file, has_line ? (uint32_t)grind->positions[grind->line_position] : 0,
                       cost);
        grind->self += cost;
    }
    grind->row_is_call = false;
}

static void read_name(struct callgrind *grind, struct span key, struct span value)
{
    if (span_is(key, "fn")) {
        uint32_t name = name_index(grind, &grind->functions, value);
        /* Cachegrind lists a function again under each file that was inlined into it. */
        grind->context = grind_context(
            &grind->costs, name ? grind->functions.names.at[name] : span_of("[unknown]"),
            grind->objects.names.at[grind->object], grind->object ? grind->function_file : 0);
    } else if (span_is(key, "calls")) {
        grind->row_is_call = true;
    } else if (span_in(key, "cfn jfn")) {
        grind->callee = name_index(grind, &grind->functions, value);
    } else if (span_in(key, "fl fi fe cfi cfl jfi")) {
        uint32_t file = name_index(grind, &grind->files, value);
        grind->file = key.at[0] == 'f' ? file : grind->file;
        grind->function_file = span_is(key, "fl") ? file : grind->function_file;
    } else if (span_in(key, "ob cob")) {
        uint32_t object = name_index(grind, &grind->objects, value);
        grind->object = key.at[0] == 'o' ? object : grind->object;
    } else if (!span_in(key, "jump jcnd")) {
        input_fail(grind->input, "'%.*s=' is not part of callgrind's format", SPAN_BRIEF(key));
    }
}

static size_t word_index(struct span words, const char *wanted)
{
    size_t index = 0;
    for (struct span word; (word = span_take_word(&words)).length; index++)
        if (span_is_like(word, wanted))
            return index;
    return SIZE_MAX;
}

/* A file of several parts names its events again in each. */
static void choose_event(struct callgrind *grind, struct span events)
{
    const char *wanted = grind->event ? grind->event : grind->wanted_event;
    grind->event_column = word_index(events, wanted ? wanted : "Ir");
    if (grind->event_column == SIZE_MAX && (wanted || !events.length))
        input_fail(grind->input, "it has no event '%s', only '%.*s'", wanted ? wanted : "Ir",
                   SPAN_BRIEF(events));
    grind->event_column = grind->event_column == SIZE_MAX ? 0 : grind->event_column;
    struct span event = NO_SPAN;
    for (size_t i = 0; i <= grind->event_column; i++)
        event = span_take_word(&events);
    grind->event = pool_copy(grind->input->pool, event.at, event.length);
}

static void read_header(struct callgrind *grind, struct span key, struct span value)
{
    if (span_is(key, "events")) {
        choose_event(grind, value);
    } else if (span_is(key, "positions")) {
        grind->line_position = word_index(value, "line");
        for (grind->position_count = 0; span_take_word(&value).length;)
            grind->position_count++;
        if (!grind->position_count || grind->position_count > MOST_POSITIONS)
            input_fail(grind->input, "expected positions such as 'line' or 'instr line'");
    } else if (span_is(key, "summary")) {
        grind->summary = add_known(grind->summary, take_cost(grind, value));
    } else if (span_is(key, "totals")) {
        grind->totals = add_known(grind->totals, take_cost(grind, value));
    } else if (span_is(key, "creator")) {
        grind->promises_totals = span_starts(value, "callgrind");
    } else if (span_is(key, "part")) {
        grind->dumps++;
        grind->dump = number_parse(value);
    } else if (span_is(key, "thread")) {
        grind->thread = number_parse(value);
    } else if (span_is(key, "desc") && span_starts(value, "Trigger:")) {
        grind->ends_early = !span_ends(value, "Program termination");
    } else if (span_is(key, "cmd")) {
        grind->command = pool_copy(grind->input->pool, value.at, value.length);
    }
}

static void read_line(struct callgrind *grind, struct span line)
{
    span_strip_leading(&line, is_blank);
    char first = span_first(line);
    if (is_digit(first) || first == '+' || first == '-' || first == '*') {
        read_row(grind, line);
        return;
    }
    struct span value = line, key = span_head(line, span_strip_leading(&value, is_word));
    if (key.length && span_strip_prefix(&value, "="))
        read_name(grind, key, value);
    else if (key.length && span_strip_prefix(&value, ":"))
        read_header(grind, key, span_trim(value));
    else if (line.length && first != '#')
        input_fail(grind->input, "expected a name or a row of costs, but found '%.*s'",
                   SPAN_BRIEF(line));
}

/* Callgrind ends with its totals, and cachegrind with its summary. */
static void check_total(const struct callgrind *grind)
{
    double total = is_known(grind->totals) ? grind->totals : grind->summary;
    if (!grind->event || (grind->promises_totals && !is_known(grind->totals)) ||
        (grind->command && !is_known(total)))
        input_fail(grind->input, "the file is cut short: it ends before its totals");
    if (grind->self == 0)
        input_fail(grind->input, "it counts no %s", grind->event);
    if (is_known(total) && fabs(grind->self - total) > 0.01 * total)
        input_fail(grind->input, "its rows add up to %.0f, but it gives %.0f as its total",
                   grind->self, total);
}

static struct cost_meaning meaning_of(struct pool *pool, const char *event)
{
    return (struct cost_meaning){COSTS_EVENTS, !strcmp(event, "Ir")
                                                   ? "simulated instructions"
                                                   : pool_printf(pool, "%s events", event)};
}

/* Valgrind can write a file for each thread, and for each dump in the course of a run. */
static void describe_fragment(const struct callgrind *grind, struct reading *reading)
{
    if (grind->dumps != 1)
        return;
    if (grind->dump > 1 || grind->ends_early)
        reading->fragment = pool_printf(reading->scratch, "part %.0f", grind->dump);
    if (grind->thread >= 1)
        reading->fragment = pool_printf(reading->scratch, "thread %.0f%s%s", grind->thread,
                                        reading->fragment ? " in " : "",
                                        reading->fragment ? reading->fragment : "");
    reading->continues_process = grind->dump > 1 || grind->thread > 1;
}

static void read_callgrind(struct reading *reading, struct input *input)
{
    struct callgrind grind = {.input = input,
                              .wanted_event = reading->options->event,
                              .position_count = 1,
                              .context = NO_INDEX,
                              .summary = ABSENT,
                              .totals = ABSENT,
                              .costs = {.pool = input->pool}};
    struct numbered_names *tables[] = {&grind.objects, &grind.files, &grind.functions};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        name_index(&grind, tables[i], span_of("???"));
        tables[i]->names.at[0] = NO_SPAN;
    }
    for (struct span line; input_line(input, &line);)
        read_line(&grind, line);
    check_total(&grind);
    describe_fragment(&grind, reading);
    struct costs *costs = costs_new(reading, input, meaning_of(input->pool, grind.event));
    costs->period = 0;
    grind_finish(&grind.costs, costs);
    struct profile *profile = costs_finish(costs);
    profile_set_fact(profile, FACT_EVENT, span_of(grind.event));
    profile_set_fact(profile, FACT_COMMAND, span_of(grind.command));
}

/* Nothing but comments and `key: value` lines come before `events:`. */
static bool recognises(struct span head)
{
    while (head.length) {
        struct span line = span_trim(head_take_line(&head)), rest = line;
        if (span_starts(line, "events:"))
            return true;
        bool is_header = span_strip_leading(&rest, is_lower) && span_starts(rest, ":");
        if (line.length && line.at[0] != '#' && !is_header)
            return false;
    }
    return false;
}

const struct reader callgrind_reader = {
    .name = "callgrind", .recognises = recognises, .read = read_callgrind};
