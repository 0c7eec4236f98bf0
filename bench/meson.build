probe = executable(
  'probe',
  'probe.c',
  link_with: libovdiff,
  include_directories: public_includes,
  dependencies: [jansson, libxml2],
  build_by_default: false,
)
run_target('bench', command: [find_program('run.py'), ovdiff, probe])
