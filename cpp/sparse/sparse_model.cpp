#include "sparse/sparse_model.h"

#include <atomic>

#include "linalg/centring.h"
#include "linalg/products.h"
#include "runtime/error.h"
#include "runtime/finite.h"
#include "runtime/parallel.h"
#include "runtime/random.h"

namespace lf {
namespace {

/// Codes centred blocks of rows, on any thread.
template <class T>
class BlockCoder {
 public:
  BlockCoder(const SparseModel& model, const CodingRule& rule, const View<T>& x)
      : atoms(model.loadings.transpose().cast<T>()),
        blocks{x.rows(), 128},
        x_(x),
        centring_(model.mean, Vector::Ones(model.mean.size())),
        coder_(atoms, rule, x.rows()) {
    hasGaps<T>(x);
  }

  [[nodiscard]] Rows<T> centred(Range range) const {
    return centring_.template of<T>(x_.middleRows(range.first, range.count));
  }

  Codes<T> encode(const Rows<T>& rows) {
    Codes<T> codes = coder_.encode(rows).codes;
    inexactRows_ += codes.inexactRows;
    return codes;
  }

  [[nodiscard]] Report report() const {
    Report report;
    warnOfInexactCodes(report, inexactRows_);
    return report;
  }

  Rows<T> atoms;
  Blocks blocks;

 private:
  View<T> x_;
  Centring<T> centring_;
  Coder<T> coder_;
  std::atomic<Index> inexactRows_ = 0;
};

}  // namespace

template <class T>
Rows<T> residualsOf(const View<T>& x, const Codes<T>& codes, const Rows<T>& atoms) {
  Rows<T> residuals = x;
  for (Index i = 0; i < x.rows(); ++i) codes.addDecoded(residuals.row(i).data(), i, atoms, -1);
  if (!allFinite<T>(residuals)) residuals = residuals.array().isNaN().select(0, residuals);
  return residuals;
}

template <class T>
double totalObjective(const Rows<T>& residuals, const Codes<T>& codes, double lambda) {
  double penalty = 0;
  for (const T value : codes.values) penalty += std::abs(value);
  return residuals.template cast<double>().squaredNorm() / 2 + lambda * penalty;
}

CodingRule SparseModel::ruleFor(const CodingOptions& options) const {
  const bool limited = options.maxNonzeros || options.maxResidual;
  const bool pursues = limited || (maxNonzeros && !options.lambda);
  CodingRule rule{
      .method = options.method.value_or(pursues ? CodingMethod::kOmp : CodingMethod::kLasso),
      .nonnegative = nonnegative};
  if (rule.isLasso() ? limited : options.lambda.has_value()) {
    refuse("option", R"(lambda belongs to the method "lasso", and maxNonzeros and maxResidual)"
                     R"( to "omp". Give the options of one method only.)");
  }
  if (rule.isLasso()) rule.lambda = options.lambda.value_or(lambda);
  if (!limited) rule.maxNonzeros = maxNonzeros.value_or(std::max<Index>(1, loadings.rows() / 10));
  if (options.maxNonzeros) rule.maxNonzeros = *options.maxNonzeros;
  rule.maxResidual = options.maxResidual.value_or(0);
  return rule;
}

template <class T>
Reported<Codes<T>> SparseModel::encode(const View<T>& x, const CodingRule& rule) const {
  BlockCoder<T> coder(*this, rule, x);
  std::vector<Codes<T>> parts(coder.blocks.count());
  parallelFor(coder.blocks.count(), [&](Index i) {
    parts[i] = coder.encode(coder.centred(coder.blocks[i]));
    parts[i].values.shrink_to_fit();
    parts[i].indices.shrink_to_fit();
  });
  std::size_t nonzeros = 0;
  for (const Codes<T>& part : parts) nonzeros += part.values.size();
  Codes<T> codes;
  codes.reserve(x.rows(), static_cast<Index>(nonzeros));
  for (const Codes<T>& part : parts) codes.append(part);
  requireNoOverflow(
      allFinite<T>(Eigen::Map<const Row<T>>(codes.values.data(), std::ssize(codes.values))));
  return {std::move(codes), coder.report()};
}

template <class T>
Rows<T> SparseModel::decode(const Codes<T>& codes) const {
  const Rows<T> atoms = loadings.transpose().cast<T>();
  Rows<T> x = mean.transpose().cast<T>().replicate(codes.rows(), 1);
  for (Index i = 0; i < x.rows(); ++i) codes.addDecoded(x.row(i).data(), i, atoms);
  requireNoOverflow(allFinite<T>(x));
  return x;
}

template <class T>
Reported<double> SparseModel::objective(const View<T>& x) const {
  requireRows(static_cast<double>(x.rows()), 1, "objective");
  const CodingRule rule = ruleFor({});
  BlockCoder<T> coder(*this, rule, x);
  const double total = sumOverBlocks(coder.blocks, 0.0, 1, [&](double& sum, Range range) {
    const Rows<T> rows = coder.centred(range);
    const Codes<T> codes = coder.encode(rows);
    sum += totalObjective(residualsOf<T>(rows, codes, coder.atoms), codes, rule.lambda);
  });
  requireNoOverflow(std::isfinite(total));
  return {total / static_cast<double>(x.rows()), coder.report()};
}

template <class T>
Reported<Rows<T>> SparseModel::impute(Rows<T> x, const CodingRule& rule) const {
  BlockCoder<T> coder(*this, rule, x);
  const Row<T> centre = mean.transpose().cast<T>();
  forEachBlock(coder.blocks, [&](Range range) {
    auto block = x.middleRows(range.first, range.count);
    if (allFinite<T>(block)) return;
    const Codes<T> codes = coder.encode(coder.centred(range));
    for (Index i = 0; i < range.count; ++i) {
      Row<T> decoded = centre;
      codes.addDecoded(decoded.data(), i, coder.atoms);
      block.row(i) = block.row(i).array().isNaN().select(decoded, block.row(i));
    }
  });
  requireNoOverflow(allFinite<T>(x));
  Report report = coder.report();
  return {std::move(x), std::move(report)};
}

Matrix SparseModel::sample(Index count, Seed seed) const {
  const Matrix atoms = loadings.transpose();
  Random random(seed);
  Matrix x(count, atoms.cols());
  Vector h(atoms.rows());
  for (auto row : x.rowwise()) {
    for (double& coefficient : h) {
      coefficient = priorScale * random.exponential();
      if (!nonnegative && random.uniform() < 0.5) coefficient = -coefficient;
    }
    row = mean.transpose() + std::sqrt(noiseVariance) * random.normals(1, atoms.cols());
    addCombination<double>(row.data(), h.data(), atoms);
  }
  requireNoOverflow(allFinite<double>(x));
  return x;
}

template Rows<float> residualsOf(const View<float>&, const Codes<float>&, const Rows<float>&);
template Rows<double> residualsOf(const View<double>&, const Codes<double>&, const Rows<double>&);
template double totalObjective(const Rows<float>&, const Codes<float>&, double);
template double totalObjective(const Rows<double>&, const Codes<double>&, double);
template Reported<Codes<float>> SparseModel::encode(const View<float>&, const CodingRule&) const;
template Reported<Codes<double>> SparseModel::encode(const View<double>&, const CodingRule&) const;
template Rows<float> SparseModel::decode(const Codes<float>&) const;
template Rows<double> SparseModel::decode(const Codes<double>&) const;
template Reported<double> SparseModel::objective(const View<float>&) const;
template Reported<double> SparseModel::objective(const View<double>&) const;
template Reported<Rows<float>> SparseModel::impute(Rows<float>, const CodingRule&) const;
template Reported<Rows<double>> SparseModel::impute(Rows<double>, const CodingRule&) const;

}  // namespace lf
