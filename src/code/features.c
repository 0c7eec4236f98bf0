/* Counts the arithmetic, vectors and stack references in one iteration of a machine loop. */
#include "base/map.h"
#include "base/number.h"
#include "code/control_flow.h"

#define VECTOR_WIDTHS 3 /* Vectors are 128, 256 or 512 bits wide. */

struct iteration {
    VEC(struct operation) operations;
    double of_kind[OPERATION_KIND_COUNT];
    size_t branches, vectors;
    bool has_floating, has_frame_pointer;
};

/*
 * Tells whether a memory access is likely a register spill. A stack access with an index register
 * is taken to be to a local array, and does not count.
 */
static bool uses_stack(const struct iteration *iteration, struct memory_access access)
{
    return access.bytes && access.index == NO_GENERAL_REGISTER &&
           (access.base == GENERAL_STACK_POINTER ||
            (access.base == GENERAL_FRAME_POINTER && iteration->has_frame_pointer));
}

/* Returns the commonest width of the vector instructions that do the loop's work, or 0. */
static double commonest_width(const struct iteration *iteration)
{
    size_t counts[VECTOR_WIDTHS] = {0}, best = 0;
    VEC_EACH (operation, iteration->operations) {
        bool stores = operation->access.is_store && !uses_stack(iteration, operation->access);
        bool works = iteration->has_floating
                         ? operation->element_bytes > 0
                         : operation->kind == OPERATION_PACKED_INTEGER || stores;
        for (size_t i = 0; works && i < VECTOR_WIDTHS; i++)
            counts[i] += operation->vector_bits == NARROWEST_VECTOR_BITS << i;
    }
    for (size_t i = 1; i < VECTOR_WIDTHS; i++)
        best = counts[i] >= counts[best] ? i : best;
    return counts[best] ? NARROWEST_VECTOR_BITS << best : 0;
}

static void count_vectors(const struct iteration *iteration, double *features)
{
    double packed = 0, scalar = 0, scalar_additions = 0, most_lanes = 0;
    VEC_EACH (operation, iteration->operations) {
        if (!operation->element_bytes)
            continue;
        double lanes = fmax(1, operation->vector_bits / (8.0 * operation->element_bytes));
        *(operation->vector_bits ? &packed : &scalar) +=
            operation->kind == OPERATION_FMA ? 2 * lanes : lanes;
        scalar_additions += !operation->vector_bits && operation->kind == OPERATION_ADD;
        most_lanes = fmax(most_lanes, lanes);
    }
    /*
     * Without -ffast-math, GCC may compute a sum's terms in vectors and then add the lanes one at a
     * time. Such a loop is vectorised, although its additions are scalar.
     */
    bool adds_lanes = packed > 0 && scalar_additions == scalar && scalar >= most_lanes;
    /*
     * A loop without floating-point work is vectorised if a quarter of its instructions use
     * vectors. Scalar code also copies structs through vector registers, so the loop must either do
     * packed integer arithmetic or have no branch but its back edge.
     */
    bool is_vector_code =
        4 * iteration->vectors >= iteration->operations.count &&
        (iteration->of_kind[OPERATION_PACKED_INTEGER] > 0 || iteration->branches == 1);
    bool is_vectorised = iteration->has_floating ? packed >= scalar || adds_lanes : is_vector_code;
    features[LOOP_OPERATIONS] = packed + scalar;
    features[LOOP_VECTOR_BITS] = is_vectorised ? commonest_width(iteration) : 0;
    features[LOOP_LANE_ADDITIONS] = adds_lanes ? scalar_additions : 0;
    if (iteration->has_floating)
        features[LOOP_PACKED] = round(100 * packed / (packed + scalar));
    else
        features[LOOP_PACKED] = features[LOOP_VECTOR_BITS] > 0 ? 100 : 0;
}

/* Returns the size of the array elements that a loop works on, or NaN if their sizes differ. */
static double element_bytes(const struct iteration *iteration, const double *steps)
{
    double size = ABSENT;
    VEC_EACH (operation, iteration->operations) {
        struct memory_access access = operation->access;
        bool moves = steps[access.base] != 0 || steps[access.index] != 0;
        double own = iteration->has_floating ? operation->element_bytes : moves * access.bytes;
        if (own == 0)
            continue;
        if ((is_known(size) && own != size) || 8 * own >= NARROWEST_VECTOR_BITS)
            return ABSENT;
        size = own;
    }
    return size;
}

/*
 * Returns how many array elements one iteration covers. The result is NaN unless all pointers
 * advance by the same number of bytes, and the loop accesses that many bytes of some array. A loop
 * over every tenth element fails the second test.
 */
static double count_elements(const struct iteration *iteration)
{
    /* A register's step in one iteration is NaN unless only constants are added to it. */
    double steps[GENERAL_REGISTERS + 1] = {0};
    VEC_EACH (operation, iteration->operations)
        for (size_t i = 0; i < GENERAL_REGISTERS; i++)
            if (operation->written >> i & 1)
                steps[i] += operation->step ? (double)operation->step : ABSENT;
    double touched[GENERAL_REGISTERS + 1][2] = {{0}}, most_touched = 0, advance = 0;
    VEC_EACH (operation, iteration->operations) {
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
    double elements = floor(advance / element_bytes(iteration, steps));
    return most_touched >= advance && is_known(elements) && elements >= 1 ? elements : ABSENT;
}

void features_count(struct pool *pool, const struct control_flow *flow, const struct cycle *cycle,
                    double features[LOOP_FEATURE_COUNT])
{
    for (size_t i = 0; i < LOOP_FEATURE_COUNT; i++)
        features[i] = ABSENT;
    if (cycle->is_interpreter)
        return;
    struct iteration iteration = {.has_frame_pointer = flow->has_frame_pointer};
    double stack_references = 0;
    uint32_t fingerprint = 0;
    VEC_EACH (index, cycle->own) {
        struct operation operation = instruction_operation(&flow->instructions.at[*index]);
        VEC_PUSH(pool, iteration.operations, operation);
        iteration.of_kind[operation.kind]++;
        iteration.branches += flow->instructions.at[*index].flow == FLOW_BRANCH;
        iteration.vectors += operation.vector_bits > 0;
        iteration.has_floating |= operation.element_bytes > 0;
        stack_references += uses_stack(&iteration, operation.access);
        fingerprint = (uint32_t)hash_span(KEY_BYTES(fingerprint).text) + operation.shape;
    }
    count_vectors(&iteration, features);
    features[LOOP_INSTRUCTIONS] = (double)iteration.operations.count;
    features[LOOP_STACK_REFERENCES] = stack_references;
    features[LOOP_DIVISIONS] =
        iteration.of_kind[OPERATION_DIVIDE] + iteration.of_kind[OPERATION_INTEGER_DIVIDE];
    features[LOOP_FMAS] = iteration.of_kind[OPERATION_FMA];
    features[LOOP_GATHERS] = iteration.of_kind[OPERATION_GATHER];
    if (!cycle->has_inner_loops && !cycle->has_forks)
        features[LOOP_ELEMENTS] = count_elements(&iteration);
    features[LOOP_INNERMOST] = !cycle->has_inner_loops;
    features[LOOP_FINGERPRINT] = fingerprint;
}
