config = configuration_data({'ENABLE_SUBUNIT': 0})
foreach have : '''DECL_ALARM DECL_LOCALTIME_R DECL_SETENV DECL_STRDUP DECL_STRSIGNAL FORK GETLINE GETPID GETTIMEOFDAY
    LIBRT MALLOC MKSTEMP PTHREAD REALLOC SIGACTION SNPRINTF STDARG_H STDINT_H SYS_TIME_H SYS_WAIT_H UNISTD_H
    VSNPRINTF'''.split()
  config.set('HAVE_' + have, 1)
endforeach
configure_file(output: 'config.h', configuration: config)

configure_file(
  input: '../src/check.h.in',
  output: 'check.h',
  configuration: {
    'CHECK_MAJOR_VERSION': 0,
    'CHECK_MINOR_VERSION': 15,
    'CHECK_MICRO_VERSION': 2,
    'ENABLE_SUBUNIT': 0,
    'HAVE_FORK': 1,
  },
)
configure_file(input: 'check_stdint.h.in', output: 'check_stdint.h', configuration: {'HEADER': 'stdint.h'})
