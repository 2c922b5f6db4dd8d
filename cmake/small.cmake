# A file with no SIMD of its own spends its time in the kernels of others, so it is compiled to be
# small: Eigen's functions, which are all marked inline, are inlined less, and no loop is duplicated.
set(small_flags -fno-vectorize -fno-slp-vectorize -mllvm=-inlinehint-threshold=100
    -mllvm=-rotation-max-header-size=0 -mllvm=-jump-threading-threshold=0)
foreach(source ${core_sources})
  file(STRINGS ${source} uses_simd REGEX "simd::|linalg/(simd|small_inverse|centring)\\.h")
  if(NOT uses_simd)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "${small_flags}")
  endif()
endforeach()
