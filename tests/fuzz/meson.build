bundles = []
foreach name, pages : {
  'report': files('../fixtures/report/functions.html', '../fixtures/report-loops.html'),
  'single': files('../fixtures/single/fcts_and_loops.html', '../fixtures/single/loops_index.html'),
}
  bundles += custom_target(name, input: pages, output: name + '.txt', command: ['tail', '-n', '+1', '@INPUT@'], capture: true)
endforeach

# Each target, with the files that it replays. A target is a reader, or a stand-in from fuzz.h.
fuzz_targets = {
  'maqao-text': files('../fixtures/table.txt', 'corpus/table-by-source.txt'),
  'maqao-html': files('../fixtures/report/functions.html', '../fixtures/single/fcts_and_loops.html'),
  'maqao-csv': files('../fixtures/lprof_functions.csv'),
  'qaas': files('../fixtures/qaas_compilers.csv'),
  'perf-script': files('../fixtures/script.txt', 'corpus/script-flat.txt', 'corpus/script-pasted.txt'),
  'perf-report': files(
    '../fixtures/report.txt',
    'corpus/report-group.txt',
    'corpus/report-hierarchy.txt',
    'corpus/report-pasted.txt',
  ),
  'perf-data': files('corpus/recording-file.data', 'corpus/recording-pipe.data'),
  'folded': files('../fixtures/stacks.folded'),
  'json': files('../fixtures/version-1.json'),
  'vtune': files(
    '../fixtures/others/vtune-hotspots.csv',
    '../fixtures/others/vtune-summary.txt',
    '../fixtures/others/vtune-top-down.csv',
  ),
  'uprof': files('../fixtures/others/uprof-report.csv'),
  'gprof': files('../fixtures/others/gprof-flat.txt'),
  'callgrind': files('../fixtures/others/callgrind-calls.out', '../fixtures/others/callgrind-cache.out'),
  'tau': files('../fixtures/others/tau-timers.txt', '../fixtures/others/tau-samples.txt'),
  'nsys': files('../fixtures/others/nsys-stats.csv', '../fixtures/others/nsys-stats.txt'),
  'rocprof': files('../fixtures/others/rocprof-kernels.csv'),
  'hyperfine': files('../fixtures/others/hyperfine-pair.json'),
  'perf-stat': files('../fixtures/others/perf-stat-blocks.txt'),
  'names': files('corpus/names.txt'),
  'code': files('corpus/function.bin'),
  'directory': [files('corpus/experiment.txt'), bundles],
  'index': files('../fixtures/report/index.html'),
}
fuzzer = executable(
  'fuzz',
  files('target.c', 'names.c', 'code.c', 'index.c', 'directory.c'),
  get_option('fuzzers') ? [] : files('replay.c'),
  link_args: get_option('fuzzers') ? '-fsanitize=fuzzer' : [],
  dependencies: core_dep,
  build_by_default: get_option('fuzzers'),
)
foreach name, corpus : fuzz_targets
  test('replay-' + name, fuzzer, args: corpus, env: {'OVDIFF_FUZZ': name}, timeout: 300)
endforeach

# tests/command/test_recognition.py runs it.
executable('claims', files('claims.c'), dependencies: core_dep)
