/* Stands in for the C library, whose inner symbols most systems strip. */
#define FUNCTION(name)                                                                             \
    __asm__(".text; .globl " #name "; .type " #name ", @function; " #name ": ret; .size " #name    \
            ", 1");

FUNCTION(sinf)
FUNCTION(_ZGVdN8v_sinf)
FUNCTION(memset)
