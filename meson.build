project(
  'ovdiff',
  'c',
  version: '1.2.1',
  license: 'MIT',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', language: 'c')

# A library that is missing is built from its wrap, and linked in.
built_in = ['default_library=static', 'warning_level=0', 'werror=false']

libcsv = cc.find_library('csv', has_headers: 'csv.h', required: false)
if not libcsv.found()
  libcsv = subproject('libcsv', default_options: built_in).get_variable('libcsv_dep')
endif

demangle_header = cc.has_header('libiberty/demangle.h') ? 'libiberty/demangle.h' : 'demangle.h'
libiberty = cc.find_library('iberty', has_headers: demangle_header, required: false)
if not libiberty.found()
  libiberty = subproject('libiberty', default_options: built_in).get_variable('libiberty_dep')
  demangle_header = 'demangle.h'
endif

# Zydis installs no pkg-config file. This header came with version 4.
zydis = cc.find_library('Zydis', has_headers: 'Zydis/Disassembler.h', required: false)
if not zydis.found()
  zydis = subproject('zydis', default_options: built_in).get_variable('zydis_dep')
endif

jansson = dependency('jansson', version: '>= 2.11', include_type: 'system', default_options: built_in)
zlib = dependency('zlib', include_type: 'system', default_options: built_in)
libxml2 = dependency('libxml-2.0', include_type: 'system', default_options: built_in)
# xxHash is inlined, so only its header is used.
xxhash = dependency('libxxhash', version: '>= 0.8', include_type: 'system').partial_dependency(
  compile_args: true,
  includes: true,
)
zstd = dependency('libzstd', version: '>= 1.4', include_type: 'system', default_options: built_in)
elfutils_prefix = get_option('elfutils_prefix')
if elfutils_prefix != ''
  # Its headers come last, since a conda prefix also holds those of other libraries.
  elfutils = declare_dependency(
    compile_args: '-idirafter' + elfutils_prefix / 'include',
    link_args: [
      elfutils_prefix / 'lib/libdw.so',
      elfutils_prefix / 'lib/libelf.so',
      '-Wl,-rpath,' + elfutils_prefix / 'lib',
    ],
  )
else
  elfutils = dependency('libdw', version: '>= 0.171', required: get_option('elfutils'), include_type: 'system')
endif
if not elfutils.found()
  warning('Without elfutils (libdw), perf.data is read through perf, and inlining is not undone.')
endif
libm = cc.find_library('m', required: false)
dependencies = [libcsv, libiberty, jansson, zlib, libxml2, xxhash, zstd, zydis, elfutils, libm, dependency('threads')]

subdir('src')

ovdiff = executable('ovdiff', command_sources, dependencies: core_dep, install: true)

install_headers('include/ovdiff/ovdiff.h', subdir: 'ovdiff')
install_man('man/ovdiff.1')
install_data('data/ovdiff.schema.json')
install_data(
  'data/completion.bash',
  rename: 'ovdiff',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
# The library is shared, so a program needs none of its dependencies to link it.
import('pkgconfig').generate(
  name: 'ovdiff',
  description: 'Compares the profiles of several builds',
  libraries: ['-L${libdir}', '-lovdiff'],
)

subdir('bench')

check = dependency('check', required: get_option('tests'), include_type: 'system', default_options: built_in)
if check.found()
  subdir('tests')
endif
