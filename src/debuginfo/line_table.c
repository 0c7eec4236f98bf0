/*
 * Runs a line program, as section 6.2 of DWARF 5 describes it. libdw has a reader too, but it sorts
 * the rows of all sequences together. The rows of a function that the linker dropped start at
 * address 0, so they would mix with the rows of real code.
 */
#include "base/fields.h"
#include "debuginfo/elfutils.h"

struct line_header {
    uint8_t instruction_length, line_range, opcode_base;
    int line_base;
    struct span operand_counts; /* Byte i gives the number of operands of standard opcode i + 1. */
};

struct line_machine {
    struct pool *pool;
    struct line_table *table;
    size_t sequence_start; /* The current sequence of addresses starts at this row. */
    uint64_t address;
    uint32_t file, line;
};

static uint64_t take_leb128(struct fields *fields, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64;) {
        uint8_t byte = fields_u8(fields);
        value |= (uint64_t)(byte & 0x7f) << shift;
        shift += 7;
        if (!(byte & 0x80))
            return is_signed && byte & 0x40 && shift < 64 ? value | UINT64_MAX << shift : value;
    }
    return value;
}

/* Takes the header off a line program, so that only its opcodes are left. */
static bool take_header(struct fields *program, struct line_header *header)
{
    uint64_t length = fields_u32(program);
    bool is_64_bit = length == UINT32_MAX;
    program->rest = fields_take(program, is_64_bit ? fields_u64(program) : length, 1);
    uint16_t version = fields_u16(program);
    fields_take(program, version >= 5 ? 2 : 0, 1); /* Skip the sizes of addresses and segments. */
    struct fields fields = {
        fields_take(program, is_64_bit ? fields_u64(program) : fields_u32(program), 1), false};
    header->instruction_length = fields_u8(&fields);
    fields_take(&fields, version >= 4 ? 2 : 1, 1); /* Skip the VLIW width and default_is_stmt. */
    int base = fields_u8(&fields);
    header->line_base = base > INT8_MAX ? base - 256 : base;
    header->line_range = fields_u8(&fields);
    header->opcode_base = fields_u8(&fields);
    header->operand_counts = fields_take(&fields, header->opcode_base - 1U, 1);
    return !fields.overran && header->line_range && version >= 2 && version <= 5;
}

static void add_row(struct line_machine *machine)
{
    struct line_table *table = machine->table;
    if (table->rows.count == machine->sequence_start ||
        VEC_LAST(table->rows).address != machine->address)
        VEC_PUSH(machine->pool, table->rows,
                 (struct line_row){machine->address, machine->file, machine->line, 0, 0});
    VEC_LAST(table->rows).file = machine->file;
    VEC_LAST(table->rows).line = machine->line;
}

static void end_sequence(struct line_machine *machine)
{
    struct line_table *table = machine->table;
    add_row(machine);
    if (!code_was_linked(table->rows.at[machine->sequence_start].address, machine->address))
        table->rows.count = machine->sequence_start;
    for (size_t i = machine->sequence_start; i + 1 < table->rows.count; i++)
        ranges_add(machine->pool, &table->code, table->rows.at[i].address,
                   table->rows.at[i + 1].address, i);
    *machine = (struct line_machine){machine->pool, table, table->rows.count, 0, 1, 1};
}

static void run_extended_opcode(struct line_machine *machine, struct fields *program)
{
    struct fields operands = {fields_take(program, take_leb128(program, false), 1), false};
    uint8_t opcode = fields_u8(&operands);
    if (opcode == DW_LNE_end_sequence)
        end_sequence(machine);
    else if (opcode == DW_LNE_set_address)
        machine->address = operands.rest.length == sizeof(uint32_t) ? fields_u32(&operands)
                                                                    : fields_u64(&operands);
}

static void run_opcode(struct line_machine *machine, const struct line_header *header,
                       struct fields *program)
{
    uint8_t opcode = fields_u8(program);
    uint64_t instructions = 0;
    if (opcode >= header->opcode_base) {
        int special = opcode - header->opcode_base;
        machine->address += (uint64_t)(special / header->line_range) * header->instruction_length;
        machine->line += (uint32_t)(header->line_base + special % header->line_range);
        add_row(machine);
    } else if (!opcode) {
        run_extended_opcode(machine, program);
    } else if (opcode == DW_LNS_copy) {
        add_row(machine);
    } else if (opcode == DW_LNS_advance_pc) {
        instructions = take_leb128(program, false);
    } else if (opcode == DW_LNS_const_add_pc) {
        instructions = (uint64_t)((UINT8_MAX - header->opcode_base) / header->line_range);
    } else if (opcode == DW_LNS_fixed_advance_pc) {
        machine->address += fields_u16(program);
    } else if (opcode == DW_LNS_advance_line) {
        machine->line += (uint32_t)take_leb128(program, true);
    } else if (opcode == DW_LNS_set_file) {
        machine->file = (uint32_t)take_leb128(program, false);
    } else {
        for (uint8_t count = (uint8_t)header->operand_counts.at[opcode - 1]; count; count--)
            take_leb128(program, false);
    }
    machine->address += instructions * header->instruction_length;
}

bool line_table_read(struct pool *pool, struct span bytes, struct line_table *table)
{
    struct fields program = {bytes, false};
    struct line_header header;
    if (!take_header(&program, &header))
        return false;
    struct line_machine machine = {pool, table, 0, 0, 1, 1};
    while (program.rest.length)
        run_opcode(&machine, &header, &program);
    ranges_sort(&table->code);
    return !program.overran && machine.sequence_start == table->rows.count;
}
