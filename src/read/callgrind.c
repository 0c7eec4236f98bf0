/* Reads the files of Valgrind's callgrind and cachegrind. */
#include "read/common/costs.h"
#include "read/readers.h"

#define MOST_POSITIONS 3

/* A line such as "fn=(12) name" gives a name a number, and a later "fn=(12)" uses it. */
struct name_table {
    VEC(struct span) names; /* Index 0 is the empty name, which stands for Valgrind's "???". */
    struct map by_number, by_name;
};

struct function {
    struct span name, object;
    /* The format does not say on which source line a function starts, so guess_start guesses it. */
    struct source_range start;
    double inclusive;
    uint32_t symbol, node;
};

/* A context is a function as one fn= line names it: f, its recursion f'2, or f'caller'main. */
struct context {
    uint32_t function, node;
    struct span callers;
    bool is_recursion;
    double self;
};

/*
 * Costs by line are kept until the end of the file, because a function's symbol includes its first
 * line, which is known only once all of its lines have been read.
 */
struct line_cost {
    uint32_t function, file, line;
    double cost;
};

/* The call graph has a node for each function name, and one more for its recursions (f'2, f'3). */
struct node {
    double self;
    uint32_t first_call; /* A node's calls form a linked list, which NO_INDEX ends. */
    /* find_cycles sets the remaining members. A node that it has not visited has `order` 0. */
    uint32_t order, lowest_reachable;
    uint32_t cycle; /* All nodes of one cycle of calls have the same number here. */
};

struct call {
    uint32_t caller, callee, next;
    double inclusive;
};

struct callgrind {
    struct input *input;
    struct pool *pool;
    const char *wanted_event, *event, *command;
    size_t event_column, position_count, line_position;
    struct name_table objects, files, function_names;
    /* Lines such as fn= and fl= set these members, which apply to the rows of costs that follow. */
    uint32_t object, function_file, file, context, callee;
    /*
     * `positions` has the last row's address, line number or both. If rows have no line number,
     * `line_position` is the index just past their positions, so the line reads as 0.
     */
    uint64_t positions[MOST_POSITIONS + 1];
    bool row_is_call;

    /* A file may hold several dumps, each with the costs of one period of the run. */
    size_t dump_count;
    double dump, thread;
    bool ends_early, promises_totals, has_callers;
    double self, summary, totals;

    VEC(struct function) functions;
    VEC(struct context) contexts;
    VEC(struct line_cost) lines;
    VEC(struct node) nodes;
    VEC(struct call) calls;
    struct map function_index, context_index, node_index;
    /*
     * `line_index` finds a source line in `lines`. To save memory, it is cleared at each fn= line.
     */
    struct map line_index;
};

static uint32_t numbered_name(const struct callgrind *grind, const struct name_table *table,
                              struct span number)
{
    uint32_t index = map_get(&table->by_number, key_text(number));
    if (index == NO_INDEX)
        input_fail(grind->input, "the name (%.*s) is used before it is given", SPAN_BRIEF(number));
    return index;
}

/* Takes the "(12)" off the front of a name and returns its digits, or else an empty text. */
static struct span take_name_number(struct span *name)
{
    if (span_first(*name) != '(' || !is_digit(span_first(span_from(*name, 1))))
        return NO_SPAN;
    return span_from(span_take(name, ')'), 1);
}

/* --compress-mangled spells f'2'main as (7)'2'(3), with the numbers of earlier names. */
static struct span expand_numbers(const struct callgrind *grind, const struct name_table *table,
                                  struct span name)
{
    struct text expanded = {.pool = grind->pool};
    while (name.length) {
        struct span piece = span_take(&name, '\''), number = take_name_number(&piece);
        if (number.length)
            piece = table->names.at[numbered_name(grind, table, number)];
        piece = span_take(&piece, '\'');
        text_printf(&expanded, "%.*s%s", SPAN_ARGS(piece), name.length ? "'" : "");
    }
    return text_span(&expanded);
}

static uint32_t name_index(struct callgrind *grind, struct name_table *table, struct span text)
{
    text = span_trim(text);
    struct span number = take_name_number(&text), name = span_trim(text), rest = name;
    if (number.length && !name.length)
        return numbered_name(grind, table, number);
    if (number.length && take_name_number(&rest).length)
        name = expand_numbers(grind, table, name);
    uint32_t index = *map_insert(grind->pool, &table->by_name, key_text(name), table->names.count);
    if (index == table->names.count)
        VEC_PUSH(grind->pool, table->names, span_copy(grind->pool, name));
    if (number.length)
        *map_insert(grind->pool, &table->by_number, key_text(number), 0) = index;
    return index;
}

static uint32_t node_of(struct callgrind *grind, struct span name, bool is_recursion)
{
    uint32_t node = *map_insert(grind->pool, &grind->node_index, key_numbered(name, is_recursion),
                                grind->nodes.count);
    if (node == grind->nodes.count)
        VEC_PUSH(grind->pool, grind->nodes,
                 (struct node){.first_call = NO_INDEX, .cycle = NO_INDEX});
    return node;
}

/* Takes a name such as f'2'caller'main apart, and leaves the function's own name in `name`. */
static struct context split_name(struct callgrind *grind, struct span *name)
{
    struct span callers = *name;
    *name = span_take(&callers, '\'');
    struct span after_level = callers;
    bool is_recursion = span_all(span_take(&after_level, '\''), is_digit);
    return (struct context){.callers = is_recursion ? after_level : callers,
                            .is_recursion = is_recursion,
                            .node = node_of(grind, *name, is_recursion)};
}

static void enter_context(struct callgrind *grind, struct span name)
{
    struct pool *pool = grind->pool;
    /*
     * Static functions of one name are told apart by their source file. The source file is ignored
     * for cachegrind (whose output names no object file), because it lists one function under every
     * file that has code inlined into it.
     */
    struct key key = {name.length ? name : span_of("[unknown]"),
                      grind->objects.names.at[grind->object],
                      grind->object ? grind->function_file : 0};
    map_clear(pool, &grind->line_index);
    grind->context = *map_insert(pool, &grind->context_index, key, grind->contexts.count);
    if (grind->context < grind->contexts.count)
        return;
    struct context context = split_name(grind, &key.text);
    context.function = *map_insert(pool, &grind->function_index, key, grind->functions.count);
    if (context.function == grind->functions.count)
        VEC_PUSH(pool, grind->functions,
                 (struct function){key.text, key.more, NO_RANGE,
                                   .node = node_of(grind, key.text, false)});
    VEC_PUSH(pool, grind->contexts, context);
    grind->has_callers |= context.callers.length > 0;
}

/*
 * Updates the guess at where a function is defined: the lowest line seen in its first source file.
 * A header gives way to a file that is not a header.
 */
static void guess_start(struct source_range *start, struct span file, uint32_t line)
{
    if (!file.length || !line)
        return;
    if (span_equal(file, start->file)
            ? line < start->first
            : !start->first || (source_file_is_header(start->file) && !source_file_is_header(file)))
        *start = (struct source_range){file, line, line};
}

static void add_cost(struct callgrind *grind, double cost)
{
    struct context *context = &grind->contexts.at[grind->context];
    struct function *function = &grind->functions.at[context->function];
    /* A recursive call's cost is already part of the outer call's inclusive cost. */
    if (!context->is_recursion)
        function->inclusive += cost;
    if (grind->row_is_call) {
        struct span name = grind->function_names.names.at[grind->callee];
        uint32_t callee = split_name(grind, &name).node;
        uint32_t *first = &grind->nodes.at[context->node].first_call;
        VEC_PUSH(grind->pool, grind->calls, (struct call){context->node, callee, *first, cost});
        *first = (uint32_t)grind->calls.count - 1;
        return;
    }
    uint32_t line = (uint32_t)grind->positions[grind->line_position];
    uint32_t at = *map_insert(grind->pool, &grind->line_index, key_pair(grind->file, line),
                              grind->lines.count);
    if (at == grind->lines.count) {
        VEC_PUSH(grind->pool, grind->lines,
                 (struct line_cost){context->function, grind->file, line, 0});
        guess_start(&function->start, grind->files.names.at[grind->file], line);
    }
    grind->lines.at[at].cost += cost;
    grind->nodes.at[context->node].self += cost;
    context->self += cost;
    grind->self += cost;
}

static uint64_t whole_number(const struct callgrind *grind, struct span word)
{
    struct span digits = word;
    uint64_t value = 0, base = span_strip_prefix(&digits, "0x") ? 16 : 10;
    bool is_valid = digits.length;
    for (size_t at = 0; is_valid && at < digits.length; at++) {
        char c = digits.at[at], letter = (char)(c | ' ');
        is_valid =
            (is_digit(c) || (base == 16 && is_hex(letter))) &&
            !__builtin_mul_overflow(value, base, &value) &&
            !__builtin_add_overflow(value, is_digit(c) ? c - '0' : letter - 'a' + 10, &value);
    }
    if (!is_valid)
        input_fail(grind->input, "expected a whole number from 0 up, but found '%.*s'",
                   SPAN_BRIEF(word));
    return value;
}

static struct span word_at(struct span words, size_t index)
{
    while (index--)
        span_take_word(&words);
    return span_take_word(&words);
}

/* Returns the chosen event's cost from a list of one per event, which may omit trailing zeros. */
static double cost_in(const struct callgrind *grind, struct span costs)
{
    if (!grind->event)
        input_fail(grind->input, "costs come before the line that names their events");
    struct span cost = word_at(costs, grind->event_column);
    return cost.length ? (double)whole_number(grind, cost) : 0;
}

/*
 * Reads a row of costs, which starts with its positions: an address, a line number or both. A
 * position is a number, a step such as +3, or * if it has not changed.
 */
static void read_row(struct callgrind *grind, struct span rest)
{
    for (size_t i = 0; i < grind->position_count; i++) {
        struct span position = span_take_word(&rest);
        if (span_is(position, "*"))
            continue;
        if (span_strip_prefix(&position, "+"))
            grind->positions[i] += whole_number(grind, position);
        else if (span_strip_prefix(&position, "-"))
            grind->positions[i] -= whole_number(grind, position);
        else
            grind->positions[i] = whole_number(grind, position);
    }
    double cost = cost_in(grind, rest);
    if (!grind->contexts.count)
        input_fail(grind->input, "a row of costs comes before any fn= line");
    add_cost(grind, cost);
    grind->row_is_call = false;
}

/*
 * Reads a `key=value` line. Keys such as cfn, cfi and jfi describe the target of a call or a jump.
 * They do not change the current function or file, but may define a number for a name.
 */
static void read_name(struct callgrind *grind, struct span key, struct span value)
{
    if (span_is(key, "fn")) {
        uint32_t name = name_index(grind, &grind->function_names, value);
        enter_context(grind, grind->function_names.names.at[name]);
    } else if (span_is(key, "calls")) {
        grind->row_is_call = true;
    } else if (span_in(key, "cfn jfn")) {
        grind->callee = name_index(grind, &grind->function_names, value);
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

/* Returns the index of `wanted` among the words, or the number of words if it is not there. */
static size_t word_index(struct span words, const char *wanted)
{
    size_t index = 0;
    for (struct span word; (word = span_take_word(&words)).length && !span_is_like(word, wanted);)
        index++;
    return index;
}

/* Picks the event of --event, or else Ir (instructions) or the first. All dumps must have it. */
static void choose_event(struct callgrind *grind, struct span events)
{
    const char *wanted = grind->event ? grind->event : grind->wanted_event;
    grind->event_column = word_index(events, wanted ? wanted : "Ir");
    if (!wanted && !word_at(events, grind->event_column).length)
        grind->event_column = 0;
    grind->event = span_copy(grind->pool, word_at(events, grind->event_column)).at;
    if (!*grind->event)
        input_fail(grind->input, "it has no event '%s', only '%.*s'", wanted ? wanted : "Ir",
                   SPAN_BRIEF(events));
}

static void read_header(struct callgrind *grind, struct span key, struct span value)
{
    if (span_is(key, "events")) {
        choose_event(grind, value);
    } else if (span_is(key, "positions")) {
        grind->line_position = word_index(value, "line");
        grind->position_count = word_index(value, "");
        if (!grind->position_count || grind->position_count > MOST_POSITIONS)
            input_fail(grind->input, "expected positions such as 'line' or 'instr line'");
    } else if (span_is(key, "summary")) {
        grind->summary = add_known(grind->summary, cost_in(grind, value));
    } else if (span_is(key, "totals")) {
        grind->totals = add_known(grind->totals, cost_in(grind, value));
    } else if (span_is(key, "creator")) {
        grind->promises_totals = span_starts(value, "callgrind");
    } else if (span_is(key, "part")) {
        grind->dump_count++;
        grind->dump = number_parse(value);
    } else if (span_is(key, "thread")) {
        grind->thread = number_parse(value);
    } else if (span_is(key, "desc") && span_starts(value, "Trigger:")) {
        grind->ends_early = !span_ends(value, "Program termination");
    } else if (span_is(key, "cmd")) {
        grind->command = span_copy(grind->pool, value).at;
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
    struct span value = line, key = span_take_while(&value, is_word);
    if (key.length && span_strip_prefix(&value, "="))
        read_name(grind, key, value);
    else if (key.length && span_strip_prefix(&value, ":"))
        read_header(grind, key, span_trim(value));
    else if (line.length && first != '#')
        input_fail(grind->input, "expected a name or a row of costs, but found '%.*s'",
                   SPAN_BRIEF(line));
}

/* Callgrind's files end with a line of totals, and cachegrind's with a summary. */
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

/*
 * Finds the cycles of the call graph with Tarjan's algorithm for strongly connected components,
 * with a stack in place of recursion. Each node's list of calls is used up.
 */
static void find_cycles(struct callgrind *grind)
{
    id_list path = {0}, unassigned = {0};
    for (uint32_t start = 0, visited = 0; start < grind->nodes.count; start++) {
        if (!grind->nodes.at[start].order)
            VEC_PUSH(grind->pool, path, start);
        while (path.count) {
            uint32_t index = VEC_LAST(path);
            struct node *node = &grind->nodes.at[index];
            if (!node->order) {
                node->order = node->lowest_reachable = ++visited;
                VEC_PUSH(grind->pool, unassigned, index);
            }
            if (node->first_call == NO_INDEX) {
                path.count--;
                while (node->lowest_reachable == node->order && node->cycle == NO_INDEX)
                    grind->nodes.at[unassigned.at[--unassigned.count]].cycle = index;
                continue;
            }
            const struct call *call = &grind->calls.at[node->first_call];
            const struct node *callee = &grind->nodes.at[call->callee];
            if (!callee->order) {
                VEC_PUSH(grind->pool, path, call->callee);
                continue;
            }
            if (callee->cycle == NO_INDEX && callee->lowest_reachable < node->lowest_reachable)
                node->lowest_reachable = callee->lowest_reachable;
            node->first_call = call->next;
        }
    }
}

/*
 * With --separate-recs=1 nothing marks a recursion, so its calls are counted at every level. A
 * function's inclusive cost is therefore capped at the self cost of its cycle in the call graph,
 * plus the cost of the calls that leave the cycle.
 */
static void set_inclusive_costs(struct callgrind *grind, struct costs *costs)
{
    find_cycles(grind);
    const struct node *nodes = grind->nodes.at;
    double *cycle_costs = POOL_ARRAY(grind->pool, double, grind->nodes.count);
    VEC_EACH (node, grind->nodes)
        cycle_costs[node->cycle] += node->self;
    VEC_EACH (call, grind->calls)
        if (nodes[call->caller].cycle != nodes[call->callee].cycle)
            cycle_costs[nodes[call->caller].cycle] += call->inclusive;
    VEC_EACH (function, grind->functions)
        costs_set_inclusive(costs, function->symbol,
                            fmin(function->inclusive, cycle_costs[nodes[function->node].cycle]));
}

/*
 * Adds call paths, which a file has only with --separate-callers=N. Stacks deeper than N are
 * truncated, and if those have 1% of the cost, all paths are dropped. A stack counts as whole if
 * its outermost function also occurs with no callers.
 */
static void add_paths(struct callgrind *grind, struct costs *costs)
{
    struct map symbol_by_name = {0}, outermost = {0};
    VEC_EACH (context, grind->contexts) {
        const struct function *function = &grind->functions.at[context->function];
        map_insert(grind->pool, &symbol_by_name, key_text(function->name), function->symbol);
        if (!context->callers.length)
            map_add(grind->pool, &outermost, key_text(function->name));
    }
    id_list frames = {0};
    double whole = 0, truncated = 0;
    VEC_EACH (context, grind->contexts) {
        struct span caller = NO_SPAN;
        frames.count = 0;
        VEC_PUSH(grind->pool, frames, grind->functions.at[context->function].symbol);
        for (struct span rest = context->callers; rest.length;) {
            uint32_t symbol = map_get(&symbol_by_name, key_text(caller = span_take(&rest, '\'')));
            if (symbol != NO_INDEX)
                VEC_PUSH(grind->pool, frames, symbol);
        }
        costs_add_path(costs, &frames, context->self);
        if (map_get(&outermost, key_text(caller)) != NO_INDEX)
            whole += context->self;
        else if (caller.length)
            truncated += context->self;
    }
    if (truncated >= 0.01 * whole)
        costs_drop_paths(costs);
}

static void add_profile(struct callgrind *grind, struct reading *reading)
{
    const char *unit = strcmp(grind->event, "Ir") != 0
                           ? pool_printf(grind->pool, "%s events", grind->event)
                           : "simulated instructions";
    struct costs *costs = costs_new(reading, grind->input, COSTS_EVENTS, unit);
    costs->period = 0;
    VEC_EACH (function, grind->functions) {
        function->start.file = span_base_name(function->start.file);
        function->symbol =
            costs_symbol(costs, function->name, function->object,
                         span_of(source_range_spelling(grind->pool, function->start)));
    }
    if (grind->calls.count)
        set_inclusive_costs(grind, costs);
    VEC_EACH (line, grind->lines)
        if (line->cost > 0)
            costs_add(costs,
                      costs_line(costs, grind->functions.at[line->function].symbol,
                                 grind->files.names.at[line->file], line->line),
                      line->cost);
    if (grind->has_callers)
        add_paths(grind, costs);
    struct profile *profile = costs_finish(costs);
    profile_set_fact(profile, FACT_EVENT, span_of(grind->event));
    profile_set_fact(profile, FACT_COMMAND, span_of(grind->command));
}

/* Valgrind can write a file for each thread, and for each dump in the course of a run. */
static void describe_fragment(const struct callgrind *grind, struct reading *reading)
{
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
                              .pool = input->pool,
                              .wanted_event = reading->options->event,
                              .position_count = 1,
                              .summary = ABSENT,
                              .totals = ABSENT};
    struct name_table *tables[] = {&grind.objects, &grind.files, &grind.function_names};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        VEC_PUSH(grind.pool, tables[i]->names, NO_SPAN);
        map_insert(grind.pool, &tables[i]->by_name, key_string("???"), 0);
    }
    for (struct span line; input_line(input, &line);)
        read_line(&grind, line);
    check_total(&grind);
    if (grind.dump_count == 1)
        describe_fragment(&grind, reading);
    add_profile(&grind, reading);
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
