// Runs the calls of some shared libraries against those of others: `check` compares their outputs, and `time` their
// speed. It prints what differs, or is too slow, and fails if anything does.
#include "inputs.cuh"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>

namespace library_calls {

struct Pair {
  Call stock;
  Call tuned;
};

// All that a call may write, and a little more.
std::array<std::pair<void*, std::size_t>, 3> outputs_of(const Operands& on) {
  const std::size_t bytes = 16 * (on.items + std::size_t{2});
  return {{{on.first, bytes}, {on.second, bytes}, {on.runs, sizeof(int)}}};
}

void run_on_poison(const Call& call, const Operands& on) {
  for (const auto& [output, bytes] : outputs_of(on)) {
    require(cudaMemset(output, 0x5a, bytes));
  }
  require(call.run(on));
}

bool have_the_same_outputs(const Operands& stock, const Operands& tuned, bool rounds) {
  static int* const differs = allocated<int>(1);
  int* const flag = differs;
  require(cudaMemset(flag, 0, sizeof(int)));
  for (std::size_t output = 0; output < outputs_of(stock).size(); ++output) {
    const auto* expected = static_cast<const float*>(outputs_of(stock).at(output).first);
    const auto* found = static_cast<const float*>(outputs_of(tuned).at(output).first);
    run_for_each(outputs_of(stock).at(output).second / sizeof(float), [=] __device__(std::size_t i) {
      const bool is_close = rounds && fabsf(found[i] - expected[i]) <= 1e-3F * (1 + fabsf(expected[i]));
      if (__float_as_uint(found[i]) != __float_as_uint(expected[i]) && !is_close) {
        *flag = 1;
      }
    });
  }
  int has_difference = 0;
  require(cudaMemcpy(&has_difference, flag, sizeof(int), cudaMemcpyDeviceToHost));
  return has_difference == 0;
}

int check(const std::vector<Pair>& pairs, int most_items) {
  const Operands operands = operands_for(most_items);
  const Operands other_operands = operands_for(most_items);
  int comparisons = 0;
  int differences = 0;
  for (const int items : {0, 1, 2, 33, 1000, 4096, 20'011, 70'001, 1'048'577, 5'000'011, most_items}) {
    const Operands on = with_items(operands, std::min(items, most_items));
    const Operands other = with_items(other_operands, on.items);
    for (const Pair& pair : pairs) {
      ++comparisons;
      run_on_poison(pair.stock, on);
      run_on_poison(pair.tuned, other);
      if (!have_the_same_outputs(on, other, pair.stock.rounds)) {
        ++differences;
        std::printf("%s differs at %d items\n", pair.stock.name, on.items);
      }
    }
  }
  std::printf("%d comparisons, %d differences\n", comparisons, differences);
  return differences;
}

// It prints a row of a table, and adds to the logarithms of the table's means. It returns the cells over the limit.
int time_call(const Pair& pair, const Operands& operands, Timer& timer, double copy_rate, std::array<double, 6>& logs) {
  constexpr std::array shown{1 << 16, 1 << 20, 1 << 27};
  int slow_cells = 0;
  std::string slow;
  std::printf("| %s |", pair.stock.name);
  std::array<double, 2> times{};
  for (const int items : {300, 5000, 1 << 16, 270'001, 1 << 20, 3'000'017, 11'000'003, 1 << 27}) {
    Operands on = with_items(operands, items);
    on.runs = nullptr;
    const int rounds = items > 1 << 24 ? 5 : 21;
    const auto medians = [&](int count) {
      return timer.medians([&] { return pair.stock.run(on); }, [&] { return pair.tuned.run(on); }, count);
    };
    times = medians(rounds);
    times = is_over_the_limit(times) ? medians(8 * rounds) : times;
    if (is_over_the_limit(times)) {
      ++slow_cells;
      slow += " " + std::to_string(items) + ": " + std::to_string(times[0] / times[1]);
    }
    if (const auto column = std::find(shown.begin(), shown.end(), items); column != shown.end()) {
      logs.at(column - shown.begin()) += std::log(times[0] / times[1]);
      std::printf(" %.2fx |", times[0] / times[1]);
    }
  }
  if (const double bytes = shown.back() * (pair.stock.bytes_per_item + (pair.stock.bytes_per_run / 8)); bytes > 0) {
    std::printf(" %.0f%%, %.0f%%", 100 * bytes / times[0] / copy_rate, 100 * bytes / times[1] / copy_rate);
    logs[3] += std::log(bytes / times[0] / copy_rate);
    logs[4] += std::log(bytes / times[1] / copy_rate);
    ++logs[5];
  }
  std::printf(" |%s%s\n", slow.empty() ? "" : " over the limit at", slow.c_str());
  return slow_cells;
}

int time(const std::vector<Pair>& pairs) {
  const Operands operands = operands_for(1U << 27U);
  Timer timer(operands.stream);
  const double copy_rate = timer.copy_rate(operands.first, operands.doubles);
  std::array<double, 6> logs{};
  int slow_cells = 0;
  std::puts("| Call | 2^16 | 2^20 | 2^27 | Share of the copy rate: stock, tuned |");
  for (const Pair& pair : pairs) {
    slow_cells += time_call(pair, operands, timer, copy_rate, logs);
  }
  const auto mean = [&](std::size_t column, double count) { return std::exp(logs.at(column) / count); };
  const auto calls = static_cast<double>(pairs.size());
  std::printf("| Geometric mean | %.2fx | %.2fx | %.2fx | %.0f%%, %.0f%% |\n%d cells are over the limit\n",
              mean(0, calls), mean(1, calls), mean(2, calls), 100 * mean(3, logs[5]), 100 * mean(4, logs[5]),
              slow_cells);
  return slow_cells;
}

} // namespace library_calls

int main(int count, char** words) {
  using namespace library_calls;
  const std::string mode = count >= 4 && count % 2 == 0 ? words[1] : "";
  if (mode != "check" && mode != "check-small" && mode != "time") {
    std::puts("usage: library_calls check|check-small|time STOCK.so TUNED.so...");
    return 2;
  }
  std::vector<Pair> pairs;
  for (int word = 2; word < count; word += 2) {
    const std::vector<Call> stock = calls_in<Call>(words[word]);
    const std::vector<Call> tuned = calls_in<Call>(words[word + 1]);
    for (std::size_t i = 0; i < stock.size(); ++i) {
      pairs.push_back({stock[i], tuned.at(i)});
    }
  }
  return (mode == "time" ? time(pairs) : check(pairs, mode == "check" ? 70'000'003 : 70'001)) == 0 ? 0 : 1;
}
