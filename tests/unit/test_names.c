#include "support.h"

#include <ctype.h>

/* A symbol is "NAME" in the program, or "NAME\tMODULE". */
static const struct {
    const char *function, *first, *second;
} same[] = {
    {"f", "f._omp_fn.0", "f._omp_cpyfn.1"},
    {"f", "f.part.0.constprop.0", "f.isra.0.cold"},
    {"f", "f.localalias", "f.lto_priv.0"},
    {"f", "f.avx2.0", "f.arch_haswell"},
    {"f", "f.default", "f.resolver"},
    {"f", "f.ifunc", "_ZGVeM8v_f"},
    {"g", "g(int) [clone .isra.0] [clone .cold]", "g(int) (.omp_outlined_debug__)"},
    {"g", "_Z1gi.A", "g(int) [clone .DIR.OMP.PARALLEL.2]"},
    {"f", "f.omp_outlined.3", "f.omp_outlined_debug__.4"},
    {"f", "f.omp_outlined.omp.reduction.reduction_func", "f"},
    {"f", "f.llvm.123456", "f.llvm.98765"},
    {"f", "f.specialized.1", "f.cold.2"},
    {"f", "f.7", "f.extracted.12"},
    {"cp", "_ZL2cpPdii.__uniq.2291", "cp"},
    {"f", "f.DIR.OMP.PARALLEL.LOOP.2.split14", "f.DIR.OMP.PARALLEL.3.split.split9"},
    {"f", "f.V", "f.a"},
    {"f", "L_f_21__par_region0_2.0", "L_f_52__tree_reduce1_2.73"},
    {"simd", "L__Z4simdPfll_27__par_loop0_2_0", "simd(float*, long, long)"},
    {"resid", "__nv_resid__PARALLEL_F1L594_2", "resid_._omp_fn.0"},
    {"MAIN", "__nv_MAIN__F1L38_1", "MAIN__._omp_fn.0"},
    {"MAIN", "_QQmain", "MAIN_"},
    {"axpy", "axpy_$ck_L32_1", "axpy"},
    {"m::f", "f$m_$ck_L36_1_cce$noloop$form", "__m_MOD_f"},
    {"f", "f_..omp_par.2", "_QPf"},
    {"f_a", "f_a__", "f_a_"},
    {"m::f", "m_mp_f_", "_QMmPf"},
    {"m::f", "m_f_", "f$m_"},
    {"m::f", "__m.sub_MOD_f", "m_mp_f_.DIR.OMP.PARALLEL.2"},
    {"inner", "inner.0", "_QMmSsubFhostPinner"},
    {"inner", "host_IP_inner_", "inner.3"},
    {"core::fmt::write", "core::fmt::write::h0123456789abcdef",
     "_ZN4core3fmt5write17hfedcba9876543210E"},
    {"<u8 as a::B>::c", "_$LT$u8$u20$as$u20$a..B$GT$::c::h0123456789abcdef", "<u8 as a::B>::c"},
    {"mycrate::foo", "_RNvCs1234_7mycrate3foo", "_RNvCs9876_7mycrate3foo"},
    {"f", "f@plt", "f"},
    {"memcpy", "memcpy@@GLIBC_2.14\tlibc.so.6", "__memmove_avx_unaligned_erms\tlibc-2.31.so"},
    {"memset", "__memset_evex_unaligned\tlibc.so.6", "__intel_avx_rep_memset"},
    {"memset", "_intel_fast_memset", "__memset_avx2_unaligned_erms"},
    {"exp", "__ieee754_exp_fma\tlibm.so.6", "__libm_exp_e7"},
    {"sin", "__sin_fma", "_ZGVdN4v_sin"},
    {"sched_yield", "__GI___sched_yield\tlibc.so.6", "sched_yield\tlibc.so.6"},
    {"resid", "resid", "resid(void*, int)"},
    {"w", "w(int, double, double const) [clone .extracted]", "_Z1wiPdPKd_tree_reduce_54"},
    {"k<v<int>>", "void k<v<int> >(int)", "k<v<int>>"},
    {"f", "f\tapp.gcc", "f\tapp.icx"},
    {"f", "f\tlibfoo-1.2.so", "f\tlibfoo.so.3"},
    {"f", "f\tperf-101.map", "f\t[JIT] tid 7"},
    {"[unknown]", "0x0000000000025c70\tlibfoo.so", "unknown_function\tlibfoo.so"},
    {"[OpenMP regions]", ".omp_outlined..2", ".omp_task_entry."},
    {"grind", "grind\tapp", "grind\tlibdemo.so.1"},
    {"grind", "grind\tlibdemo_gcc.so", "grind\tlibdemo_icx.so"},
    {"dgemm", "dgemm_\tlibopenblas.so.0", "dgemm\tlibmkl_rt.so.2"},
    /* Return types */
    {"R<void (int)>::call<k(I&)::{lambda()#2}::operator()() const::{lambda()#1}>",
     "void R<void (int)>::call<k(I&)::{lambda()#2}::operator()() const::{lambda()#1}>(long)",
     "R<void (int)>::call<k(I&)::{lambda()#2}::operator()() const::{lambda()#1}>"},
    {"f<&V::operator<<, int>", "unsigned long f<&V::operator<<, int>(V)", "f<&V::operator<<, int>"},
    {"operator< <int>", "bool operator< <int>(V<int>, V<int>)", "operator< <int>"},
    {"V::operator unsigned int<char>", "V::operator unsigned int<char>()",
     "V::operator unsigned int<char>"},
    {"V::f() const::L::g<int>", "auto V::f() const::L::g<int>()", "V::f() const::L::g<int>"},
    {"f<int>", "decltype ((a)>(b)) f<int>(int)", "f<int>"},
    {"f<int>", "_Z1fIiENSt9enable_ifIXsr5traitIT_EE5valueEvE4typeEv",
     "_Z1fIiENSt9enable_ifIXsr5traitIT_E5valueEvE4typeEv"},
    {"a::CFGraph_x", "_RNvCsFGabc_1a9CFGraph_x", "a::CFGraph_x"},
    /* Other profilers */
    {"f", "f$omp$parallel_for@237", "f._omp_fn.0"},
    {"T::solve", "T::solve$omp$parallel:2@Heart.cpp:546", "T::solve() [clone ._omp_fn.0]"},
    {"resid", "resid_$omp$parallel@594", "resid"},
    {"f", "[Loop at line 12 in f]", "[Loop@0x401000 in f]"},
    {"g", "g(void)", "g()"},
    {"k", "k(const int *, const V<const char *> &)",
     "k(int const*, V<char const*> const&) [clone .kd]"},
    {"k", "k.kd", "k"},
    {"B<int, true>::f", "B<int, (bool)1>::f(void)", "B<int, true>::f()"},
    {"k<128, 4u, -1l>", "void k<(int)128, (unsigned int)4, (long)-1>(float *)",
     "_Z1kILi128ELj4ELln1EEvPf"},
    {"(anonymous namespace)::k", "<unnamed>::k(int)", "(anonymous namespace)::k(int)"},
    {"k<1, 2\u2026", "void k<(int)1, (int)2\u2026", "k<1, 2\u2026"},
    {"f", "int f(int, char **)", "f(int, char**)"},
    {"f", "cell *f(const param, cell *const, int *restrict)", "f(param, cell*, int*)"},
    {"main", "nvkernel_main_F1L27_2", "__omp_offloading_30_736b0b47_main_l20"},
    {"f_l2", "__omp_offloading_fd00_1a_f_l2_l20_debug__", "f_l2"},
    {"g", "__omp_offloading_30_7b__Z1gi_l9.kd", "g(int)"},
    {"rocprim::scan", "rocprim::ROCPRIM_400100_NS::scan", "rocprim::scan"},
    {"k<thrust::plus>", "k<thrust::THRUST_200500_800_NS::plus>",
     "k<thrust::THRUST_200802_SM_900_NS::plus>"},
    {"__kmp_wait_4", "_INTERNAL_25_______src_kmp_barrier_cpp_ddfed41b::__kmp_wait_4",
     "_INTERNAL1f::__kmp_wait_4 [spinning]"},
    {"f [spinning]", "f$omp$parallel@3 [spinning]", "f [spinning]"},
    {"exp", "expf64\tlibm.so.6", "exp\tlibm.so.6"},
    {"expf", "expf32\tlibm.so.6", "expf\tlibm.so.6"},
    {"[unknown]", "func@0xf922e0\tlibfoo.so", "libfoo.so!0x258a6\tlibfoo.so"},
    {"[unknown]", "frame_dummy", "0x401000"},
    {"[unknown]", "???", "[Outside any known module]"},
    /* Other languages */
    {"grind", "grind (job.py:10)", "grind (job.py:11)"},
    {"grind", "grind (/old/job.py:10)", "grind (/new/job.py)"},
    {"block in grind", "block in grind - job.rb:3", "block in grind - job.rb:4"},
    {"grind", "JS:*grind /srv/job.js:4:15", "LazyCompile:~grind /srv/job.js:6:15"},
    {"a/M$$Lambda.apply", "a/M$$Lambda$14/0x0000000800c01000.apply",
     "a/M$$Lambda$15.0x00007f00.apply"},
    {"M$$Lambda.accept", "M$$Lambda/0x00007f4c.accept", "M$$Lambda$3/1831932724.accept"},
};

static const struct {
    const char *first, *second;
    bool only_in_one_run;
} apart[] = {
    {"f(float*)", "f(double*)", false},
    {"S::get()", "S::get() const", false},
    {"f(double)", "f(double*)", true},
    {"f<float>", "f<double>", false},
    {"void k<4>(int)", "void k<8>(int)", false},
    {"init\tliba.so", "init\tlibb.so", false},
    {"main\tapp", "main\tlauncher", true},
    {"h.lto_priv.0", "h.lto_priv.1", false},
    {"_ZL1hv.__uniq.1", "_ZL1hv.__uniq.2", false},
    {"__a_MOD_step", "__b_MOD_step", false},
    {"inner.0", "inner.1", false},
    {"_QFaPinner", "_QFbPinner", false},
    {"solve", "solve_", true},
    {"m_f_", "__m_MOD_f", true},
    {"cblas_dgemm", "dgemm_", false},
    {"_ZGVZ1fvE3a_b", "b", false},
    {"rprj3", "rprj", false},
    {"step_1", "step_2", false},
    {"log", "logf", false},
    {"set_mp_limit_", "limit", false},
    {"my_kernel_avx2", "my_kernel", false},
    {"my_tree_reduce_2", "my", false},
    {".omp_outlined..2", "f._omp_fn.2", false},
    {"h(int)::{lambda(int)#1}::operator()(int) const", "h(int)::$_0::operator()(int) const", false},
    {"h(int)::$_0", "h(int)", false},
    {"V::operator()", "V::operator[]", false},
    {"V::operator<(V)", "V::operator<<(V)", false},
    {"(anonymous namespace)::f", "(anonymous namespace)::g", false},
    {"s[abi:cxx11]()", "s()", false},
    {"org.demo.Router.match", "org.demo.Router.route", false},
    {"MAIN__", "main", false},
    {"0x1234\tliba.so", "0x1234\tlibb.so", false},
    {"0x1234\tapp", "0x1234\tlibb.so", false},
    {"grind\tapp", "grind\tlibdemo.so", true},
    {"grind\tlibdemo_a.so", "grind\tlibdemo_b.so", true},
    {"grind(int)\tapp", "grind(long)\tlibdemo.so", false},
    {"sort\tapp", "sort\t[kernel.kallsyms]", false},
    {"f(const int *)", "f(int *)", false},
    {"f<const int>", "f<int>", false},
    {"f", "f [spinning]", false},
    {"virtual thunk to A::f()", "A::f()", false},
    {"stencil_7_gpu", "stencil_27_gpu", false},
    {"run (a.py:3)", "run (b.py:3)", false},
    {"JS:*step /job.js:4:1", "JS:*step /job.js:40:1", true},
    {"JS:* /job.js:4:1", "JS:~ /job.js:40:1", false},
    {"M$$Lambda$1/0x01.run", "M$$Lambda$2/0x02.run", true},
};

static const struct {
    const char *symbol, *category;
} categories[] = {
    {"anything\tlibgomp.so.1", "openmp"},
    {"_INTERNAL1f::__kmp_wait_template", "openmp"},
    {"int __kmp_barrier_template<false>(int) [clone .isra.3]", "openmp"},
    {"anything\tlibomptarget.so", "gpu"},
    {"anything\tmca_btl_vader.so", "mpi"},
    {"anything\tlibuct_ib.so.0", "mpi"},
    {"MPIDI_CH3I_Progress", "mpi"},
    {"anything\tlibm-2.31.so", "math"},
    {"anything\tlibmesh.so", "application"},
    {"dgemm_", "math"},
    {"__GI___libc_malloc\tlibc.so.6", "memory"},
    {"__intel_avx_rep_memcpy", "memory"},
    {"_IO_getline\tlibc.so.6", "io"},
    {"___pthread_mutex_lock\tlibc.so.6", "threads"},
    {"strtof\tlibc.so.6", "system"},
    {"anything\t[kernel.kallsyms]", "kernel"},
    {"mca_solver._omp_fn.0", "application"},
    {"hip_joint", "application"},
    {"OpenMP barrier", "openmp"},
    {"MPI_Init()", "mpi"},
    {"cuStreamSynchronize", "gpu"},
};

static void put_row(FILE *stream, const char *symbol, const char *times)
{
    fprintf(stream, "%s%s\t%s\n", symbol, strchr(symbol, '\t') ? "" : "\tbinary", times);
}

/* Up to three symbols, each with its times in two runs. */
static struct compared compare_symbols(const char *const symbols_and_times[6])
{
    char table[1024];
    FILE *stream = fmemopen(table, sizeof table, "w");
    fputs("Name\tModule\tTime (s)\na\tb\n", stream);
    for (size_t i = 0; i < 6 && symbols_and_times[i]; i += 2)
        put_row(stream, symbols_and_times[i], symbols_and_times[i + 1]);
    fclose(stream);
    return compare_text(table, NULL);
}

static size_t count_functions(const char *const symbols_and_times[6])
{
    struct compared compared = compare_symbols(symbols_and_times);
    size_t count = ovdiff_function_count(compared.c);
    compared_free(compared);
    return count;
}

START_TEST(spellings_of_one_function_join)
{
    struct compared compared =
        compare_symbols((const char *[6]){same[_i].first, "1\tNA", same[_i].second, "NA\t2"});
    ck_assert_msg(ovdiff_function_count(compared.c) == 1, "%s and %s", same[_i].first,
                  same[_i].second);
    ck_assert_str_eq(ovdiff_function_name(compared.c, 0), same[_i].function);
    compared_free(compared);
}
END_TEST

START_TEST(look_alikes_stay_apart)
{
    const char *first = apart[_i].first, *second = apart[_i].second;
    ck_assert_msg(count_functions((const char *[6]){first, "1\t1", second, "2\t2"}) == 2,
                  "%s and %s", first, second);
    ck_assert_uint_eq(count_functions((const char *[6]){first, "1\tNA", second, "NA\t2"}),
                      apart[_i].only_in_one_run ? 1 : 2);
}
END_TEST

START_TEST(a_doubtful_name_needs_a_single_candidate)
{
    ck_assert_uint_eq(
        count_functions((const char *[6]){"f", "1\tNA", "f(int)", "NA\t1", "f(long)", "NA\t1"}), 3);
    ck_assert_uint_eq(count_functions((const char *[6]){"f(int, int)", "1\tNA", "f(int*, int)",
                                                        "NA\t1", "f(int, int*)", "NA\t1"}),
                      3);
    ck_assert_uint_eq(count_functions((const char *[6]){"a_b_c_", "1\tNA", "__a_MOD_b_c", "NA\t1",
                                                        "__a_b_MOD_c", "NA\t1"}),
                      3);
}
END_TEST

START_TEST(a_fortran_region_joins_its_routine_in_one_run)
{
    ck_assert_uint_eq(
        count_functions((const char *[6]){"resid", "1\t1", "resid_._omp_fn.0", "2\t2"}), 1);
}
END_TEST

START_TEST(overloads_are_named_in_full)
{
    struct compared compared =
        compare_symbols((const char *[6]){"f(int) [clone .cold]", "1\t1", "_Z1fl", "2\t2"});
    ck_assert_str_eq(ovdiff_function_name(compared.c, 0), "f(long)");
    ck_assert_str_eq(ovdiff_function_name(compared.c, 1), "f(int)");
    compared_free(compared);
}
END_TEST

START_TEST(symbols_fall_into_categories)
{
    struct compared compared = compare_symbols((const char *[6]){categories[_i].symbol, "1\t1"});
    ck_assert_str_eq(ovdiff_function_category(compared.c, 0), categories[_i].category);
    compared_free(compared);
}
END_TEST

static void append(char *text, size_t times, const char *piece)
{
    for (text += strlen(text); times--;)
        text = stpcpy(text, piece);
}

static bool is_demangled(const char *name)
{
    static char table[10000];
    snprintf(table, sizeof table, "Name\tModule\tTime (s)\na\tb\n%s\tbinary\t1\t1\n", name);
    struct compared compared = compare_text(table, NULL);
    bool demangled = strcmp(ovdiff_function_name(compared.c, 0), name) != 0;
    compared_free(compared);
    return demangled;
}

START_TEST(long_names_are_demangled_up_to_the_limit)
{
    char name[9000] = "_ZN";
    append(name, 818, "9abcdefghi");
    append(name, 1, "6abcdefEv");
    ck_assert_uint_eq(strlen(name), 8192);
    ck_assert(is_demangled(name));
    name[8191] = '\0';
    append(name, 2, "i");
    ck_assert(!is_demangled(name));
}
END_TEST

/* Each of these doubles with every step, by a back-reference of one kind. */
static void write_doubling_name(char *name, int kind, int steps)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    name[0] = '\0';
    if (kind < 2) {
        append(name, 1, kind ? "_Z1fDp1A" : "_Z1f1A");
        append(name, steps - 1, "IS_");
        append(name, 1, "IiE");
        for (int i = 0; i < steps - 1; i++)
            sprintf(name + strlen(name), "S%s%c_E", i < 36 ? "" : "1", toupper(digits[i % 36]));
    } else if (kind == 2) {
        append(name, 1, "_Z1fI");
        append(name, steps, "Z1gI");
        append(name, 1, "i");
        append(name, steps, "EvT_T_E1L");
        append(name, 1, "Evv");
    } else {
        append(name, 1, "_RIC1a");
        append(name, steps, "T");
        append(name, 1, "u");
        for (int i = steps + 3; i > 3; i--)
            sprintf(name + strlen(name), "B%c_E", digits[i]);
        append(name, 1, "E");
    }
}

START_TEST(a_name_that_expands_without_end_stays_mangled)
{
    char name[1000];
    write_doubling_name(name, _i, 4);
    ck_assert_msg(is_demangled(name), "%s", name);
    write_doubling_name(name, _i, 50);
    ck_assert_msg(!is_demangled(name), "%s", name);
}
END_TEST

/* The operator "sr" keeps the tree of such a name from being measured before it is printed. */
START_TEST(a_pack_beside_a_scoped_name_cannot_hang_the_demangler)
{
    char name[1000];
    write_doubling_name(name, 1, 4);
    append(name, 1, "1BIXsr1CE5valueEE");
    ck_assert_msg(is_demangled(name), "%s", name);
    write_doubling_name(name, 1, 50);
    append(name, 1, "1BIXsr1CE5valueEE");
    ck_assert_msg(!is_demangled(name), "%s", name);
}
END_TEST

START_TEST(a_count_of_lifetimes_cannot_hang_the_demangler)
{
    ck_assert(is_demangled("_RIC1aFG0_EuE"));
    ck_assert(!is_demangled("_RIC1aFGzzzzzzzzz_EuE"));
}
END_TEST

void add_name_tests(TCase *tests)
{
    tcase_add_loop_test(tests, spellings_of_one_function_join, 0, COUNT_OF(same));
    tcase_add_loop_test(tests, look_alikes_stay_apart, 0, COUNT_OF(apart));
    tcase_add_test(tests, a_doubtful_name_needs_a_single_candidate);
    tcase_add_test(tests, a_fortran_region_joins_its_routine_in_one_run);
    tcase_add_test(tests, overloads_are_named_in_full);
    tcase_add_test(tests, long_names_are_demangled_up_to_the_limit);
    tcase_add_loop_test(tests, a_name_that_expands_without_end_stays_mangled, 0, 4);
    tcase_add_test(tests, a_pack_beside_a_scoped_name_cannot_hang_the_demangler);
    tcase_add_test(tests, a_count_of_lifetimes_cannot_hang_the_demangler);
    tcase_add_loop_test(tests, symbols_fall_into_categories, 0, COUNT_OF(categories));
}
