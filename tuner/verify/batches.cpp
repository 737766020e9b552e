#include "verify/batches.hpp"

#include <algorithm>
#include <map>

namespace primtune {
namespace {

// The rows of one operation on one side, to be dealt into `parts` batches. Those of one signature are next to each
// other.
struct Pile {
  VerifyBatch whole;
  std::size_t parts = 1;

  [[nodiscard]] std::size_t largest_part() const { return (whole.rows.size() + parts - 1) / parts; }
};

std::vector<Pile> make_piles(const std::vector<BatchedRow>& rows, bool with_stock) {
  std::map<std::string, std::map<std::string, std::vector<std::size_t>>> by_operation;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    by_operation[rows[i].operation][rows[i].signature].push_back(i);
  }
  std::vector<Pile> piles;
  for (const auto& [operation, by_signature] : by_operation) {
    Pile tuned;
    for (const auto& [signature, alike] : by_signature) {
      tuned.whole.rows.insert(tuned.whole.rows.end(), alike.begin(), alike.end());
      tuned.parts = std::max(tuned.parts, alike.size());
    }
    piles.push_back(tuned);
    if (with_stock) {
      piles.push_back({{true, tuned.whole.rows}});
    }
  }
  return piles;
}

// The longest build decides how long they all take, so each job that is left over shortens that one.
void use_spare_jobs(std::vector<Pile>& piles, std::size_t jobs) {
  constexpr std::size_t too_small_to_split = 4;
  std::size_t builds = 0;
  for (const Pile& pile : piles) {
    builds += pile.parts;
  }
  for (; builds < jobs && !piles.empty(); ++builds) {
    Pile& slowest = *std::ranges::max_element(piles, {}, &Pile::largest_part);
    if (slowest.largest_part() <= too_small_to_split) {
      return;
    }
    ++slowest.parts;
  }
}

} // namespace

std::vector<VerifyBatch> make_verify_batches(const std::vector<BatchedRow>& rows, bool with_stock, std::size_t jobs) {
  std::vector<Pile> piles = make_piles(rows, with_stock);
  use_spare_jobs(piles, jobs);
  std::vector<VerifyBatch> batches;
  for (const auto& [whole, parts] : piles) {
    const std::size_t first = batches.size();
    batches.resize(first + parts, {whole.is_stock, {}});
    for (std::size_t i = 0; i < whole.rows.size(); ++i) {
      batches[first + (i % parts)].rows.push_back(whole.rows[i]);
    }
  }
  std::ranges::stable_sort(batches, std::greater(), [](const VerifyBatch& batch) { return batch.rows.size(); });
  return batches;
}

} // namespace primtune
