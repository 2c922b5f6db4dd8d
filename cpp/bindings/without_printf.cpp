// Two callers in the runtime would bring printf into every download, to word faults of our own that
// end the call anyway: libc++abi when it gives up, and embind when a type has no binding.

// NOLINTBEGIN(modernize-avoid-variadic-functions,readability-identifier-naming)
extern "C" void abort_message(const char* /*format*/, ...) { __builtin_trap(); }
extern "C" int siprintf(char* /*to*/, const char* /*format*/, ...) { __builtin_trap(); }
// NOLINTEND(modernize-avoid-variadic-functions,readability-identifier-naming)
