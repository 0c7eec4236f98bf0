#include "code/decoder.h"

#include <Zydis/Zydis.h>

struct decoded {
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* Decoding the operands takes most of the time, so they are skipped if `operands` is NULL. */
static bool decode(struct span bytes, ZydisDecodedInstruction *instruction,
                   ZydisDecodedOperand *operands)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return ZYAN_SUCCESS(
        operands
            ? ZydisDecoderDecodeFull(&decoder, bytes.at, bytes.length, instruction, operands)
            : ZydisDecoderDecodeInstruction(&decoder, NULL, bytes.at, bytes.length, instruction));
}

static enum flow flow_of(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_CALL:
        return FLOW_CALL;
    case ZYDIS_CATEGORY_COND_BR:
        return FLOW_BRANCH;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return FLOW_JUMP;
    case ZYDIS_CATEGORY_RET:
        return FLOW_RETURN;
    default:
        break;
    }
    bool traps =
        decoded->mnemonic == ZYDIS_MNEMONIC_UD1 || decoded->mnemonic == ZYDIS_MNEMONIC_UD2 ||
        decoded->mnemonic == ZYDIS_MNEMONIC_INT3 || decoded->mnemonic == ZYDIS_MNEMONIC_HLT;
    return traps ? FLOW_STOP : FLOW_NEXT;
}

bool instruction_decode(struct span bytes, uint64_t address, struct instruction *instruction)
{
    ZydisDecodedInstruction decoded;
    if (!decode(bytes, &decoded, NULL))
        return false;
    *instruction = (struct instruction){.bytes = span_head(bytes, decoded.length),
                                        .address = address,
                                        .flow = flow_of(&decoded),
                                        .is_padding = decoded.mnemonic == ZYDIS_MNEMONIC_NOP};
    instruction->may_use_table =
        decoded.mnemonic == ZYDIS_MNEMONIC_LEA || 1U << decoded.raw.sib.scale >= sizeof(int32_t);
    if (decoded.raw.imm[0].is_relative)
        instruction->target = address + decoded.length + decoded.raw.imm[0].value.u;
    return true;
}

const char *instruction_text(struct pool *pool, const struct instruction *instruction)
{
    struct decoded decoded;
    if (!decode(instruction->bytes, &decoded.instruction, decoded.operands))
        return "?";
    if (instruction->target)
        return ZydisMnemonicGetString(decoded.instruction.mnemonic);
    ZydisFormatter formatter;
    ZydisFormatterInit(&formatter, ZYDIS_FORMATTER_STYLE_INTEL);
    formatter.hex_uppercase = false;
    formatter.disp_padding = formatter.imm_padding = ZYDIS_PADDING_DISABLED;
    formatter.imm_signedness = ZYDIS_SIGNEDNESS_AUTO;
    char text[256] = "";
    ZydisFormatterFormatInstruction(&formatter, &decoded.instruction, decoded.operands,
                                    decoded.instruction.operand_count_visible, text, sizeof text,
                                    ZYDIS_RUNTIME_ADDRESS_NONE, NULL);
    return pool_copy(pool, text, strlen(text));
}

static uint8_t general_register(ZydisRegister name)
{
    ZydisRegister whole = ZydisRegisterGetLargestEnclosing(ZYDIS_MACHINE_MODE_LONG_64, name);
    return ZydisRegisterGetClass(whole) == ZYDIS_REGCLASS_GPR64 ? (uint8_t)ZydisRegisterGetId(whole)
                                                                : NO_GENERAL_REGISTER;
}

/* An instruction such as "pxor xmm0, xmm0" only clears a register, and is no vector arithmetic. */
static bool has_equal_sources(const struct decoded *decoded)
{
    size_t count = decoded->instruction.operand_count_visible;
    const ZydisDecodedOperand *end = decoded->operands + count;
    return count >= 2 && end[-1].type == ZYDIS_OPERAND_TYPE_REGISTER &&
           end[-2].type == ZYDIS_OPERAND_TYPE_REGISTER && end[-1].reg.value == end[-2].reg.value;
}

/* Classifies an instruction by its mnemonic, as Zydis gives even scalar ones vector operands. */
static void classify(const struct decoded *decoded, struct operation *operation)
{
    static const struct {
        enum operation_kind kind;
        const char *prefixes;
    } floating[] = {{OPERATION_ADD, "add sub hadd hsub"},
                    {OPERATION_FMA, "fmadd fmsub fnmadd fnmsub"},
                    {OPERATION_DIVIDE, "div"},
                    {OPERATION_OTHER_FLOATING, "mul min max sqrt rcp rsqrt round rndscale"}};
    struct span name = span_of(ZydisMnemonicGetString(decoded->instruction.mnemonic));
    span_strip_prefix(&name, "v");
    /* A suffix such as "pd" or "ss" says packed or scalar, then double, single or half. */
    struct span suffix = span_from(name, name.length - 2);
    for (size_t i = 0; i < COUNT_OF(floating) && span_in(suffix, "ph ps pd sh ss sd"); i++) {
        if (!span_starts_in(name, floating[i].prefixes))
            continue;
        const char *sizes = "hsd";
        operation->kind = floating[i].kind;
        operation->element_bytes = (uint8_t)(2 << (strchr(sizes, span_last(suffix)) - sizes));
        if (span_first(suffix) == 's')
            operation->vector_bits = 0;
        return;
    }
    if (span_in(name, "div idiv"))
        operation->kind = OPERATION_INTEGER_DIVIDE;
    else if (span_starts_in(name, "gather pgather scatter pscatter"))
        operation->kind = OPERATION_GATHER;
    else if (span_starts_in(name, "padd psub pmul pmadd pmin pmax pavg pabs psad pcmp pand por "
                                  "pxor psll psrl psra pdp") &&
             !has_equal_sources(decoded))
        operation->kind = OPERATION_PACKED_INTEGER;
    else if (operation->access.bytes && 8 * operation->access.bytes < NARROWEST_VECTOR_BITS)
        operation->vector_bits = 0;
}

static void read_address(const struct instruction *instruction, const ZydisDecodedOperand *operand,
                         struct operation *operation)
{
    const ZydisDecodedOperandMem *memory = &operand->mem;
    uint8_t base = general_register(memory->base);
    if (memory->type != ZYDIS_MEMOP_TYPE_AGEN)
        operation->access =
            (struct memory_access){.offset = memory->disp.value,
                                   .bytes = operand->size / 8,
                                   .base = base,
                                   .index = general_register(memory->index),
                                   .scale = memory->scale,
                                   .is_store = operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE};
    else if (memory->base == ZYDIS_REGISTER_RIP)
        operation->address_loaded =
            instruction->address + instruction->bytes.length + (uint64_t)memory->disp.value;
    else if (!memory->index && operation->written == 1U << base)
        operation->step = memory->disp.value;
}

static int64_t constant_added(const struct decoded *decoded)
{
    const ZydisDecodedOperand *source = &decoded->operands[1];
    bool is_constant = source->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    switch (decoded->instruction.mnemonic) {
    case ZYDIS_MNEMONIC_INC:
        return 1;
    case ZYDIS_MNEMONIC_DEC:
        return -1;
    case ZYDIS_MNEMONIC_ADD:
        return is_constant ? source->imm.value.s : 0;
    case ZYDIS_MNEMONIC_SUB:
        return is_constant ? -source->imm.value.s : 0;
    default:
        return 0;
    }
}

static void read_register(const ZydisDecodedOperand *operand, struct operation *operation)
{
    uint8_t general = general_register(operand->reg.value);
    if (general != NO_GENERAL_REGISTER && operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
        operation->written |= (uint16_t)(1U << general);
    uint16_t bits = ZydisRegisterGetWidth(ZYDIS_MACHINE_MODE_LONG_64, operand->reg.value);
    if (bits >= NARROWEST_VECTOR_BITS && bits > operation->vector_bits)
        operation->vector_bits = bits;
}

struct operation instruction_operation(const struct instruction *instruction)
{
    struct decoded decoded = {0};
    if (!decode(instruction->bytes, &decoded.instruction, decoded.operands))
        return (struct operation){0};
    struct operation operation = {.step = constant_added(&decoded),
                                  .shape = decoded.instruction.mnemonic};
    for (size_t i = 0; i < decoded.instruction.operand_count; i++) {
        const ZydisDecodedOperand *operand = &decoded.operands[i];
        if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
            read_register(operand, &operation);
        if (i >= decoded.instruction.operand_count_visible)
            continue;
        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            read_address(instruction, operand, &operation);
        operation.shape = operation.shape * 31 + operand->type;
        if (operand->type != ZYDIS_OPERAND_TYPE_IMMEDIATE)
            operation.shape = operation.shape * 31 + operand->size;
    }
    classify(&decoded, &operation);
    return operation;
}
