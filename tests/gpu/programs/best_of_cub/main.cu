// Times each call of one shared library against the fastest call of another that has the same task, and prints the
// speed-ups. It fails if their outputs differ, or if any is over the regression limit and not just stock's own way.
#include "../side_by_side.cuh"
#include "keys.cuh"
#include "shapes.hpp"

#include <map>

namespace best_of_cub {

using namespace side_by_side;

Operands operands_for(std::size_t items) {
  Operands on;
  on.floats = made<float>(items, [] __device__(std::size_t i) { return number_at(i); });
  on.doubles = made<double>(items, [] __device__(std::size_t i) { return number_at(i); });
  on.ints = made<std::int32_t>(items, [] __device__(std::size_t i) { return i % 1000; });
  on.longs = made<std::int64_t>(items, [] __device__(std::size_t i) { return i; });
  on.random_floats =
      made<float>(items, [] __device__(std::size_t i) { return (static_cast<float>(scrambled(i)) * 0x1p-31F) - 1; });
  on.random_ints = made<std::int32_t>(items, [] __device__(std::size_t i) { return scrambled(i); });
  on.out = allocated<uint4>(items + 1);
  on.storage_bytes = std::size_t{1} << 30U;
  on.storage = allocated<char>(on.storage_bytes);
  require(cudaStreamCreate(&on.stream));
  return on;
}

Operands with_shape(Operands on, const Shape& shape, int items, int key_bytes) {
  static std::map<std::tuple<std::string, int, int>, std::pair<int*, int>> drawn;
  on.items = items;
  on.size = shape.number;
  if (key_bytes != 0) {
    return with_keys(on, shape, key_bytes);
  }
  on.segments = items / shape.number;
  if (shape.name == "each" || shape.name == "whole") {
    return on;
  }
  auto& [offsets, segments] = drawn[{shape.name, shape.number, items}];
  if (offsets == nullptr) {
    const std::vector<int> on_the_host = offsets_for(shape, items);
    offsets = allocated<int>(on_the_host.size());
    segments = static_cast<int>(on_the_host.size()) - 1;
    require(cudaMemcpy(offsets, on_the_host.data(), on_the_host.size() * sizeof(int), cudaMemcpyHostToDevice));
  }
  on.offsets = offsets;
  on.segments = segments;
  return on;
}

double bytes_that_must_move(const Call& call, const Operands& on) {
  constexpr double sector_bytes = 32;
  const double dropped = 1 - (1.0 * on.segments / on.items);
  const double flagged =
      call.flagged_bytes == 0 ? 0 : call.flagged_bytes * (1 - std::pow(dropped, sector_bytes / call.flagged_bytes));
  return ((call.bytes_per_item + flagged) * on.items) + (1.0 * call.bytes_per_segment * on.segments);
}

// Of all that it may write. It also returns how long the call took.
std::pair<unsigned long long, double> digest_of(const Call& call, const Operands& on, Timer& timer) {
  static auto* const total = allocated<unsigned long long>(1);
  auto* sum = total;
  const auto* words = static_cast<const unsigned*>(on.out);
  const std::size_t count = (std::size_t{4} * on.items) + 1;
  require(cudaMemset(on.out, 0x5a, count * sizeof(unsigned)));
  require(cudaMemset(sum, 0, sizeof(*sum)));
  const double time = timer.microseconds([&] { return call.run(on); });
  constexpr std::size_t threads = 1U << 16U;
  run_for_each(threads, [=] __device__(std::size_t first) {
    unsigned long long own = 0;
    for (std::size_t i = first; i < count; i += threads) {
      own += scrambled((i << 32U) + words[i]);
    }
    atomicAdd(sum, own);
  });
  unsigned long long digest = 0;
  require(cudaMemcpy(&digest, sum, sizeof(digest), cudaMemcpyDeviceToHost));
  return {digest, time};
}

class Contest {
public:
  Contest(std::vector<Call> others, std::size_t most_items)
      : others_(std::move(others)), operands_(operands_for(most_items)), timer_(operands_.stream),
        copy_rate_(timer_.copy_rate(operands_.out, operands_.storage)) {
    std::printf("A copy moves %.0f GB/s. A cell has the speed-up, and our share of that rate.\n", copy_rate_ / 1e3);
  }

  int faults = 0;

  void print_line(const Call& ours, int items) {
    std::printf("| %s %s | %d |", ours.task, ours.way, items);
    const std::vector<Shape> shapes = shapes_for(ours.kind);
    const auto count = static_cast<double>(shapes.size());
    double speed_ups = 0;
    double shares = 0;
    for (const Shape& shape : shapes) {
      const Operands on = with_shape(operands_, shape, items, ours.key_bytes);
      const std::array<double, 2> times = against_the_fastest(ours, on);
      const double bytes = bytes_that_must_move(ours, on);
      speed_ups += std::log(times[0] / times[1]) / count;
      shares += std::log(bytes / times[1] / copy_rate_) / count;
      print_cell(times[0] / times[1], bytes / times[1] / copy_rate_);
      if (is_over_the_limit(times) && !ties_with_its_stock(ours, on)) {
        ++faults;
        std::printf(" over the limit: %.1f us against %.1f |", times[1], times[0]);
      }
    }
    print_cell(std::exp(speed_ups), std::exp(shares));
    std::puts("");
  }

private:
  static void print_cell(double speed_up, double share) {
    std::printf(share > 0 ? " %.2fx, %.0f%% |" : " %.2fx |", speed_up, 100 * share);
  }

  std::array<double, 2> against_the_fastest(const Call& ours, const Operands& on) {
    const unsigned long long digest = digest_of(ours, on, timer_).first;
    std::array<double, 2> best{INFINITY, 1};
    // The slowest takes a second for a call, so one that is far behind is not timed again.
    std::multimap<double, const Call*> by_first_time;
    for (const Call& other : others_) {
      if (std::string(other.task) == ours.task) {
        const auto [expected, time] = first_run(other, on);
        by_first_time.emplace(time, &other);
        if (expected != digest) {
          ++faults;
          std::printf(" the outputs differ:");
        }
      }
    }
    for (const auto& entry : by_first_time) {
      if (entry.first > 10'000 && entry.first > 2 * best[0]) {
        break;
      }
      const auto medians = [&](int rounds) {
        return timer_.medians([&] { return entry.second->run(on); }, [&] { return ours.run(on); }, rounds);
      };
      const int rounds = entry.first > 1000 ? 3 : 15;
      std::array<double, 2> times = medians(rounds);
      times = is_over_the_limit(times) ? medians(8 * rounds) : times;
      best = std::min(best, times);
    }
    return best;
  }

  // A row may leave a size to stock, and then a slow way stays as slow as it was.
  bool ties_with_its_stock(const Call& ours, const Operands& on) {
    constexpr int rounds = 45;
    return std::any_of(others_.begin(), others_.end(), [&](const Call& other) {
      if (std::string(other.task) != ours.task || std::string(other.way) != ours.way) {
        return false;
      }
      const auto [stock, tuned] = timer_.medians([&] { return other.run(on); }, [&] { return ours.run(on); }, rounds);
      return !is_over_the_limit({stock, tuned}) && !is_over_the_limit({tuned, stock});
    });
  }

  std::pair<unsigned long long, double> first_run(const Call& other, const Operands& on) {
    const std::tuple key{&other, on.offsets, on.size, on.items};
    if (first_runs_.count(key) == 0) {
      first_runs_[key] = digest_of(other, on, timer_);
    }
    return first_runs_[key];
  }

  std::vector<Call> others_;
  Operands operands_;
  Timer timer_;
  double copy_rate_;
  std::map<std::tuple<const Call*, const int*, int, int>, std::pair<unsigned long long, double>> first_runs_;
};

} // namespace best_of_cub

int main(int count, char** words) {
  using namespace best_of_cub;
  if (count != 3) {
    std::puts("usage: best_of_cub OTHERS.so OURS.so");
    return 2;
  }
  const std::vector<Call> ours = calls_in<Call>(words[2]);
  Contest contest(calls_in<Call>(words[1]), std::max(1 << 26, sizes_for(ours.at(0).kind).back()));
  for (const Call& call : ours) {
    std::printf("\n| Call | Items |");
    for (const Shape& shape : shapes_for(call.kind)) {
      std::printf(" %s %d |", shape.name.c_str(), shape.number);
    }
    std::puts(" Geometric mean |");
    for (const int items : sizes_for(call.kind)) {
      contest.print_line(call, items);
    }
  }
  std::printf("%d cells differ or are over the limit\n", contest.faults);
  return contest.faults == 0 ? 0 : 1;
}
