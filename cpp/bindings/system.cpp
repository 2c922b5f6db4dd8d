// Facts about the running binary, for the tests and the benchmark.
#include <emscripten/heap.h>
#include <malloc.h>

#include "bindings/request.h"

namespace lf::js {
namespace {

val inspect(const Request& /*request*/) {
  val facts = val::object();
  writeProperty(facts, "eigenSimd", std::string(Eigen::SimdInstructionSetsInUse()));
  writeProperty(facts, "heapBytes", emscripten_get_heap_size());
  writeProperty(facts, "allocatedBytes", mallinfo().uordblks);
  return facts;
}

EMSCRIPTEN_BINDINGS(system) { expose<inspect>("inspect"); }

}  // namespace
}  // namespace lf::js
