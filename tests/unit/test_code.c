/* Loops in small pieces of x86-64 code. The comments give each piece in assembly. */
#include "base/map.h"
#include "code/control_flow.h"
#include "support.h"

enum {
    BODY = 0x1000,
    TABLE = 0x2000,
    ABORT = 0x3000
};

#define BYTES(text) ((struct span){text, sizeof(text) - 1})

struct example {
    struct span body, table;
    bool is_decoded;
    struct control_flow flow;
};

static struct pool *examples_pool;

static struct span table_bytes(void *program, uint64_t address)
{
    return address >= TABLE ? span_from(((struct example *)program)->table, address - TABLE)
                            : NO_SPAN;
}

static bool is_abort(void *program, uint64_t callee)
{
    (void)program;
    return callee == ABORT;
}

static void find_flow(struct pool *pool, void *context)
{
    struct example *example = context;
    struct function_code code = {{BODY, example->body}, table_bytes, is_abort, example};
    example->is_decoded = control_flow_find(pool, &code, &example->flow);
}

static struct example analysed(struct example example)
{
    if (examples_pool)
        pool_free(examples_pool);
    examples_pool = pool_build(find_flow, &example, NULL);
    ck_assert(examples_pool);
    return example;
}

static struct control_flow flow_of(struct span body)
{
    struct example example = analysed((struct example){.body = body});
    ck_assert(example.is_decoded);
    return example.flow;
}

START_TEST(an_inner_loop_is_not_part_of_its_parents_own_code)
{
    /* outer: inc %eax; inner: nop; dec %ecx; jne inner; dec %edx; jne outer; ret */
    struct control_flow flow = flow_of(BYTES("\xff\xc0\x90\xff\xc9\x75\xfb\xff\xca\x75\xf5\xc3"));
    ck_assert_uint_eq(flow.cycles.count, 2);
    const struct cycle *outer = &flow.cycles.at[0], *inner = &flow.cycles.at[1];
    ck_assert(outer->header == BODY && outer->parent == NO_INDEX && outer->has_inner_loops);
    ck_assert(inner->header == BODY + 2 && inner->parent == 0 && !inner->has_inner_loops);
    ck_assert(outer->own.count == 3 && inner->own.count == 2);
    ck_assert_uint_eq(flow.cycle_of[6], NO_INDEX);
}
END_TEST

START_TEST(a_backward_jump_need_not_be_a_loop)
{
    /* je rare; back: ret; rare: inc %eax; jmp back */
    ck_assert_uint_eq(flow_of(BYTES("\x74\x01\xc3\xff\xc0\xeb\xfb")).cycles.count, 0);
}
END_TEST

START_TEST(a_loop_may_have_two_entries)
{
    /* je second; first: inc %eax; second: dec %ecx; jne first; ret */
    struct control_flow flow = flow_of(BYTES("\x74\x02\xff\xc0\xff\xc9\x75\xfa\xc3"));
    ck_assert_uint_eq(flow.cycles.count, 1);
    ck_assert_uint_eq(flow.cycles.at[0].own.count, 3);
}
END_TEST

START_TEST(a_call_that_never_returns_closes_no_loop)
{
    /* start: call abort; jmp start. Then the same with a call of the byte after abort. */
    ck_assert_uint_eq(flow_of(BYTES("\xe8\xfb\x1f\x00\x00\xeb\xf9")).cycles.count, 0);
    ck_assert_uint_eq(flow_of(BYTES("\xe8\xfc\x1f\x00\x00\xeb\xf9")).cycles.count, 1);
    ck_assert(!control_flow_can_return((struct code_range){BODY, BYTES("\x74\x00\x0f\x0b")}));
    ck_assert(control_flow_can_return((struct code_range){BODY, BYTES("\x74\x40\x0f\x0b")}));
}
END_TEST

START_TEST(a_loop_runs_through_a_jump_table)
{
    /*
     * lea table(%rip), %rdx; start: movslq (%rdx,%rcx,4), %rax; add %rdx, %rax; jmp *%rax;
     * first case: jmp start; second case: ret
     */
    struct example example = analysed((struct example){
        .body = BYTES("\x48\x8d\x15\xf9\x0f\x00\x00\x48\x63\x04\x8a\x48\x01\xd0\xff\xe0"
                      "\xeb\xf5\xc3"),
        .table = BYTES("\x10\xf0\xff\xff\x12\xf0\xff\xff")});
    ck_assert_uint_eq(example.flow.cycles.count, 1);
    ck_assert_uint_eq(example.flow.cycles.at[0].own.count, 4);
    ck_assert(!example.flow.cycles.at[0].is_interpreter);
}
END_TEST

START_TEST(code_that_does_not_decode_has_no_loops)
{
    /* start: jne start, followed by a byte that is no instruction, or by half of one. */
    ck_assert(!analysed((struct example){.body = BYTES("\x75\xfe\x06")}).is_decoded);
    ck_assert(!analysed((struct example){.body = BYTES("\x75\xfe\xe8\x00")}).is_decoded);
}
END_TEST

START_TEST(a_huge_function_is_bounded)
{
    /* Each instruction is "jne" to the one before it, so each starts a loop inside the last. */
    static char code[LARGEST_FUNCTION_KIB * 1024 + 2];
    for (size_t i = 0; i < sizeof code; i++)
        code[i] = "\x75\xfc"[i % 2];
    ck_assert_uint_eq(flow_of((struct span){code, 20000}).cycles.count, DEEPEST_LOOP);
    ck_assert(!analysed((struct example){.body = {code, sizeof code}}).is_decoded);
}
END_TEST

static const struct {
    const char *bytes;
    enum operation_kind kind;
    unsigned vector_bits;
} operations[] = {
    {"\xf3\x0f\x58\xc1", OPERATION_ADD, 0},               /* addss %xmm1, %xmm0 */
    {"\x62\xf1\xfd\x48\x58\xc1", OPERATION_ADD, 512},     /* vaddpd %zmm1, %zmm0, %zmm0 */
    {"\xc4\xe2\x7d\xb8\xc1", OPERATION_FMA, 256},         /* vfmadd231ps %ymm1, %ymm0, %ymm0 */
    {"\x66\x0f\x51\xc1", OPERATION_OTHER_FLOATING, 128},  /* sqrtpd %xmm1, %xmm0 */
    {"\x48\xf7\xf9", OPERATION_INTEGER_DIVIDE, 0},        /* idiv %rcx */
    {"\x66\x0f\xef\xc1", OPERATION_PACKED_INTEGER, 128},  /* pxor %xmm1, %xmm0 */
    {"\x66\x0f\xef\xc0", OPERATION_OTHER, 128},           /* pxor %xmm0, %xmm0 */
    {"\xf2\x0f\x11\x07", OPERATION_OTHER, 0},             /* movsd %xmm0, (%rdi) */
    {"\xc4\xe2\x6d\x92\x04\x8f", OPERATION_GATHER, 256}}; /* vgatherdps into %ymm0 */

START_TEST(operations_are_told_apart)
{
    struct instruction instruction;
    ck_assert(instruction_decode(span_of(operations[_i].bytes), BODY, &instruction));
    struct operation operation = instruction_operation(&instruction);
    ck_assert_int_eq(operation.kind, operations[_i].kind);
    ck_assert_uint_eq(operation.vector_bits, operations[_i].vector_bits);
}
END_TEST

void add_code_tests(TCase *tests)
{
    tcase_add_test(tests, an_inner_loop_is_not_part_of_its_parents_own_code);
    tcase_add_test(tests, a_backward_jump_need_not_be_a_loop);
    tcase_add_test(tests, a_loop_may_have_two_entries);
    tcase_add_test(tests, a_call_that_never_returns_closes_no_loop);
    tcase_add_test(tests, a_loop_runs_through_a_jump_table);
    tcase_add_test(tests, code_that_does_not_decode_has_no_loops);
    tcase_add_test(tests, a_huge_function_is_bounded);
    tcase_add_loop_test(tests, operations_are_told_apart, 0, COUNT_OF(operations));
}
