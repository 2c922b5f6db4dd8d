# Eigen's vectorization makes every expression three loops, which is an eighth of a download. Our hot
# loops are written with linalg/simd.h, so it is on only in these files, where Eigen's own loops
# take the time.
set(vectorized_sources linalg/decompositions linalg/tridiagonal runtime/finite)
list(TRANSFORM vectorized_sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/cpp/\\0.cpp")
list(REMOVE_ITEM core_sources ${vectorized_sources})
add_library(vectorized OBJECT ${vectorized_sources})

# The alignments stay as they are with it on, so that all files lay out and free a matrix alike.
set(unvectorized EIGEN_DONT_VECTORIZE EIGEN_MAX_ALIGN_BYTES=16 EIGEN_MAX_STATIC_ALIGN_BYTES=16)
