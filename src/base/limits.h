/*
 * Defines the size limits that the man page states. An input that exceeds one is refused, except
 * that directories deeper than LIMIT_DIRECTORY_DEPTH are just not searched.
 */
#pragma once

#include <stddef.h>

#define KIBIBYTE ((size_t)1 << 10)
#define MEBIBYTE ((size_t)1 << 20)

#define LIMIT_LINE_MIB 64
#define LIMIT_NAME_MIB 1
#define LIMIT_PAGE_MIB 128
#define LIMIT_MARKUP_NAMES_KIB 16
#define LIMIT_MARKUP_ERRORS 500000
#define LIMIT_ATTRIBUTES 256
#define LIMIT_JSON_VALUE_MIB 4
#define LIMIT_INPUT_MEMORY_MIB 400
#define LIMIT_SYMBOLS 2000000
#define LIMIT_RUNS 10000
#define LIMIT_HISTORY_RUNS 200000
#define LIMIT_RECORDED_RUNS 1000
#define LIMIT_SERIES 2000
#define LIMIT_REPEATS 10000
#define LIMIT_PARAMETERS 64
#define LIMIT_COLUMNS 200000
#define LIMIT_EVENTS 1000
#define LIMIT_STACK_DEPTH 65536
#define LIMIT_NESTING 2048
#define LIMIT_DIRECTORY_DEPTH 12
#define LIMIT_LOOPS 100000
