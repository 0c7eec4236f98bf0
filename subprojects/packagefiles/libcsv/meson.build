project('libcsv', 'c', version: '3.0.3')

libcsv_dep = declare_dependency(
  link_with: static_library('csv', 'libcsv.c'),
  include_directories: include_directories('.', is_system: true),
)
