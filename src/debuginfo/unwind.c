/* Reads call frame information, which says where a function has saved its caller's registers. */
#include "debuginfo/elfutils.h"

/* DWARF gives these numbers to POWER's registers. */
enum {
    POWER_STACK_POINTER = 1,
    POWER_LINK_REGISTER = 65
};

/* Returns the call frame information for an address, which the caller must free, or NULL. */
static Dwarf_Frame *find_frame(const struct debug_info *info, uint64_t address)
{
    Dwarf_Frame *frame;
    bool is_missing = dwarf_cfi_addrframe(info->eh_frame, address, &frame) &&
                      dwarf_cfi_addrframe(dwarf_getcfi(info->dwarf), address, &frame);
    return is_missing ? NULL : frame;
}

bool return_is_unsaved(const struct debug_info *info, uint64_t address)
{
    Dwarf_Frame *frame = find_frame(info, address);
    Dwarf_Op room[3], *ops;
    size_t count;
    bool is_saved = !frame ||
                    dwarf_frame_register(frame, POWER_LINK_REGISTER, room, &ops, &count) ||
                    (count && ops[0].atom != DW_OP_regx);
    bool is_unsaved = !is_saved && !dwarf_frame_cfa(frame, &ops, &count) && count &&
                      (ops[0].number != POWER_STACK_POINTER || ops[0].number2);
    free(frame);
    return is_unsaved;
}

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
    /*
     * A PLT stub's expression is "rsp + 8", plus a term in rip that is 0 except while the stub
     * binds its symbol on the first call. That term is ignored.
     */
    bool is_stub = count > 2 && ops[1].atom == DW_OP_breg0 + REGISTER_RETURN_ADDRESS;
    return read_expression(ops, is_stub ? 1 : count, rule) && rule->base != REGISTER_FRAME;
}

/*
 * Reads the rule for one of the caller's registers, and tells whether the callee saved it in
 * memory. If not, the register is taken to be unchanged, or for the stack pointer, to be
 * REGISTER_FRAME.
 */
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

bool binary_unwind_rule(struct binary *binary, uint64_t address, struct unwind_rule *rule)
{
    debug_info_start_query(binary->debug_info);
    Dwarf_Frame *frame = find_frame(binary->debug_info, address);
    for (int number = 0; frame && number < REGISTER_RETURN_ADDRESS; number++)
        read_register(frame, (uint8_t)number, &rule->registers[number]);
    bool found =
        frame && read_frame(frame, &rule->frame) &&
        read_register(frame, REGISTER_RETURN_ADDRESS, &rule->registers[REGISTER_RETURN_ADDRESS]);
    free(frame);
    debug_info_end_query(binary->debug_info);
    return found;
}
