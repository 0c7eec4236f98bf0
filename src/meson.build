sources = files(
  'base/map.c',
  'base/number.c',
  'base/pool.c',
  'base/text.c',
  'base/utf8.c',
  'base/version.c',
  'diff/attribution.c',
  'diff/basis.c',
  'diff/breakdown.c',
  'diff/builds.c',
  'diff/caveats.c',
  'diff/cell.c',
  'diff/change.c',
  'diff/compare.c',
  'diff/fastest.c',
  'diff/findings.c',
  'diff/gates.c',
  'diff/grouping.c',
  'diff/moves.c',
  'diff/row_order.c',
  'diff/run_choice.c',
  'diff/selection.c',
  'diff/significance.c',
  'diff/statistics.c',
  'diff/summary.c',
  'diff/verdicts.c',
  'diff/walk.c',
  'diff/wording.c',
  'model/event.c',
  'model/metrics.c',
  'model/options.c',
  'model/profile.c',
  'model/runs.c',
  'model/sum.c',
  'model/symbols.c',
  'names/categories.c',
  'names/clones.c',
  'names/family.c',
  'names/fortran.c',
  'names/functions.c',
  'names/libc.c',
  'names/links.c',
  'names/mangling.c',
  'names/modules.c',
  'names/presence.c',
  'names/spelling.c',
  'names/user_rules.c',
  'names/wrappers.c',
  'read/arguments.c',
  'read/collection.c',
  'read/input.c',
  'read/json_stream.c',
  'read/maqao/columns.c',
  'read/maqao/compare_table.c',
  'read/maqao/compare_text.c',
  'read/maqao/directory.c',
  'read/maqao/experiment.c',
  'read/maqao/html.c',
  'read/maqao/index_page.c',
  'read/maqao/lprof.c',
  'read/maqao/name_table.c',
  'read/maqao/pages.c',
  'read/maqao/qaas.c',
  'read/maqao/qaas_join.c',
  'read/maqao/single_page.c',
  'read/maqao/source_tables.c',
  'read/maqao/summary.c',
  'read/paths.c',
  'read/perf/data.c',
  'read/perf/folded.c',
  'read/perf/pasted.c',
  'read/perf/report.c',
  'read/perf/report_columns.c',
  'read/perf/script.c',
  'read/perf/script_line.c',
  'read/perf/tally.c',
  'read/read.c',
  'read/readers.c',
  'read/reading.c',
  'read/run_names.c',
  'read/saved.c',
  'read/sheet.c',
  'write/bencher.c',
  'write/csv.c',
  'write/feed.c',
  'write/github_benchmark.c',
  'write/grid.c',
  'write/html/charts.c',
  'write/html/page.c',
  'write/html/table_data.c',
  'write/json.c',
  'write/json_tree.c',
  'write/markdown.c',
  'write/output.c',
  'write/prometheus.c',
  'write/row_grids.c',
  'write/run_grids.c',
  'write/terminal.c',
  'write/text.c',
  'write/write.c',
)

# The page's style and script become C strings.
assets = configuration_data()
foreach kind : ['css', 'js']
  text = import('fs').read('write/html/report.' + kind)
  foreach special : ['\\', '"', '?']
    text = text.replace(special, '\\' + special)
  endforeach
  assets.set(kind, text.replace('\n', '\\n'))
endforeach
sources += configure_file(input: 'write/html/assets.c.in', output: 'assets.c', configuration: assets)

public_includes = include_directories('../include')
includes = [public_includes, include_directories('.')]

# The command, the tests and the shared library all link these objects.
core = static_library(
  'ovdiff-core',
  sources,
  c_args: [
    '-DOVDIFF_VERSION="@0@"'.format(meson.project_version()),
    '-DDEMANGLE_HEADER="@0@"'.format(demangle_header),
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

command_sources = files('cli/arguments.c', 'cli/console.c', 'cli/main.c')
