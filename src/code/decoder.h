/* Decodes x86-64 instructions. No other file knows the library that does it. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* Where execution goes after an instruction. */
enum flow {
    FLOW_NEXT,
    FLOW_CALL,
    FLOW_BRANCH, /* A branch goes to its target, or to the next instruction. */
    FLOW_JUMP,
    FLOW_RETURN,
    FLOW_STOP /* Execution stops at a trap, or at a call that never returns. */
};

/* The part of an instruction that is quick to decode, and that is enough to find loops. */
struct instruction {
    struct span bytes;
    uint64_t address;
    uint64_t target; /* The target of a jump or call is 0 if it is computed at run time. */
    enum flow flow;
    bool is_padding;
};

/* Decodes the first instruction of `bytes`, which lie at `address`. Returns false if invalid. */
bool instruction_decode(struct span bytes, uint64_t address, struct instruction *instruction);

/* Prints an instruction in Intel syntax, without the address that a jump or call goes to. */
const char *instruction_text(struct pool *pool, const struct instruction *instruction);

/* The general registers are numbered as the processor encodes them. */
enum {
    GENERAL_STACK_POINTER = 4,
    GENERAL_FRAME_POINTER = 5,
    GENERAL_REGISTERS = 16,
    NO_GENERAL_REGISTER = GENERAL_REGISTERS
};

#define NARROWEST_VECTOR_BITS 128

enum operation_kind {
    OPERATION_OTHER,
    OPERATION_ADD, /* Additions, FMAs and plain divisions here are floating-point ones. */
    OPERATION_FMA,
    OPERATION_DIVIDE,
    OPERATION_OTHER_FLOATING,
    OPERATION_INTEGER_DIVIDE,
    OPERATION_PACKED_INTEGER,
    OPERATION_GATHER, /* Scatters count as gathers. */
    OPERATION_KIND_COUNT
};

/* A read or write at base + index * scale + offset. */
struct memory_access {
    int64_t offset;
    uint16_t bytes; /* An instruction with no operand in memory accesses 0 bytes. */
    uint8_t base, index, scale;
    bool is_store;
};

/* What an instruction computes. */
struct operation {
    enum operation_kind kind;
    uint16_t vector_bits;  /* The widest vector operand counts. A scalar instruction has 0. */
    uint8_t element_bytes; /* Only a floating-point operation has a size of element. */
    struct memory_access access;
    uint16_t written; /* The mask has a bit for each general register that is changed. */
    int64_t step;     /* The step is a constant that is added to the written register, or 0. */
    uint64_t address_loaded; /* A lea of a fixed address puts that in the written register. */
    uint32_t form; /* Instructions that differ only in registers and numbers have the same form. */
};

struct operation instruction_operation(const struct instruction *instruction);
