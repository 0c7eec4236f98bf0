project('jansson', 'c', version: '2.14')

configure_file(
  input: 'src/jansson_config.h.in',
  output: 'jansson_config.h',
  configuration: {
    'json_inline': 'inline',
    'json_have_long_long': 1,
    'json_have_localeconv': 1,
    'json_have_atomic_builtins': 1,
    'json_have_sync_builtins': 1,
  },
)

sources = []
foreach name : 'dump error hashtable hashtable_seed load memory pack_unpack strbuffer strconv utf value version'.split()
  sources += 'src' / name + '.c'
endforeach
config = configuration_data({'USE_URANDOM': 1})
foreach have : 'STDINT_H UNISTD_H FCNTL_H SCHED_H SYS_TYPES_H SYS_STAT_H SYS_PARAM_H ENDIAN_H ATOMIC_BUILTINS SCHED_YIELD'.split()
  config.set('HAVE_' + have, 1)
endforeach
configure_file(output: 'jansson_private_config.h', configuration: config)

headers = include_directories('.', 'src')
jansson_dep = declare_dependency(
  link_with: static_library('jansson', sources, c_args: ['-D_GNU_SOURCE', '-DHAVE_CONFIG_H'], include_directories: headers),
  include_directories: headers,
)
