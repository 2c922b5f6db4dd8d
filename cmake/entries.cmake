# Compiles the bindings once, and links a binary for each entry point. EMSCRIPTEN_BINDINGS roots the
# linker, so a binary holds only what its own bindings reach. The default target links the binaries
# for one thread, and the target `threads` their twins on shared memory, from the same objects.
file(GLOB binding_sources CONFIGURE_DEPENDS cpp/bindings/*.cpp)
list(FILTER binding_sources EXCLUDE REGEX "/threads.cpp$")
add_library(bindings OBJECT ${binding_sources})
target_precompile_headers(bindings REUSE_FROM core)
target_compile_definitions(bindings PRIVATE ${unvectorized})
target_compile_options(bindings PRIVATE -Oz)

set(common_bindings batches request system values lean_libc)
list(TRANSFORM binding_sources REPLACE ".*/(.*)\\.cpp" "\\1" OUTPUT_VARIABLE all_bindings)
set(unheld_bindings ${all_bindings})

add_library(runtime OBJECT cpp/runtime/serial.cpp)
add_library(runtime-threads OBJECT EXCLUDE_FROM_ALL
            cpp/runtime/parallel.cpp cpp/runtime/block_cache.cpp cpp/bindings/threads.cpp)
# These define functions that the optimizer may call for after it has dropped what is unused.
set_source_files_properties(cpp/runtime/block_cache.cpp cpp/bindings/lean_libc.cpp
                            PROPERTIES COMPILE_OPTIONS -fno-lto SKIP_PRECOMPILE_HEADERS ON)
add_custom_target(threads)

# The C library's own log without its table, which does not compress.
set(musl ${EMSCRIPTEN_ROOT_PATH}/system/lib/libc/musl)
enable_language(C)
add_library(small-math OBJECT ${musl}/src/math/log_small.c)
target_include_directories(small-math SYSTEM PRIVATE ${musl}/src/internal ${musl}/src/include
                           ${musl}/arch/emscripten ${musl}/arch/generic)
target_compile_options(small-math PRIVATE -O2 -w -fno-lto -fno-builtin)

# Links `name`.wasm and `name`-threads.wasm, each with its glue, from the bindings that follow.
function(add_binary name optimization)
  list(JOIN ARGN "|" wanted)
  foreach(suffix "" "-threads")
    # The fastest come first, since the linker keeps the first of the copies of a template.
    add_executable(${name}${suffix} $<TARGET_OBJECTS:vectorized> $<TARGET_OBJECTS:core>
                   $<TARGET_OBJECTS:runtime${suffix}>
                   "$<FILTER:$<TARGET_OBJECTS:bindings>,INCLUDE,/(${wanted})\\.cpp>")
    target_link_libraries(${name}${suffix} PRIVATE small-math embind)
    # Binaryen 121 does all that is asked of it, though Emscripten expects 123.
    target_link_options(${name}${suffix} PRIVATE ${optimization} -Wno-version-check --no-entry
      -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sINITIAL_MEMORY=4MB -sSTACK_SIZE=1MB
      # The glue fetches nothing and uses no eval: web/engine hands it the compiled module.
      -sMODULARIZE -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory
      -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0)
  endforeach()
  target_link_options(${name}-threads PRIVATE -sSHARED_MEMORY -sWASM_WORKERS -Wno-pthreads-mem-growth
    -sEXPORTED_FUNCTIONS=_malloc,__emscripten_wasm_worker_initialize)
  set_target_properties(${name}-threads PROPERTIES EXCLUDE_FROM_ALL ON)
  add_dependencies(threads ${name}-threads)
endfunction()

# One glue serves every binary. It comes from a link of all the bindings, so it has all their imports.
add_binary(glue -O1 ${all_bindings})
foreach(target glue glue-threads)
  target_link_options(${target} PRIVATE -sEMBIND_AOT -Wl,--lto-O0)
  # As a library, so that it comes after embind's and replaces parts of it.
  target_link_libraries(${target} PRIVATE --js-library=${PROJECT_SOURCE_DIR}/cmake/unused-in-glue.js)
endforeach()

macro(add_entry name)
  # Binaryen inlines only tiny functions, not those with one caller, which compress 6% worse inlined.
  add_binary(${name} "-O2;-sBINARYEN_EXTRA_PASSES=-ocimfs=0,-aimfs=6"
             ${common_bindings} ${ARGN})
  list(REMOVE_ITEM unheld_bindings ${common_bindings} ${ARGN})
endmacro()

function(require_entries_to_hold_all_bindings)
  if(unheld_bindings)
    message(FATAL_ERROR "No binary holds these files of cpp/bindings: ${unheld_bindings}. Name each "
                        "in an add_entry of CMakeLists.txt.")
  endif()
endfunction()
