// Errors that the caller can mend, and the wording that they share.
#pragma once

#include <concepts>
#include <stdexcept>
#include <string>

#include "runtime/types.h"

namespace lf {

struct Error : std::runtime_error {
  /// `code` is one of the public API's error codes.
  Error(const char* code, const std::string& message);
  const char* code;
};

std::string wordsFor(double value);

/// A part of a message. It owns nothing, so a message costs its caller no code to clean up.
struct Phrase {
  enum class Kind : std::uint8_t { kLiteral, kString, kInteger, kReal };

  Phrase(const char* literal) : kind(Kind::kLiteral), literal(literal) {}
  Phrase(const std::string& string) : kind(Kind::kString), string(&string) {}
  Phrase(std::integral auto number) : kind(Kind::kInteger), number(static_cast<double>(number)) {}
  Phrase(double number) : kind(Kind::kReal), number(number) {}

  Kind kind;
  union {
    const char* literal;
    const std::string* string;
    double number;
  };
};

std::string join(std::initializer_list<Phrase> parts);

/// Joins words and numbers.
template <class... Parts>
std::string text(const Parts&... parts) {
  return join({Phrase(parts)...});
}

[[noreturn]] void refuseWith(const char* code, std::initializer_list<Phrase> parts);

/// Throws an `Error` whose message joins the parts.
template <class... Parts>
[[noreturn]] void refuse(const char* code, const Parts&... parts) {
  refuseWith(code, {Phrase(parts)...});
}

/// An error in one row, whose number a caller that passed only some of its rows can correct.
struct RowError : Error {
  /// The message is "Row 12", and then `rest`.
  RowError(const char* code, Index row, const std::string& rest);
  Index row;
  std::string rest;
};

/// "column {3}". The JavaScript layer, which has the feature names, fills in the braces.
std::string nameColumn(Index column);
std::string nameColumns(const Indices& columns);

/// Refuses fewer than `needed` rows.
void requireRows(double rows, Index needed, const char* purpose);

/// Refuses a count of components that the data's rank cannot give.
void requireRank(Index wanted, Index rank);

/// Refuses a starting point with another number of features than the data.
void requireFeatures(const std::optional<Matrix>& initialLoadings, Index features);

/// Refuses a square matrix whose decomposition would take minutes.
void requireDecomposable(Index side, const char* what);

}  // namespace lf
