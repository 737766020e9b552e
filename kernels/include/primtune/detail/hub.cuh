// Rows as a CUB policy hub: a row on exactly its architecture, and CUB's own choice on any other.
#pragma once

#include "cccl.cuh"

namespace primtune::detail {

template <class Row> struct active_row {
  using ScanPolicyT = Row;
  using ReduceByKeyPolicyT = Row;
  using RleSweepPolicyT = Row;
  using ScanByKeyPolicyT = Row;
  using SelectIfPolicyT = Row;
  using UniqueByKeyPolicyT = Row;
};

template <class StockChain, class... Rows> struct chain;

template <class StockChain> struct chain<StockChain> {
  using ActivePolicy = typename StockChain::ActivePolicy;

  template <class Dispatch> CUB_RUNTIME_FUNCTION static cudaError_t Invoke(int ptx_version, Dispatch& dispatch) {
    return StockChain::Invoke(ptx_version, dispatch);
  }
};

template <class StockChain, class Row, class... Rows> struct chain<StockChain, Row, Rows...> {
  using rest = chain<StockChain, Rows...>;
  using ActivePolicy = if_t<CUB_PTX_ARCH == Row::arch, active_row<Row>, typename rest::ActivePolicy>;

  template <class Dispatch> CUB_RUNTIME_FUNCTION static cudaError_t Invoke(int ptx_version, Dispatch& dispatch) {
    return ptx_version == Row::arch ? dispatch.template Invoke<active_row<Row>>() : rest::Invoke(ptx_version, dispatch);
  }
};

// Some CCCL versions read the device's policy from MaxPolicy itself, not from its ActivePolicy.
template <class StockChain, class... Rows> struct max_policy : chain<StockChain, Rows...>::ActivePolicy {
  using ActivePolicy = typename chain<StockChain, Rows...>::ActivePolicy;

  template <class Dispatch> CUB_RUNTIME_FUNCTION static cudaError_t Invoke(int ptx_version, Dispatch& dispatch) {
    return chain<StockChain, Rows...>::Invoke(ptx_version, dispatch);
  }
};

// With no rows this has the stock hub's MaxPolicy, and so the stock kernel under its stock name.
template <class StockHub, class Rows = rows<>> struct hub : StockHub {};

template <class StockHub, class Row, class... Rows> struct hub<StockHub, rows<Row, Rows...>> {
  using MaxPolicy = max_policy<typename StockHub::MaxPolicy, Row, Rows...>;
};

// A hub is not told the size of a call.
template <class StockHub, int From, class Rows> struct hub<StockHub, from_size<From, Rows>> : hub<StockHub, Rows> {};

} // namespace primtune::detail
