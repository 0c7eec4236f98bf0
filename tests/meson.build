root = meson.project_source_root()
test_arguments = ['-DSOURCE_ROOT="@0@"'.format(root)]

test(
  'unit',
  executable(
    'unit-tests',
    files(
      'unit/main.c',
      'unit/support.c',
      'unit/test_library.c',
      'unit/test_names.c',
      'unit/test_numbers.c',
      'unit/test_properties.c',
      'unit/test_statistics.c',
    ),
    c_args: test_arguments,
    dependencies: [core_dep, check],
    build_by_default: false,
  ),
  timeout: 600,
)

sanitized = get_option('b_sanitize') not in ['none', '']

# A program built without the sanitizers cannot link a library built with them.
if not sanitized
  test('install', find_program('install.sh'), args: meson.global_build_root(), depends: [ovdiff, libovdiff])
endif

# It replaces glibc's malloc, as the sanitizers do.
if not sanitized and cc.has_function('__libc_malloc')
  test(
    'allocation',
    executable(
      'allocation-tests',
      files('unit/allocation.c', 'unit/support.c'),
      c_args: test_arguments + ['-fno-builtin'],
      dependencies: [core_dep, check],
      link_args: '-Wl,--wrap=regcomp',
      build_by_default: false,
    ),
    timeout: 600,
  )
endif

# Each target, with its reader and the files that it replays.
fuzz_targets = {
  'table': ['compare_text_reader', files('fixtures/table.txt', 'fuzz/corpus/table-by-source.txt')],
  'page': ['maqao_page_reader', files('fixtures/report/functions.html', 'fixtures/single/fcts_and_loops.html')],
  'lprof': ['lprof_reader', files('fixtures/lprof_functions.csv')],
  'qaas': ['qaas_reader', files('fixtures/qaas_compilers.csv')],
  'script': [
    'perf_script_reader',
    files('fixtures/script.txt', 'fuzz/corpus/script-flat.txt', 'fuzz/corpus/script-pasted.txt'),
  ],
  'report': [
    'perf_report_reader',
    files(
      'fixtures/report.txt',
      'fuzz/corpus/report-group.txt',
      'fuzz/corpus/report-hierarchy.txt',
      'fuzz/corpus/report-pasted.txt',
    ),
  ],
  'folded': ['folded_reader', files('fixtures/stacks.folded')],
  'saved': ['saved_reader', files('fixtures/version-1.json')],
  'names': ['names_reader', files('fuzz/corpus/names.txt')],
  'index': ['index_reader', files('fixtures/report/index.html')],
}
foreach name, target : fuzz_targets
  fuzzer = executable(
    'fuzz-' + name,
    files('fuzz/target.c', 'fuzz/names.c', 'fuzz/index.c'),
    get_option('fuzzers') ? [] : files('fuzz/replay.c'),
    c_args: '-DREADER=' + target[0],
    link_args: get_option('fuzzers') ? '-fsanitize=fuzzer' : [],
    dependencies: core_dep,
    build_by_default: get_option('fuzzers'),
  )
  test('replay-' + name, fuzzer, args: target[1], timeout: 300)
endforeach

pytest = find_program('pytest-3', 'pytest', required: false)
if pytest.found()
  test(
    'command',
    pytest,
    args: ['-q', '-rs', '-p', 'no:cacheprovider', meson.current_source_dir() / 'command'],
    env: {'OVDIFF': ovdiff.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'},
    depends: [ovdiff, libovdiff],
    timeout: 1800,
  )
endif
