root = meson.project_source_root()
test_arguments = ['-DSOURCE_ROOT="@0@"'.format(root)]

test(
  'unit',
  executable(
    'unit-tests',
    files(
      'unit/main.c',
      'unit/support.c',
      'unit/test_change_points.c',
      'unit/test_code.c',
      'unit/test_library.c',
      'unit/test_names.c',
      'unit/test_numbers.c',
      'unit/test_precision.c',
      'unit/test_properties.c',
      'unit/test_secrets.c',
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

subdir('fuzz')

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
