#include "code/features.h"

#include "base/map.h"
#include "base/number.h"

enum {
    VECTOR_WIDTHS = 3, /* They are 128, 256 and 512 bits. */
    NARROWEST_BITS = 128
};

/* The instructions of one pass through a loop. */
struct pass {
    const struct control_flow *flow;
    const struct cycle *cycle;
    VEC(struct operation) operations;
};

static bool is_floating(const struct operation *operation)
{
    return operation->element_bytes;
}

static double lanes_of(const struct operation *operation)
{
    return operation->vector_bits ? operation->vector_bits / (8.0 * operation->element_bytes) : 1;
}

/* An indexed access is to a local array, and is no sign of too few registers. */
static bool uses_stack(const struct pass *pass, struct memory_access access)
{
    return access.bytes && access.index == NO_GENERAL_REGISTER &&
           (access.base == GENERAL_STACK_POINTER ||
            (access.base == GENERAL_FRAME_POINTER && pass->flow->has_frame_pointer));
}

static double count_kind(const struct pass *pass, enum operation_kind kind)
{
    double count = 0;
    VEC_EACH (operation, pass->operations)
        count += operation->kind == kind;
    return count;
}

/* Returns the commonest width of the vector instructions that do the loop's work, or 0. */
static double commonest_width(const struct pass *pass, bool has_floating)
{
    size_t counts[VECTOR_WIDTHS] = {0}, best = 0;
    VEC_EACH (operation, pass->operations) {
        bool stores = operation->access.is_store && !uses_stack(pass, operation->access);
        bool works = has_floating ? is_floating(operation)
                                  : operation->kind == OPERATION_PACKED_INTEGER || stores;
        for (size_t i = 0; works && i < VECTOR_WIDTHS; i++)
            counts[i] += operation->vector_bits == NARROWEST_BITS << i;
    }
    for (size_t i = 1; i < VECTOR_WIDTHS; i++)
        best = counts[i] >= counts[best] ? i : best;
    return counts[best] ? NARROWEST_BITS << best : 0;
}

/* Scalar code copies structs through vector registers too, but mostly in loops that test more. */
static bool is_mostly_vector_code(const struct pass *pass)
{
    size_t vectors = 0, branches = 0;
    VEC_EACH (operation, pass->operations)
        vectors += operation->vector_bits > 0;
    VEC_EACH (index, pass->cycle->own)
        branches += pass->flow->instructions.at[*index].flow == FLOW_BRANCH;
    return 4 * vectors >= pass->operations.count &&
           (count_kind(pass, OPERATION_PACKED_INTEGER) > 0 || branches == 1);
}

static void count_vectors(const struct pass *pass, double *features)
{
    double packed = 0, scalar = 0, scalar_additions = 0, most_lanes = 0;
    VEC_EACH (operation, pass->operations) {
        if (!is_floating(operation))
            continue;
        double count = lanes_of(operation) * (operation->kind == OPERATION_FMA ? 2 : 1);
        *(operation->vector_bits ? &packed : &scalar) += count;
        scalar_additions += !operation->vector_bits && operation->kind == OPERATION_ADD;
        most_lanes = fmax(most_lanes, lanes_of(operation));
    }
    double all = packed + scalar, width = commonest_width(pass, all > 0);
    /* To keep a sum in order, GCC computes its terms in vectors and adds them one at a time. */
    bool adds_lanes = packed > 0 && scalar_additions == scalar && scalar >= most_lanes;
    bool is_vectorised = all > 0 ? packed >= scalar || adds_lanes : is_mostly_vector_code(pass);
    features[LOOP_OPERATIONS] = all;
    features[LOOP_VECTOR_BITS] = is_vectorised ? width : 0;
    features[LOOP_LANE_ADDITIONS] = adds_lanes ? scalar_additions : 0;
    if (all > 0)
        features[LOOP_PACKED] = round(100 * packed / all);
    else
        features[LOOP_PACKED] = features[LOOP_VECTOR_BITS] > 0 ? 100 : 0;
}

/* Fills in how far each register moves in a pass. That is NaN unless only constants are added. */
static void find_steps(const struct pass *pass, double steps[GENERAL_REGISTERS + 1])
{
    VEC_EACH (operation, pass->operations)
        for (size_t i = 0; i < GENERAL_REGISTERS; i++)
            if (operation->written >> i & 1)
                steps[i] += operation->step ? (double)operation->step : ABSENT;
}

/* Returns the size of the numbers that the loop works on, or NaN if they are not all one size. */
static double element_bytes(const struct pass *pass, const double *steps, bool has_floating)
{
    double size = 0;
    VEC_EACH (operation, pass->operations) {
        struct memory_access access = operation->access;
        bool moves = access.bytes && (steps[access.base] != 0 || steps[access.index] != 0);
        if (has_floating ? !is_floating(operation) : !moves)
            continue;
        double own = has_floating ? operation->element_bytes : access.bytes;
        if ((size > 0 && own != size) || 8 * own >= NARROWEST_BITS)
            return ABSENT;
        size = own;
    }
    return size > 0 ? size : ABSENT;
}

/*
 * Returns how many elements of its arrays a pass covers. That is NaN unless all the arrays advance
 * alike and the loop touches as many bytes as it passes, which rules out most strides.
 */
static double count_elements(const struct pass *pass, bool has_floating)
{
    double steps[GENERAL_REGISTERS + 1] = {0}, advance = 0;
    double touched[GENERAL_REGISTERS + 1][2] = {{0}}, most_touched = 0;
    find_steps(pass, steps);
    VEC_EACH (operation, pass->operations) {
        struct memory_access access = operation->access;
        double own = fabs(steps[access.base] + access.scale * steps[access.index]);
        if (!access.bytes || !is_known(own) || own == 0)
            continue;
        if (advance > 0 && own != advance)
            return ABSENT;
        advance = own;
        touched[access.base][access.is_store] += access.bytes;
        most_touched = fmax(most_touched, touched[access.base][access.is_store]);
    }
    double elements = advance / element_bytes(pass, steps, has_floating);
    bool is_straight = !pass->cycle->has_inner_loops && !pass->cycle->has_forks;
    return is_straight && most_touched >= advance && elements >= 1 ? floor(elements) : ABSENT;
}

void features_count(struct pool *pool, const struct control_flow *flow, const struct cycle *cycle,
                    double features[LOOP_FEATURE_COUNT])
{
    for (size_t i = 0; i < LOOP_FEATURE_COUNT; i++)
        features[i] = ABSENT;
    if (cycle->is_interpreter)
        return;
    struct pass pass = {.flow = flow, .cycle = cycle};
    double stack_references = 0;
    uint32_t fingerprint = 0;
    VEC_EACH (index, cycle->own) {
        struct operation operation = instruction_operation(&flow->instructions.at[*index]);
        VEC_PUSH(pool, pass.operations, operation);
        stack_references += uses_stack(&pass, operation.access);
        fingerprint = (uint32_t)hash_span(KEY_BYTES(fingerprint).text) + operation.form;
    }
    count_vectors(&pass, features);
    features[LOOP_INSTRUCTIONS] = (double)pass.operations.count;
    features[LOOP_STACK_REFERENCES] = stack_references;
    features[LOOP_DIVISIONS] =
        count_kind(&pass, OPERATION_DIVIDE) + count_kind(&pass, OPERATION_INTEGER_DIVIDE);
    features[LOOP_FMAS] = count_kind(&pass, OPERATION_FMA);
    features[LOOP_GATHERS] = count_kind(&pass, OPERATION_GATHER);
    features[LOOP_ELEMENTS] = count_elements(&pass, features[LOOP_OPERATIONS] > 0);
    features[LOOP_INNERMOST] = !cycle->has_inner_loops;
    features[LOOP_FINGERPRINT] = fingerprint;
}
