# Sources made from the toolkit's headers, so that they cover every name of whichever version is installed.

# The symbols of the functions that `headers` declare with `marker` or rename, per-thread variants included.
function(read_symbols result prefix marker)
  set(symbols "")
  foreach(header IN LISTS ARGN)
    file(READ ${header} text)
    string(REGEX MATCHALL "(${marker} +|#define +${prefix}[A-Z][A-Za-z0-9_]* +)${prefix}[A-Z][A-Za-z0-9_]*" found "${text}")
    list(TRANSFORM found REPLACE ".* " "")
    string(REGEX MATCHALL "_API_PT(SZ|DS)\\(${prefix}[A-Z][A-Za-z0-9_]*" per_thread "${text}")
    list(TRANSFORM per_thread REPLACE "_API_PTSZ\\((.*)" "\\1;\\1_ptsz")
    list(TRANSFORM per_thread REPLACE "_API_PTDS\\((.*)" "\\1;\\1_ptds")
    list(APPEND symbols ${found} ${per_thread})
  endforeach()
  list(REMOVE_DUPLICATES symbols)
  set(${result} ${symbols} PARENT_SCOPE)
endfunction()

# Defines each of `symbols` as a function that makes `call`.
function(write_stubs file attributes call)
  set(stubs "")
  foreach(symbol IN LISTS symbols)
    string(APPEND stubs "extern \"C\" [[${attributes}]] void ${symbol}() { ${call}; }\n")
  endforeach()
  file(CONFIGURE OUTPUT ${file} CONTENT "#include \"frontend/runtime/unsupported.hpp\"\n@stubs@" @ONLY)
endfunction()

# They are weak, so a call that the stand-in implements replaces its stub.
function(generate_runtime_stubs file)
  file(GLOB interop ${WARPSIM_CUDA_INCLUDE}/cuda_*_interop.h)
  read_symbols(symbols cuda CUDARTAPI ${WARPSIM_CUDA_INCLUDE}/cuda_runtime_api.h ${interop})
  list(APPEND symbols __cudaRegisterHostVar __cudaRegisterUnifiedTable __cudaGetProcAddress)
  write_stubs(${file} "gnu::weak, gnu::visibility(\"default\")" "warpsim_refuse_runtime_call(__func__)")
endfunction()

function(generate_driver_stubs file)
  read_symbols(symbols cu CUDAAPI ${WARPSIM_CUDA_INCLUDE}/cuda.h)
  write_stubs(${file} "gnu::weak, gnu::visibility(\"default\")"
              "warpsim_refuse_driver_call(__func__, __builtin_return_address(0))")
endfunction()

function(generate_error_names file)
  file(READ ${WARPSIM_CUDA_INCLUDE}/driver_types.h text)
  string(REGEX MATCHALL "\n +cuda(Success|Error[A-Za-z0-9]+) += " names "${text}")
  list(TRANSFORM names REPLACE "\n +([A-Za-z0-9]+) += " "{\\1, \"\\1\"},")
  list(JOIN names "\n" names)
  file(CONFIGURE OUTPUT ${file} CONTENT "${names}\n")
endfunction()
