// Sharing out the rows that are verified among builds.
#pragma once

#include <string>
#include <vector>

namespace primtune {

struct BatchedRow {
  std::string operation;
  std::string signature;
};

// One consumer library. Its calls are all of one operation.
struct VerifyBatch {
  bool is_stock = false;
  std::vector<std::size_t> rows; // in the order of its calls
};

// Puts each row in one tuned batch, and if `with_stock` in one stock batch. The largest come first.
// No two rows of a tuned batch have the same signature, so one that is found in its binary proves which call took it.
// A build costs as much as a dozen kernels, so there are no more batches than `jobs` unless that rule needs them.
std::vector<VerifyBatch> make_verify_batches(const std::vector<BatchedRow>& rows, bool with_stock, std::size_t jobs);

} // namespace primtune
