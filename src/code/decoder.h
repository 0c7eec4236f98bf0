/* Decodes x86-64 instructions. No other file knows the library that does it. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* An instruction's flow says where execution goes after it. */
enum flow {
    FLOW_NEXT,
    FLOW_CALL,
    FLOW_BRANCH, /* A branch goes to its target, or to the next instruction. */
    FLOW_JUMP,
    FLOW_RETURN,
    FLOW_STOP /* Execution stops at a trap, or at a call that never returns. */
};

/* An instruction holds only what is quick to decode, which is enough to find loops. */
struct instruction {
    struct span bytes;
    uint64_t address;
    uint64_t target; /* The target of a jump or call is 0 if it is computed at run time. */
    enum flow flow;
    bool is_padding;
    /* Only a lea, or an operand whose index is scaled by 4 or 8, can refer to a jump table. */
    bool may_use_table;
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
    OPERATION_ADD, /* ADD, FMA and DIVIDE stand for floating-point operations. */
    OPERATION_FMA,
    OPERATION_DIVIDE,
    OPERATION_OTHER_FLOATING,
    OPERATION_INTEGER_DIVIDE,
    OPERATION_PACKED_INTEGER,
    OPERATION_GATHER, /* Scatters count as gathers. */
    OPERATION_KIND_COUNT
};

/* A memory operand is read or written at base + index * scale + offset. */
struct memory_access {
    int64_t offset;
    uint16_t bytes; /* An instruction with no operand in memory accesses 0 bytes. */
    uint8_t base, index, scale;
    bool is_store;
};

/* An operation says what an instruction computes, which takes a full decoding of its operands. */
struct operation {
    enum operation_kind kind;
    uint16_t vector_bits; /* The width is the widest operand's, or 0 for a scalar instruction. */
    /* A floating-point operation has elements of this size, such as 4 for floats. Others have 0. */
    uint8_t element_bytes;
    struct memory_access access;
    uint16_t written; /* Bit i is set if the instruction changes general register i. */
    /* "add rax, 8" has a step of 8, and an operation that adds no constant has 0. */
    int64_t step;
    uint64_t address_loaded; /* A RIP-relative lea loads this address into the written register. */
    /* `shape` hashes the mnemonic and the operands' kinds and sizes, but not their values. */
    uint32_t shape;
};

struct operation instruction_operation(const struct instruction *instruction);
