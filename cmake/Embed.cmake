# cmake -DFILES=a;b -DOUTPUT=file -P Embed.cmake writes text files as C++ initialisers: {"name", "text"},
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${entries}")
