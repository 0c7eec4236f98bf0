/* In a build without elfutils, these functions stand in for those that need it. */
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
