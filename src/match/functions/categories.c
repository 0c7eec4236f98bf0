/* Decides what kind of work a function does, and whether it is waiting. */
#include "match/functions/matcher.h"

#include <fnmatch.h>

/*
 * A function has a category if its library's file name starts with a word of `libraries`, or else
 * if its own name matches a shell pattern of `symbols`. The first row that matches is taken.
 */
static const struct {
    const char *category, *libraries, *symbols;
} categories[] = {
    {"gpu",
     "libcuda libcublas libamdhip64 libhsa-runtime64 libze_ libOpenCL libomptarget libaccdevice",
     "cuda[A-Z]* cuLaunch* cuMem[A-Zcs]* cuStream[A-Z]* cuCtx[A-Z]* hip[A-Z]* hsa_* __amd_rocclr_* "
     "__tgt_* GOACC_*"},
    {CATEGORY_OPENMP, "libgomp libomp. libomp5 libiomp5 libnvomp libcraymp",
     "GOMP_* gomp_* __kmp_* __kmpc_* kmp_* _cray$mt_* omp_get_* omp_set_* OpenMP?barrier "
     "OpenMP?overhead"},
    {CATEGORY_MPI,
     "libmpi. libmpi_ libmpich libmpifort libmpicxx libopen-pal libopen-rte libpmix libpmi. "
     "libpmi2 mca_ libmca_ libhcoll hmca_ libucp. libuct. libuct_ libucs. libucm. libucc. "
     "libfabric libpsm2 libpsm_infinipath libibverbs libmlx5 libpami",
     "MPI_* PMPI_* pmpi_* ompi_* opal_* mca_* hmca_* MPIR_* MPIC_* MPID_* MPIDI_* MPIDU_* ucp_* "
     "uct_* ucs_* fi_cq_* fi_send* fi_recv* fi_tsend* fi_trecv* fi_inject* ofi_* psm2_*"},
    {CATEGORY_MATH,
     "libm. libmvec libimf libsvml libalm libamdlibm libnvcpumath libpgmath libcraymath "
     "libquadmath libmkl_ libblas libopenblas libblis liblapack libfftw3",
     "__ieee754_* __libm_* mkl_* dgemm dgemm_* sgemm_* zgemm_* _gfortran_matmul_* __svml_* "
     "amd_opt_* amd_vr[sd]* bli_* cblas_* fftw_*"},
    {CATEGORY_MEMORY, "libtcmalloc libjemalloc libtbbmalloc libirc libintlc",
     "malloc calloc realloc free cfree sysmalloc malloc_consolidate unlink_chunk _int_malloc "
     "_int_free* _int_realloc memset memcpy memmove memcmp memchr __mem* _intel_fast_mem* "
     "__intel_*_rep_mem* f90_dealloc* f90_alloc* operator?new* operator?delete*"},
    {"io", "libhdf5 libnetcdf libpnetcdf libaio liburing",
     "_IO_* __libc_read __libc_write __GI___libc_read __GI___libc_write __vfprintf* __vfscanf* "
     "__printf_fp* _gfortran_st_* _gfortran_transfer_* H5[A-Z]* for_write_* for_read_*"},
    {"threads", "libpthread", "pthread_* __pthread_* ___pthread_* __lll_* __futex_* sched_yield"},
    {CATEGORY_KERNEL, "",
     "do_syscall_64 __x64_sys_* entry_SYSCALL_64* clear_page_erms clear_page_rep "
     "__handle_mm_fault"},
    /* A system library's function gets this category only if its name matches no other. */
    {CATEGORY_SYSTEM,
     "libc. ld. libdl. librt. libgcc_s libstdc++ libc++ libgfortran libifcore libflang",
     "mcount _mcount __mcount_internal"},
};

/* A function with one of these names is waiting, unless it is the application's own. */
static const char waiting[] =
    "gomp_barrier_wait* gomp_team_barrier_wait* GOMP_barrier gomp_mutex_lock_slow "
    "gomp_sem_wait_slow kmp_flag_*::wait kmp_flag_*done_check __kmp_wait_* __kmp_*barrier* "
    "__kmpc_barrier __kmp_yield __kmp_suspend_* __kmp_hardware_timestamp OpenMP?barrier "
    "MPI_Wait* PMPI_Wait* MPI_Barrier PMPI_Barrier MPIR_Wait* "
    "MPIR_Barrier* ompi_request_default_wait* ompi_coll_base_barrier_* opal_progress "
    "ompi_mtl_ofi_progress* mca_*_progress* hmca_*_progress* MPIDI_*progress* ucp_worker_progress "
    "uct_*_progress* sched_yield pthread_spin_lock pthread_cond_wait pthread_barrier_wait "
    "__lll_lock_wait* __futex_abstimed_wait* native_queued_spin_lock_slowpath mutex_spin_on_owner "
    "futex_wait* do_sched_yield cuda*Synchronize cuStreamSynchronize cuCtxSynchronize "
    "hip*Synchronize hsa_signal_wait*";

const char *category_of_library(struct span file)
{
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (span_starts_in(file, categories[i].libraries))
            return categories[i].category;
    return NULL;
}

#define BUCKETS 1024

struct pattern {
    const char *text, *category; /* The category is NULL for a pattern from `waiting`. */
    size_t literal;              /* `literal` counts the characters before the first wildcard. */
    const struct pattern *next;
};

/* Patterns are indexed by their first two characters, as trying all on every name is slow. */
struct name_rules {
    const struct pattern *by_start[BUCKETS];
};

static size_t bucket_of(const char *name)
{
    return name[0] ? ((unsigned char)name[0] * 31U + (unsigned char)name[1]) % BUCKETS : 0;
}

static void add_patterns(struct pool *pool, struct name_rules *rules, const char *list,
                         const char *category)
{
    for (struct span rest = span_of(list); rest.length;) {
        const char *text = span_copy(pool, span_take(&rest, ' ')).at;
        struct pattern *pattern = POOL_NEW(pool, struct pattern);
        *pattern = (struct pattern){text, category, strcspn(text, "*[?"),
                                    rules->by_start[bucket_of(text)]};
        rules->by_start[bucket_of(text)] = pattern;
    }
}

const struct name_rules *name_rules_new(struct pool *pool)
{
    struct name_rules *rules = POOL_NEW(pool, struct name_rules);
    for (size_t i = COUNT_OF(categories); i--;)
        add_patterns(pool, rules, categories[i].symbols, categories[i].category);
    add_patterns(pool, rules, waiting, NULL);
    return rules;
}

static const struct pattern *find_pattern(const struct name_rules *rules, const char *name,
                                          bool for_waiting)
{
    for (const struct pattern *at = rules->by_start[bucket_of(name)]; at; at = at->next)
        if (for_waiting == !at->category && !strncmp(name, at->text, at->literal) &&
            !fnmatch(at->text, name, 0))
            return at;
    return NULL;
}

bool name_means_waiting(const struct name_rules *rules, const char *name)
{
    return find_pattern(rules, name, true);
}

static const char *category_of(const struct name_rules *rules, const struct function *function,
                               const struct member *member)
{
    const struct spelling *spelling = &member->spelling;
    const struct module *module = function->module;
    if (module->category)
        return module->category;
    if (spelling->is_libc_variant && libc_is_math(spelling->stem))
        return CATEGORY_MATH;
    if (spelling->is_region && !module->is_system)
        return CATEGORY_APPLICATION;
    const struct pattern *pattern = find_pattern(rules, function->name, false);
    if (!pattern && member->symbol->name[0] == '_')
        pattern = find_pattern(rules, member->symbol->name, false);
    if (pattern)
        return pattern->category;
    if (module->is_system || spelling->is_libc_variant)
        return CATEGORY_SYSTEM;
    bool has_no_file = module->kind == MODULE_NONE || module->kind == MODULE_OTHER;
    return spelling->is_unresolved && has_no_file ? CATEGORY_UNKNOWN : CATEGORY_APPLICATION;
}

void categorise(const struct name_rules *rules, struct function *function,
                const struct member *heaviest)
{
    function->category = category_of(rules, function, heaviest);
    bool is_runtime = strcmp(function->category, CATEGORY_APPLICATION) != 0;
    function->is_waiting =
        heaviest->spelling.is_spinning || (is_runtime && name_means_waiting(rules, function->name));
}
