project('zlib', 'c', version: '1.2.13')

sources = []
foreach name : 'adler32 crc32 deflate gzclose gzlib gzread gzwrite inffast inflate inftrees trees zutil'.split()
  sources += name + '.c'
endforeach

zlib_dep = declare_dependency(
  link_with: static_library('z', sources, c_args: ['-D_GNU_SOURCE', '-DHAVE_UNISTD_H']),
  include_directories: '.',
)
