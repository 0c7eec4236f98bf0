# The decoder and formatter of Zydis need only these headers.
project('zycore', 'c', version: '1.4.1')

zycore_dep = declare_dependency(
  compile_args: '-DZYCORE_STATIC_BUILD',
  include_directories: include_directories('include', is_system: true),
)
