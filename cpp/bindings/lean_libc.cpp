// Stand-ins for parts of the C library that would add 8 KB to every download.
#include <emscripten/em_math.h>

// NOLINTBEGIN(modernize-avoid-variadic-functions,readability-identifier-naming)
extern "C" {

// JavaScript has these already, and no hot loop calls them.
double sin(double x) { return emscripten_math_sin(x); }
double cos(double x) { return emscripten_math_cos(x); }
double tan(double x) { return emscripten_math_tan(x); }
double asin(double x) { return emscripten_math_asin(x); }
double cbrt(double x) { return emscripten_math_cbrt(x); }
double log10(double x) { return emscripten_math_log10(x); }
double log1p(double x) { return emscripten_math_log1p(x); }
double expm1(double x) { return emscripten_math_expm1(x); }
double pow(double x, double y) { return emscripten_math_pow(x, y); }

// These would bring in printf, to word faults of our own that end the call anyway: libc++abi's when
// it gives up, and embind's when a type has no binding.
void abort_message(const char* /*format*/, ...) { __builtin_trap(); }
int siprintf(char* /*to*/, const char* /*format*/, ...) { __builtin_trap(); }
}
// NOLINTEND(modernize-avoid-variadic-functions,readability-identifier-naming)
