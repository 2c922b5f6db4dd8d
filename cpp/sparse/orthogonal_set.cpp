#include "sparse/orthogonal_set.h"

#include "linalg/products.h"

namespace lf {
namespace {

constexpr double kRounding = 8 * kEpsilon<double>;

/// Scales it to unit length and returns its length, without squaring an entry out of range.
double normalize(Eigen::Ref<Row<double>> vector) {
  const double largest = vector.cwiseAbs().maxCoeff();
  if (largest == 0) return 0;
  vector /= largest;
  const double length = vector.norm();
  vector /= length;
  return largest * length;
}

/// A v
Row<double> dotWithRows(const View<double>& a, const Row<double>& v) {
  Row<double> result(a.rows());
  for (Index i = 0; i < a.rows(); ++i) result[i] = simd::dot(a.row(i).data(), v.data(), v.size());
  return result;
}

/// v − Aᵀ y
Row<double> without(Row<double> v, const Row<double>& y, const Matrix& a) {
  const Row<double> negated = -y;
  addCombination<double>(v.data(), negated.data(), a.topRows(y.size()));
  return v;
}

}  // namespace

OrthogonalSet::OrthogonalSet(Matrix atoms, const CodingRule& rule, double precision)
    : ActiveSet(rule, atoms.rows(), atoms.cols()),
      givenAtoms_(std::move(atoms)),
      precision_(precision),
      observed_(Row<double>::Zero(givenAtoms_.cols())),
      lengths_(Vector::Zero(givenAtoms_.rows())),
      lower_(capacity(), capacity()),
      basis_(capacity(), givenAtoms_.cols()) {}

void OrthogonalSet::scaleAtoms(const Row<double>& observed) {
  observed_ = observed;
  atoms_ = givenAtoms_ * observed.asDiagonal();
  for (Index j = 0; j < atoms_.rows(); ++j) {
    lengths_[j] = normalize(atoms_.row(j));
    if (lengths_[j] <= precision_ * givenAtoms_.row(j).cwiseAbs().maxCoeff()) lengths_[j] = 0;
  }
}

auto OrthogonalSet::solve(const Row<double>& x) -> Code {
  x_ = x.array().isNaN().select(0, x);
  norm_ = normalize(x_);
  if (norm_ == 0) return {.exact = true};
  const Row<double> observed = (!x.array().isNaN()).cast<double>();
  if (observed != observed_) scaleAtoms(observed);
  lambdas_ = (lengths_.array() > 0).select(rule.lambda / norm_ / lengths_.array(), kInfinity);
  newest_ = -1;
  best_ = {};
  bestCost_ = 0.5;

  // A code that cancels half of its digits is not the optimum once it is rounded.
  const bool ended = search(std::lround(observed.sum()), norm_);
  if (!ended || !(rounding() <= std::sqrt(precision_))) return best_;
  Code found = code();
  found.exact = true;
  return found;
}

/// y
Row<double> OrthogonalSet::coordinates() const {
  Row<double> pull(size());
  for (Index i = 0; i < size(); ++i) {
    const double known = simd::dot(lower_.row(i).data(), pull.data(), i);
    pull[i] = (lambdas_[members[i].atom] * members[i].sign - known) / lower_(i, i);
  }
  return dotWithRows(basis_.topRows(size()), x_) - pull;
}

// The residual does not come from h, which may be far larger than x.
std::optional<Violator<double>> OrthogonalSet::findViolator() {
  Row<double> correlations = dotWithRows(atoms_, without(x_, coordinates(), basis_));
  for (const Member& member : members) correlations[member.atom] = 0;
  Index atom = 0;
  const Row<double> strengths = rule.nonnegative ? correlations : correlations.cwiseAbs();
  worstExcess_ = (strengths - lambdas_.transpose()).maxCoeff(&atom);
  // An atom that was dropped as soon as it entered owed its excess to rounding.
  if (!(worstExcess_ > kRounding) || atom == newest_) return std::nullopt;
  newest_ = atom;
  return Violator<double>{atom, std::copysign(1.0, correlations[atom]), worstExcess_};
}

// Gram-Schmidt, twice. An atom within the others' span gets a tiny pivot, and so a long step that
// pushes one of them out.
void OrthogonalSet::factorNewest() {
  const Index position = size() - 1;
  Row<double> outside = atoms_.row(members[position].atom);
  lower_.row(position).setZero();
  for (int pass = 0; pass < 2; ++pass) {
    const Row<double> along = dotWithRows(basis_.topRows(position), outside);
    outside = without(outside, along, basis_);
    lower_.row(position).head(position) += along;
  }
  const double length = outside.norm();
  lower_(position, position) = std::max(length, kEpsilon<double>);
  basis_.row(position) = outside * (length > kEpsilon<double> ? 1 / length : 0);
}

// Without that row, L has one entry above the diagonal in each later row. Rotations clear them.
void OrthogonalSet::unfactor(Index position) {
  const auto rotate = [](double& a, double& b, double cosine, double sine) {
    const double first = cosine * a + sine * b;
    b = cosine * b - sine * a;
    a = first;
  };
  const Index count = size() - 1;
  for (Index i = position; i < count; ++i) lower_.row(i) = lower_.row(i + 1);
  for (Index i = position; i < count; ++i) {
    const double length = std::sqrt(square(lower_(i, i)) + square(lower_(i, i + 1)));
    const double cosine = lower_(i, i) / length;
    const double sine = lower_(i, i + 1) / length;
    for (Index j = i; j < count; ++j) rotate(lower_(j, i), lower_(j, i + 1), cosine, sine);
    for (Index j = 0; j < basis_.cols(); ++j) rotate(basis_(i, j), basis_(i + 1, j), cosine, sine);
  }
}

const double* OrthogonalSet::stepToOptimum() {
  step_ = coordinates();
  for (Index i = size() - 1; i >= 0; --i) {
    step_[i] /= lower_(i, i);
    simd::addScaled(step_.data(), -step_[i], lower_.row(i).data(), i);
  }
  step_ -= coefficients.head(size());
  return step_.data();
}

bool OrthogonalSet::membersAreOptimal() {
  stepToOptimum();
  return worstExcess_ <= 1000 * kRounding &&
         step_.lpNorm<1>() <= kRounding * coefficients.head(size()).lpNorm<1>();
}

double OrthogonalSet::squaredResidual() const {
  Row<double> residual = x_;
  for (Index j = 0; j < size(); ++j) {
    simd::addScaled(residual.data(), -coefficients[j], atoms_.row(members[j].atom).data(),
                    x_.size());
  }
  return residual.squaredNorm();
}

/// How far rounding the code may move W h.
double OrthogonalSet::rounding() const {
  return precision_ * coefficients.head(size()).lpNorm<1>();
}

/// Keeps the code whose objective is lowest at the worst of its rounding.
bool OrthogonalSet::accept() {
  double cost = square(std::sqrt(squaredResidual()) + rounding()) / 2;
  for (Index j = 0; j < size(); ++j) cost += lambdas_[members[j].atom] * std::abs(coefficients[j]);
  if (cost < bestCost_) {
    bestCost_ = cost;
    best_ = code();
  }
  return std::isfinite(cost);
}

/// In the caller's units, without what a tie left of a coefficient that is zero.
auto OrthogonalSet::code() const -> Code {
  Code result;
  for (Index j = 0; j < size(); ++j) {
    if (std::abs(coefficients[j]) <= 2 * precision_ + kRounding) continue;
    result.atoms.push_back(members[j].atom);
    result.values.push_back(coefficients[j] * (norm_ / lengths_[members[j].atom]));
  }
  return result;
}

}  // namespace lf
