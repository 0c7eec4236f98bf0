#include <ovdiff/ovdiff.h>

const char *ovdiff_version(void)
{
    return OVDIFF_VERSION;
}
