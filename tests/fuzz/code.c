/* Finds and describes the loops of any bytes, and makes each loop a row. */
#include "code/control_flow.h"
#include "fuzz.h"

enum {
    START = 0x1000
};

static bool recognises(struct span head)
{
    return head.length;
}

static struct span bytes_at(void *program, uint64_t address)
{
    return span_from(*(const struct span *)program, address - START);
}

static bool never_returns(void *program, uint64_t callee)
{
    return !control_flow_can_return((struct code_range){callee, bytes_at(program, callee)});
}

static void read_code(struct reading *reading, struct input *input)
{
    struct span bytes = input_head(input);
    struct function_code code = {{START, bytes}, bytes_at, never_returns, &bytes};
    struct control_flow flow;
    if (!control_flow_find(input->pool, &code, &flow) || !flow.cycles.count)
        input_fail(input, "there is no loop");
    struct profile *profile = reading_add_run(reading, NO_SPAN);
    uint32_t function = reading_symbol(reading, input, span_of("f"), NO_SPAN, NO_SPAN);
    struct values values;
    values_clear(&values);
    values.of[METRIC_COVERAGE] = 100 / (double)flow.cycles.count;
    VEC_EACH (cycle, flow.cycles) {
        struct loop loop = {.id = (double)cycle->header, .is_decoded = true};
        features_count(input->pool, &flow, cycle, loop.features);
        VEC_EACH (index, cycle->own) {
            const char *text = instruction_text(input->pool, &flow.instructions.at[*index]);
            VEC_PUSH(input->pool, loop.listing, (struct listed_instruction){0, text});
        }
        struct place place = {.whole = function, .loop = symbols_add_loop(reading->symbols, &loop)};
        profile_add_row(profile, reading_place(reading, input, &place), &values);
    }
}

const struct reader code_reader = {.name = "code", .recognises = recognises, .read = read_code};
