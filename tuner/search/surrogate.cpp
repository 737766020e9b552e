#include "search/surrogate.hpp"

#include <Eigen/Cholesky>

#include <bit>
#include <cmath>

namespace primtune {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double squared(double value) { return value * value; }

// How far each kind of effect moves a merit, as a variance.
constexpr double level_variance = squared(0.5);       // that all policies share
constexpr double prior_scale_variance = squared(0.3); // of a factor on the prior
constexpr double shape_variance = squared(0.03);      // smooth in the shape
constexpr double shape_axis_variance = squared(0.012);
constexpr double same_value_variance = squared(0.007); // of any one value of any axis
constexpr double smooth_variance = squared(0.008);     // smooth in all axes at once
constexpr double same_shape_variance = squared(0.012); // registers and bank conflicts, which are not smooth
constexpr double same_build_variance = squared(0.005);
constexpr double race_offset_variance = squared(0.015); // a race has other cells
constexpr double open_build_variance = squared(0.04);   // a sweep's build may get other registers than the real one
constexpr double screening_noise = squared(0.007);
constexpr double racing_noise = squared(0.004);

// A disaster says no more about where the best is than a poor result does.
constexpr double deepest_dip = 0.15;
constexpr std::size_t max_observations = 300;

struct Point {
  Policy policy;
  std::vector<double> places; // along each axis, in lengths over which merits are alike
  double prior = 0;
  Stage stage = Stage::race;
};

} // namespace

int octave_of(int value) { return static_cast<int>(std::bit_width(static_cast<unsigned>(value) / 64)); }

class Surrogate::Model {
public:
  Model(const Space& space, const Landscape& landscape, std::vector<Observation> observations)
      : space_(space), landscape_(landscape) {
    if (observations.empty()) {
      return;
    }
    // Past the limit it keeps the newer half and the best of the rest.
    if (observations.size() > max_observations) {
      const auto older = observations.end() - (max_observations / 2);
      std::ranges::stable_sort(observations.begin(), older, std::greater(), &Observation::merit);
      observations.erase(observations.begin() + (max_observations / 2), older);
    }
    const double floor = std::ranges::max(observations, {}, &Observation::merit).merit - deepest_dip;
    const Index count = std::ssize(observations);
    VectorXd residuals(count);
    for (const Observation& observation : observations) {
      Point point = point_at(observation.policy);
      point.stage = observation.stage;
      residuals(std::ssize(points_)) = std::max(observation.merit, floor) - point.prior;
      points_.push_back(std::move(point));
    }
    MatrixXd covariances = covariances_with(points_);
    for (Index i = 0; i < count; ++i) {
      covariances(i, i) += points_[static_cast<std::size_t>(i)].stage == Stage::race ? racing_noise : screening_noise;
    }
    factors_.compute(covariances);
    weights_ = factors_.solve(residuals);
    // On a landscape that is more rugged than expected, every doubt is larger.
    ruggedness_ = std::sqrt(std::max(1.0, residuals.dot(weights_) / static_cast<double>(count)));
  }

  [[nodiscard]] std::vector<double> expect(const std::vector<Policy>& policies) const {
    const std::vector<Point> points = points_at(policies);
    return means(points, covariances_with(points));
  }

  [[nodiscard]] std::vector<Policy> choose(const std::vector<Policy>& candidates, const Choosing& choosing) const {
    if (candidates.empty()) {
      return {}; // Eigen's solver would follow a null pointer
    }
    std::vector<Point> points = points_at(candidates);
    for (Point& point : points) {
      point.stage = choosing.stage;
    }
    MatrixXd explained = covariances_with(points);
    std::vector<double> hopes = means(points, explained);
    if (!points_.empty()) {
      factors_.matrixL().solveInPlace(explained);
    }
    std::vector<bool> is_open(points.size(), true);
    std::vector<double> doubts;
    for (std::size_t i = 0; i < points.size(); ++i) {
      hopes[i] += choosing.jitter();
      doubts.push_back(covariance(points[i], points[i]) - explained.col(static_cast<Index>(i)).squaredNorm());
    }
    const auto hope = [&](std::size_t i) {
      return hopes[i] + (choosing.optimism * ruggedness_ * std::sqrt(std::max(0.0, doubts[i])));
    };
    std::vector<Policy> chosen;
    while (chosen.size() < choosing.count && std::ranges::count(is_open, true) > 0) {
      auto best = static_cast<std::size_t>(std::ranges::find(is_open, true) - is_open.begin());
      for (std::size_t i = best; i < points.size(); ++i) {
        best = is_open[i] && hope(i) > hope(best) ? i : best;
      }
      chosen.push_back(candidates[best]);
      // As if it had been measured, and had come out as expected.
      const double spread = std::sqrt(doubts[best] + screening_noise);
      const VectorXd shared = explained.transpose() * explained.col(static_cast<Index>(best));
      explained.conservativeResize(explained.rows() + 1, Eigen::NoChange);
      for (std::size_t i = 0; i < points.size(); ++i) {
        const double settled = (covariance(points[i], points[best]) - shared(static_cast<Index>(i))) / spread;
        explained(explained.rows() - 1, static_cast<Index>(i)) = settled;
        doubts[i] -= settled * settled;
        is_open[i] = is_open[i] && i != best && !choosing.excludes(candidates[i], candidates[best]);
      }
    }
    return chosen;
  }

private:
  [[nodiscard]] Point point_at(const Policy& policy) const {
    constexpr double shape_length = 0.45;  // as a logarithm
    constexpr double runtime_length = 1.5; // in octaves
    Point point{policy, {}, std::log(std::max(landscape_.prior(policy), 0.5))};
    for (std::size_t i = 0; i < policy.size(); ++i) {
      const Axis& axis = space_.axes[i];
      if (!axis.is_numeric()) {
        point.places.push_back(policy[i]);
      } else if (axis.role == Axis::Role::runtime) {
        point.places.push_back(octave_of(policy[i]) / runtime_length);
      } else {
        point.places.push_back(std::log(std::max(1, policy[i])) / shape_length);
      }
    }
    return point;
  }

  [[nodiscard]] std::vector<Point> points_at(const std::vector<Policy>& policies) const {
    return mapped(policies, [&](const Policy& policy) { return point_at(policy); });
  }

  [[nodiscard]] double covariance(const Point& first, const Point& second) const {
    constexpr double unlike_labels = 0.5;
    double sum = level_variance + (prior_scale_variance * first.prior * second.prior) +
                 (first.stage == Stage::race && second.stage == Stage::race ? race_offset_variance : 0);
    double shape_likeness = 1;
    double likeness = 1;
    bool is_same_shape = true;
    bool is_same_build = true;
    for (std::size_t i = 0; i < first.places.size(); ++i) {
      const Axis& axis = space_.axes[i];
      const double gap = first.places[i] - second.places[i];
      if (gap == 0) {
        sum += same_value_variance + (axis.role == Axis::Role::shape ? shape_axis_variance : 0);
        continue;
      }
      const double alike = axis.is_numeric() ? std::exp(-gap * gap / 2) : unlike_labels;
      likeness *= alike;
      is_same_build = is_same_build && axis.role == Axis::Role::runtime;
      if (axis.role == Axis::Role::shape) {
        sum += shape_axis_variance * alike;
        shape_likeness *= alike;
        is_same_shape = false;
      }
    }
    sum += is_same_build && first.stage == Stage::sweep && second.stage == Stage::sweep ? open_build_variance : 0;
    return sum + (shape_variance * shape_likeness) + (smooth_variance * likeness) +
           (is_same_shape ? same_shape_variance : 0) + (is_same_build ? same_build_variance : 0);
  }

  // A row for each observation, and a column for each of `points`.
  [[nodiscard]] MatrixXd covariances_with(const std::vector<Point>& points) const {
    MatrixXd matrix(std::ssize(points_), std::ssize(points));
    for (std::size_t column = 0; column < points.size(); ++column) {
      for (std::size_t row = 0; row < points_.size(); ++row) {
        matrix(static_cast<Index>(row), static_cast<Index>(column)) = covariance(points_[row], points[column]);
      }
    }
    return matrix;
  }

  [[nodiscard]] std::vector<double> means(const std::vector<Point>& points, const MatrixXd& covariances) const {
    std::vector<double> result;
    result.reserve(points.size());
    for (const Point& point : points) {
      result.push_back(point.prior + covariances.col(std::ssize(result)).dot(weights_));
    }
    return result;
  }

  const Space& space_;
  const Landscape& landscape_;
  std::vector<Point> points_;
  Eigen::LLT<MatrixXd> factors_;
  VectorXd weights_;
  double ruggedness_ = 1;
};

Surrogate::Surrogate(const Space& space, const Landscape& landscape, std::vector<Observation> observations)
    : model_(std::make_unique<Model>(space, landscape, std::move(observations))) {}

Surrogate::~Surrogate() = default;

std::vector<double> Surrogate::expect(const std::vector<Policy>& policies) const { return model_->expect(policies); }

std::vector<Policy> Surrogate::choose(const std::vector<Policy>& candidates, const Choosing& choosing) const {
  return model_->choose(candidates, choosing);
}

} // namespace primtune
