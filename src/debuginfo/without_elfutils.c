/* Stands in for the rest of this folder in a build without elfutils. */
#include "debuginfo/binary.h"

bool binaries_can_be_read(void)
{
    return false;
}

struct binary_search binary_find(struct pool *pool, const struct binary_evidence *evidence)
{
    (void)pool, (void)evidence;
    return (struct binary_search){0};
}

struct binary *binary_open(struct pool *pool, const char *path, bool reads_debug_info)
{
    (void)pool, (void)path, (void)reads_debug_info;
    return NULL;
}

bool binary_is_stripped(const struct binary *binary)
{
    (void)binary;
    return false;
}

uint64_t binary_address(const struct binary *binary, uint64_t offset)
{
    (void)binary;
    return offset;
}

bool binary_is_x86_64(const struct binary *binary)
{
    (void)binary;
    return false;
}

struct span binary_bytes_at(const struct binary *binary, uint64_t address)
{
    (void)binary, (void)address;
    return NO_SPAN;
}

struct binary_symbol binary_symbol_at(const struct binary *binary, uint64_t address)
{
    (void)binary, (void)address;
    return (struct binary_symbol){0};
}

void binary_locate(struct binary *binary, uint64_t address, struct code_location *location)
{
    (void)binary, (void)address;
    code_location_start(location, NULL);
}

bool binary_unwind_rule(struct binary *binary, uint64_t address, struct unwind_rule *rule)
{
    (void)binary, (void)address, (void)rule;
    return false;
}
