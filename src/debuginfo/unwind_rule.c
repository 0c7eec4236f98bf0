#include "debuginfo/unwind_rule.h"

#include <stdlib.h>

/* Reads the expressions that compilers emit: a register and an offset, and at most one load. */
static bool read_expression(const Dwarf_Op *ops, size_t count, struct register_rule *rule)
{
    *rule = (struct register_rule){.base = REGISTER_FRAME};
    for (const Dwarf_Op *op = ops; op < ops + count; op++) {
        if (rule->is_in_memory)
            return false;
        if (op->atom >= DW_OP_breg0 && op->atom < DW_OP_breg0 + REGISTER_COUNT)
            *rule = (struct register_rule){(int32_t)op->number, (uint8_t)(op->atom - DW_OP_breg0),
                                           false};
        else if (op->atom == DW_OP_bregx && op->number < REGISTER_COUNT)
            *rule = (struct register_rule){(int32_t)op->number2, (uint8_t)op->number, false};
        else if (op->atom == DW_OP_plus_uconst)
            rule->offset = (int32_t)((uint32_t)rule->offset + (uint32_t)op->number);
        else if (op->atom == DW_OP_deref)
            rule->is_in_memory = true;
        else if (op->atom != DW_OP_call_frame_cfa)
            return false;
    }
    return count;
}

static bool read_frame(Dwarf_Frame *frame, struct register_rule *rule)
{
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_frame_cfa(frame, &ops, &count))
        return false;
    /* A stub's expression goes on to allow for a push that only its first call makes. */
    bool is_stub = count > 2 && ops[1].atom == DW_OP_breg0 + REGISTER_RETURN_ADDRESS;
    return read_expression(ops, is_stub ? 1 : count, rule) && rule->base != REGISTER_FRAME;
}

/* Tells whether the register was saved. If not, the caller's is the same. */
static bool read_register(Dwarf_Frame *frame, uint8_t number, struct register_rule *rule)
{
    Dwarf_Op room[3], *ops;
    size_t count;
    bool is_saved = !dwarf_frame_register(frame, number, room, &ops, &count) && count &&
                    read_expression(ops, count, rule) && !rule->is_in_memory;
    if (is_saved)
        rule->is_in_memory = true;
    else
        *rule = (struct register_rule){
            .base = number == REGISTER_STACK_POINTER ? (uint8_t)REGISTER_FRAME : number};
    return is_saved;
}

bool unwind_rule_find(Dwarf_CFI *frames, uint64_t address, struct unwind_rule *rule)
{
    Dwarf_Frame *frame;
    if (!frames || dwarf_cfi_addrframe(frames, address, &frame))
        return false;
    for (int number = 0; number < REGISTER_RETURN_ADDRESS; number++)
        read_register(frame, (uint8_t)number, &rule->registers[number]);
    bool found =
        read_frame(frame, &rule->frame) &&
        read_register(frame, REGISTER_RETURN_ADDRESS, &rule->registers[REGISTER_RETURN_ADDRESS]);
    free(frame);
    return found;
}
