/* Decodes x86-64 instructions. No other file knows the library that does it. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* Where execution goes after an instruction. */
enum flow {
    FLOW_NEXT,
    FLOW_CALL,
    FLOW_BRANCH, /* to its target, or to the next instruction */
    FLOW_JUMP,
    FLOW_RETURN,
    FLOW_STOP /* a trap, or a call that never returns */
};

/* This much is quick to decode, and enough to find loops. */
struct instruction {
    const char *bytes;
    uint64_t address;
    uint64_t target; /* of a jump or call; 0 if it is computed while the program runs */
    enum flow flow;
    uint8_t length;
    bool is_padding, sets_frame_pointer;
    bool may_use_table; /* It loads an address, or indexes an array of 4 or 8 bytes an entry. */
};

/* Decodes the first instruction of `bytes`, which lie at `address`. Returns false if it is none. */
bool instruction_decode(struct span bytes, uint64_t address, struct instruction *instruction);

/* Spells the instruction in Intel syntax, without the address that a jump or call goes to. */
const char *instruction_text(struct pool *pool, const struct instruction *instruction);

/* The general registers are numbered as the processor encodes them. */
enum {
    GENERAL_STACK_POINTER = 4,
    GENERAL_FRAME_POINTER = 5,
    GENERAL_REGISTERS = 16,
    NO_GENERAL_REGISTER = GENERAL_REGISTERS
};

enum operation_kind {
    OPERATION_OTHER,
    OPERATION_ADD, /* this and the next three work on floating-point numbers */
    OPERATION_FMA,
    OPERATION_DIVIDE,
    OPERATION_OTHER_FLOATING,
    OPERATION_INTEGER_DIVIDE,
    OPERATION_PACKED_INTEGER,
    OPERATION_GATHER /* or scatter */
};

/* A read or write at base + index * scale + offset. */
struct memory_access {
    int64_t offset;
    uint16_t bytes; /* 0 if the instruction has no operand in memory */
    uint8_t base, index, scale;
    bool is_store;
};

/* What an instruction computes. */
struct operation {
    enum operation_kind kind;
    uint16_t vector_bits;  /* the size of its widest vector operand; 0 for a scalar instruction */
    uint8_t element_bytes; /* the size of one number in floating-point arithmetic; otherwise 0 */
    struct memory_access access;
    uint16_t written;        /* a bit for each general register that it changes */
    int64_t step;            /* the constant that it adds to that register, if it does no more */
    uint64_t address_loaded; /* the fixed address that it puts in that register, or 0 */
    uint32_t form;           /* equal for instructions that differ only in registers and numbers */
};

struct operation instruction_operation(const struct instruction *instruction);
