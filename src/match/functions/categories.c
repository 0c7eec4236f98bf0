/* Decides what kind of work a function does, and whether it is waiting. */
#include "match/functions/matcher.h"

#include <fnmatch.h>

/* `libraries` has prefixes of file names, and `symbols` shell patterns. The first match counts. */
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

/* Shell patterns here start with two plain characters, so strstr finds the few that can match. */
static bool matches_any(const char *name, const char *patterns)
{
    if (!name[0])
        return false;
    const char start[] = {name[0], name[1], '\0'};
    for (const char *at = patterns; (at = strstr(at, start)); at++) {
        char pattern[64] = "";
        if (at > patterns && at[-1] != ' ')
            continue;
        memcpy(pattern, at, strcspn(at, " "));
        if (!fnmatch(pattern, name, 0))
            return true;
    }
    return false;
}

static const char *category_of_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (matches_any(name, categories[i].symbols))
            return categories[i].category;
    return NULL;
}

bool name_means_waiting(const char *name)
{
    return matches_any(name, waiting);
}

static const char *category_of(const struct function *function, const struct member *member)
{
    const struct spelling *spelling = &member->spelling;
    const struct module *module = function->module;
    if (module->category)
        return module->category;
    if (spelling->is_libc_variant && libc_is_math(spelling->stem))
        return CATEGORY_MATH;
    if (spelling->is_region && !module->is_system)
        return CATEGORY_APPLICATION;
    const char *category = category_of_name(function->name);
    if (!category && member->symbol->name[0] == '_')
        category = category_of_name(member->symbol->name);
    if (category)
        return category;
    if (module->is_system || spelling->is_libc_variant)
        return CATEGORY_SYSTEM;
    bool has_no_file = module->kind == MODULE_NONE || module->kind == MODULE_OTHER;
    return spelling->is_unresolved && has_no_file ? CATEGORY_UNKNOWN : CATEGORY_APPLICATION;
}

void categorise(struct function *function, const struct member *heaviest)
{
    function->category = category_of(function, heaviest);
    bool is_runtime = strcmp(function->category, CATEGORY_APPLICATION) != 0;
    function->is_waiting =
        heaviest->spelling.is_spinning || (is_runtime && name_means_waiting(function->name));
}
