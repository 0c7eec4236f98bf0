project('check', 'c', version: '0.15.2')

subdir('generated')

sources = []
foreach name : 'check check_error check_list check_log check_msg check_pack check_print check_run check_str'.split()
  sources += 'src' / name + '.c'
endforeach

cc = meson.get_compiler('c')
system = [cc.find_library('m', required: false), cc.find_library('rt', required: false), dependency('threads')]
headers = include_directories('generated')
check_dep = declare_dependency(
  link_with: static_library(
    'check',
    sources,
    c_args: ['-D_GNU_SOURCE', '-DHAVE_CONFIG_H'],
    include_directories: headers,
    dependencies: system,
  ),
  include_directories: headers,
  dependencies: system,
)
