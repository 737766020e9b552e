// Does the same things with stock CUB, with the headers, and with PRIMTUNE_NATIVE, and prints each difference. Its
// argument names a part. What fails with stock is not compared.
#include "graphs.cuh"

#include <cuda.h>

#include <array>
#include <cstdio>
#include <map>
#include <set>

namespace {

enum Build : std::size_t { stock, by_default, native };
constexpr std::array builds{stock, by_default, native};
constexpr std::array build_names{"stock", "default", "native"};

// No tile, one tile, a cluster of them, and more, on both sides of the shipped crossovers up to `most_items`.
constexpr std::array sizes{0, 1, 2, 1000, 20011, 40009, 300007, (1 << 20) - 1, 1 << 20, most_items};

class Suite {
public:
  [[nodiscard]] bool has_passed() const {
    std::printf("%d comparisons, %d differences; %d more fail with stock\n", comparisons_, differences_, left_out_);
    return comparisons_ > left_out_ && differences_ == 0;
  }

  // Each call gets every size that any call reports in any build, if stock's for that one would do.
  void storage() {
    for_each_call([&](std::size_t call, int items) {
      std::set<std::size_t> given;
      for_each_call([&](std::size_t asked, int asked_items) {
        const std::size_t stocks = size(stock, asked, asked_items);
        const std::size_t needed = size(stock, call, items);
        // Much more than is needed would only repeat the same comparison.
        for (const Build build : builds) {
          if (stocks >= needed && stocks <= 4 * needed) {
            given.insert(size(build, asked, asked_items));
          }
        }
      });
      for (const std::size_t bytes : given) {
        const std::string what = std::to_string(bytes) + " bytes";
        expect("enough", bytes >= size(stock, call, items) ? "enough" : "too few", stock, call, items, what);
        compare(call, items, what, [&](Build build) { return run(build, call, items, bytes); });
      }
    });
    // Some calls take a negative count for a huge one, so nothing is launched here.
    for_each_call([&](std::size_t call, int items) {
      const auto status = [&](Build build) {
        std::size_t bytes = 0;
        return std::string(cudaGetErrorName(calls_[build][call].make(nullptr, bytes, -items, nullptr)));
      };
      for (const Build build : {by_default, native}) {
        expect(status(stock), status(build), build, call, -items, "a query");
      }
    });
  }

  void graphs() {
    int native_graphs = 0;
    for_each_capture([&](std::size_t call, int items) {
      native_graphs += has_native_kernel(capture(native, call, items)) ? 1 : 0;
      compare(call, items, "the shape", [&](Build build) { return shape_of(capture(build, call, items)); });
      compare(call, items, "nested", [&](Build build) { return nested(bench_, calls_[build][call], items); });
      for (const unsigned long long flags : {0ULL, 1ULL * cudaGraphInstantiateFlagDeviceLaunch}) {
        compare(call, items, "flags " + std::to_string(flags),
                [&](Build build) { return replayed(bench_, instantiated(capture(build, call, items), flags), items); });
      }
    });
    std::printf("%d graphs with a native kernel\n", native_graphs);
    differences_ += native_graphs == 0 ? 1 : 0;
  }

  void updates() {
    for_each_capture([&](std::size_t call, int items) {
      for (const int before : sizes) {
        const std::string from = " from " + std::to_string(before);
        const auto both = [&](auto update) {
          return [&, update](Build build) { return update(capture(build, call, before), capture(build, call, items)); };
        };
        compare(call, items, "an update" + from,
                both([&](const Graph& old, const Graph& fresh) { return updated(bench_, old, fresh, items); }));
        compare(call, items, "an update by node" + from,
                both([&](const Graph& old, const Graph& fresh) { return updated_by_node(bench_, old, fresh, items); }));
        compare(call, items, "an update of a device graph" + from, both([&](const Graph& old, const Graph& fresh) {
                  return updated(bench_, old, fresh, items, cudaGraphInstantiateFlagDeviceLaunch);
                }));
      }
      compare(call, items, "an update to stock's storage", [&](Build build) {
        const Graph tight = captured(bench_, calls_[build][call], items, size(stock, call, items));
        return updated(bench_, capture(build, call, items), tight, items);
      });
      compare(call, items, "an update from stock's graph", [&](Build build) {
        return updated(bench_, capture(stock, call, items), capture(build, call, items), items);
      });
      std::size_t previous = call == 0 ? 1 : call - 1;
      while (calls_[stock][previous].waits) {
        --previous;
      }
      compare(call, items, "an update from another call's graph", [&](Build build) {
        return updated(bench_, capture(build, previous, items), capture(build, call, items), items);
      });
    });
  }

  // A green context is this process's own, and changes no setting of the card.
  void contexts() {
    constexpr unsigned apart = CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING;
    CUcontext whole_card = nullptr;
    check(cuCtxGetCurrent(&whole_card));
    for (const auto& [multiprocessors, flags] : {std::pair{8U, 0U}, {16U, apart}, {2U, apart}}) {
      CUdevResource all{};
      CUdevResource part{};
      CUdevResourceDesc description = nullptr;
      CUgreenCtx green = nullptr;
      CUcontext context = nullptr;
      CUstream stream = nullptr;
      unsigned groups = 1;
      check(cuDeviceGetDevResource(0, &all, CU_DEV_RESOURCE_TYPE_SM));
      check(cuDevSmResourceSplitByCount(&part, &groups, &all, nullptr, flags, multiprocessors));
      check(cuDevResourceGenerateDesc(&description, &part, 1));
      check(cuGreenCtxCreate(&green, description, 0, CU_GREEN_CTX_DEFAULT_STREAM));
      check(cuGreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0));
      check(cuCtxFromGreenCtx(&context, green));
      bench_.use(stream);
      // A program may make the context current, or only use its stream.
      for (CUcontext current : {context, whole_card}) {
        check(cuCtxSetCurrent(current));
        const std::string where = std::to_string(multiprocessors) + " multiprocessors";
        for (std::size_t call = 0; call < calls_[stock].size(); ++call) {
          for (const int items : {1000, 6000, 10000, 15000, 20000, 30000, 45000, 60000, 90000, 1 << 19}) {
            compare(call, items, where, [&](Build build) { return run(build, call, items, Bench::plenty - 1); });
          }
        }
      }
    }
  }

private:
  static void check(CUresult status) {
    if (status != CUDA_SUCCESS) {
      throw std::runtime_error("the driver returned " + std::to_string(status));
    }
  }

  template <class Body> void for_each_call(Body body) const {
    for (std::size_t call = 0; call < calls_[stock].size(); ++call) {
      for (const int items : sizes) {
        body(call, items);
      }
    }
  }

  template <class Body> void for_each_capture(Body body) const {
    for_each_call([&](std::size_t call, int items) { calls_[stock][call].waits ? void() : body(call, items); });
  }

  [[nodiscard]] std::size_t size(Build build, std::size_t call, int items) const {
    std::size_t bytes = 0;
    require(calls_[build][call].make(nullptr, bytes, items, bench_.stream()));
    return bytes;
  }

  [[nodiscard]] std::string run(Build build, std::size_t call, int items, std::size_t bytes) const {
    // Thrust's allocator gets an odd address.
    bytes += calls_[build][call].waits && bytes % 2 == 0 ? 1 : 0;
    return bench_.outcome(items, [&] { return bench_.queue(calls_[build][call], items, bytes); });
  }

  [[nodiscard]] Graph capture(Build build, std::size_t call, int items) const {
    return captured(bench_, calls_[build][call], items);
  }

  template <class Observe> void compare(std::size_t call, int items, const std::string& what, Observe observe) {
    const auto observed = [&](Build build) -> std::string {
      try {
        return observe(build);
      } catch (const std::runtime_error& error) {
        static_cast<void>(cudaGetLastError());
        if (cudaDeviceSynchronize() != cudaSuccess) {
          throw std::runtime_error(describe(build, call, items, what) + ": " + error.what());
        }
        return std::string("fails: ") + error.what();
      }
    };
    const std::string expected = observed(stock);
    for (const Build build : {by_default, native}) {
      expect(expected, observed(build), build, call, items, what);
    }
  }

  void expect(const std::string& expected, const std::string& found, Build build, std::size_t call, int items,
              const std::string& what) {
    if (expected.rfind("fails", 0) == 0) {
      ++left_out_;
      return;
    }
    ++comparisons_;
    constexpr int most_shown = 40;
    if (found != expected && ++differences_ <= most_shown) {
      std::printf("%s: %s; stock: %s\n", describe(build, call, items, what).c_str(), found.c_str(), expected.c_str());
      std::fflush(stdout); // a later case may hang
    }
  }

  [[nodiscard]] std::string describe(Build build, std::size_t call, int items, const std::string& what) const {
    return std::string(build_names.at(build)) + ", " + calls_[stock][call].name + " of " + std::to_string(items) +
           ", " + what;
  }

  Bench bench_;
  std::array<std::vector<Call>, builds.size()> calls_{stock_calls(bench_.memory()), default_calls(bench_.memory()),
                                                      native_calls(bench_.memory())};
  int comparisons_ = 0;
  int differences_ = 0;
  int left_out_ = 0;
};

} // namespace

int main(int count, char** words) try {
  const std::map<std::string, void (Suite::*)()> parts{{"storage", &Suite::storage},
                                                       {"graphs", &Suite::graphs},
                                                       {"updates", &Suite::updates},
                                                       {"contexts", &Suite::contexts}};
  if (count != 2 || parts.count(words[1]) == 0) {
    std::puts("usage: like_stock storage|graphs|updates|contexts");
    return 2;
  }
  Suite suite;
  (suite.*parts.at(words[1]))();
  return suite.has_passed() ? 0 : 1;
} catch (const std::exception& error) {
  std::printf("stopped by %s\n", error.what());
  return 1;
}
