/* Decodes x86-64 instructions. No other file knows the library that does it. */
#pragma once

#include "base/pool.h"
#include "base/span.h"

/* Where execution goes after an instruction. */
enum flow {
    FLOW_NEXT,
    FLOW_CALL,
    FLOW_BRANCH, /* It goes to its target, or to the next instruction. */
    FLOW_JUMP,
    FLOW_RETURN,
    FLOW_STOP /* It is a trap, or a call that never returns. */
};

/* This much is quick to decode, and enough to find loops. */
struct instruction {
    const char *bytes;
    uint64_t address;
    uint64_t target; /* A jump or call goes here. It is 0 if the target is computed at run time. */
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
    OPERATION_ADD, /* This and the next three work on floating-point numbers. */
    OPERATION_FMA,
    OPERATION_DIVIDE,
    OPERATION_OTHER_FLOATING,
    OPERATION_INTEGER_DIVIDE,
    OPERATION_PACKED_INTEGER,
    OPERATION_GATHER /* Scatters count too. */
};

/* A read or write at base + index * scale + offset. */
struct memory_access {
    int64_t offset;
    uint16_t bytes; /* It is 0 if the instruction has no operand in memory. */
    uint8_t base, index, scale;
    bool is_store;
};

/* What an instruction computes. */
struct operation {
    enum operation_kind kind;
    uint16_t vector_bits;  /* This is its widest vector operand, or 0 for a scalar instruction. */
    uint8_t element_bytes; /* This is the size of one floating-point number, or else 0. */
    struct memory_access access;
    uint16_t written;        /* Each general register that it changes has a bit. */
    int64_t step;            /* It adds this constant to that register, and does no more. */
    uint64_t address_loaded; /* It puts this fixed address in that register, unless this is 0. */
    uint32_t form; /* Instructions that differ only in registers and numbers have the same form. */
};

struct operation instruction_operation(const struct instruction *instruction);
