# Under emcmake this builds the WebAssembly binaries and their glue; natively, the GoogleTest suite.
cmake_minimum_required(VERSION 3.25)
project(linear_factors LANGUAGES CXX)

option(LF_RELAXED_SIMD "Use relaxed SIMD's fused multiply-add" OFF)
option(LF_LTO "Optimize across files: slightly smaller binaries, and links that take minutes" OFF)
option(LF_SANITIZE "Build natively with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# The kernels are vectorized by hand, so -Os costs little speed and saves a fifth of the download.
set(CMAKE_CXX_FLAGS_RELEASE "-Os -DNDEBUG")

# Eigen is headers only, so the host's copy serves a cross build too.
find_path(EIGEN_INCLUDE_DIR Eigen/Version PATH_SUFFIXES eigen3 include/eigen3
          PATHS /usr /usr/local /opt/homebrew ENV CONDA_PREFIX NO_CMAKE_FIND_ROOT_PATH)
if(NOT EIGEN_INCLUDE_DIR)
  message(FATAL_ERROR "Eigen 5 was not found. Pass -DEIGEN_INCLUDE_DIR=<the folder that holds "
                      "Eigen/>, or run `npm start`, which installs it.")
endif()
include_directories(cpp)
include_directories(SYSTEM ${EIGEN_INCLUDE_DIR})
add_compile_definitions(EIGEN_NO_IO)

# Contraction miscompiles with relaxed SIMD, and would make builds differ more than they need to.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno -fcx-limited-range)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-attributes>) # For those that only Clang has.
if(EMSCRIPTEN)
  # Eigen has no WebAssembly back end: it vectorizes through Emscripten's SSE headers.
  set(target_flags -msimd128 -msse4.2 -fwasm-exceptions)
  if(LF_RELAXED_SIMD)
    list(APPEND target_flags -mrelaxed-simd)
  endif()
  # So that the same objects link with shared memory and without.
  list(APPEND target_flags -matomics)
  # The type names of every std::function would be a tenth of the binary.
  list(APPEND target_flags -fno-rtti -DEMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
  # With this layout, a std::function needs two functions for each lambda, and not seven.
  add_compile_definitions(_LIBCPP_ABI_OPTIMIZED_FUNCTION)
  if(LF_LTO)
    list(APPEND target_flags -flto)
    # Each file has been inlined and has had its loops turned as much as it should.
    add_link_options(-Wl,-mllvm=-inline-threshold=-16000 -Wl,-mllvm=-inlinehint-threshold=0
                     -Wl,-mllvm=-rotation-max-header-size=0)
  endif()
  add_compile_options(${target_flags})
  add_link_options(${target_flags})
elseif(LF_SANITIZE)
  # The tests are small, so optimizing would cost more time than it saves.
  set(CMAKE_CXX_FLAGS_RELEASE "-O0 -g1")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
  set_source_files_properties(cpp/tests/audio_test.cpp PROPERTIES COMPILE_DEFINITIONS LF_SANITIZE)
endif()

file(GLOB core_sources CONFIGURE_DEPENDS cpp/*/*.cpp)
list(FILTER core_sources EXCLUDE REGEX "/cpp/(bindings|tests)/|/runtime/(serial|parallel|block_cache).cpp$")
include(cmake/vectorized.cmake)
add_library(core OBJECT ${core_sources})
target_compile_definitions(core PUBLIC ${unvectorized})
target_precompile_headers(core PRIVATE <Eigen/Core> <functional> <optional> <string> <vector>)

if(EMSCRIPTEN)
  include(cmake/small.cmake)
  include(cmake/entries.cmake)
  # Each entry point in web/entries/, with the files of cpp/bindings/ that its binary holds.
  add_entry(index decoder matching moments pca gaussian ppca factor_analysis factor_tools ica sfa sparse
            sparse_decoder sparse_fit nmf signals eeg)
  add_entry(pca matching moments pca)
  add_entry(audio audio echo)
  add_entry(image matching image sparse sparse_decoder)
  add_entry(autoencoders decoder matching sparse_decoder sparse_autoencoder variational_autoencoder)
  require_entries_to_hold_all_bindings()
else()
  find_package(GTest REQUIRED)
  find_package(Threads REQUIRED)
  file(GLOB test_sources CONFIGURE_DEPENDS cpp/tests/*.cpp)
  add_executable(core_tests ${test_sources} cpp/runtime/parallel.cpp)
  target_precompile_headers(core_tests PRIVATE <Eigen/Core> <gtest/gtest.h>)
  target_link_libraries(core_tests PRIVATE vectorized core GTest::gtest_main Threads::Threads)
  enable_testing()
  include(GoogleTest)
  gtest_discover_tests(core_tests DISCOVERY_TIMEOUT 60)
endif()
