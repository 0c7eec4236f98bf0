sources = []
subdir('base')
subdir('model')
subdir('options')
subdir('io')
subdir('debuginfo')
subdir('code')
subdir('read')
subdir('assemble')
subdir('match')
subdir('stats')
subdir('compare')
subdir('report')
subdir('write')
subdir('record')
subdir('api')

public_includes = include_directories('../include')
includes = [public_includes, include_directories('.')]

# The command, the tests and the shared library all link these objects.
core = static_library(
  'ovdiff-core',
  sources,
  c_args: [
    '-DOVDIFF_VERSION="@0@"'.format(meson.project_version()),
    '-DHAVE_LIBIBERTY_DEMANGLE_H=@0@'.format((demangle_header != 'demangle.h').to_int()),
    '-Wno-overlength-strings',
    '-fno-math-errno',
    # Use glibc's iconv even where conda or Spack puts GNU libiconv's header first.
    '-Dlibiconv=iconv',
    '-Dlibiconv_open=iconv_open',
    '-Dlibiconv_close=iconv_close',
  ],
  include_directories: includes,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
core_dep = declare_dependency(
  link_with: core,
  include_directories: includes,
  dependencies: dependencies,
)

exports = meson.current_source_dir() / 'libovdiff.map'
libovdiff = shared_library(
  'ovdiff',
  link_whole: core,
  link_args: '-Wl,--version-script=' + exports,
  link_depends: exports,
  dependencies: dependencies,
  version: meson.project_version(),
  install: true,
)
meson.override_dependency(
  'ovdiff',
  declare_dependency(link_with: libovdiff, include_directories: public_includes),
)

subdir('cli')
