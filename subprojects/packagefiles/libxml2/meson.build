# The HTML parser of libxml2, with no network, compression or schema code.
project('libxml2', 'c', version: '2.9.14')

config = configuration_data()
foreach have : '''CTYPE_H ERRNO_H FCNTL_H FLOAT_H LIMITS_H MATH_H PTHREAD_H STDARG_H STDINT_H STDLIB_H
    STRING_H SYS_STAT_H SYS_TYPES_H TIME_H UNISTD_H RAND RAND_R SRAND TIME STAT VA_COPY'''.split()
  config.set('HAVE_' + have, 1)
endforeach
config.set('VA_LIST_IS_ARRAY', 1)
configure_file(output: 'config.h', configuration: config)
subdir('generated/libxml')

sources = []
foreach name : '''HTMLparser HTMLtree SAX2 buf chvalid dict encoding entities error globals hash list parser
    parserInternals threads tree uri valid xmlIO xmlmemory xmlsave xmlstring'''.split()
  sources += name + '.c'
endforeach

headers = include_directories('generated', 'include')
threads = dependency('threads')
libxml2_dep = declare_dependency(
  link_with: static_library(
    'xml2',
    sources,
    c_args: ['-D_GNU_SOURCE', '-D_REENTRANT'],
    include_directories: headers,
    dependencies: threads,
  ),
  include_directories: headers,
  dependencies: threads,
)
