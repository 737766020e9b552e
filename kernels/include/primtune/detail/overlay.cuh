// A policy hub for rows that replace only some of an architecture's policies, and leave the others stock.
#pragma once

#include "hub.cuh"

namespace primtune::detail {

// Each kind of row specialises it.
template <class StockPolicy, class Row> struct overlaid;

// Host code learns an architecture's stock policy only by being called with it.
template <class Dispatch, class Row> struct overlaying {
  Dispatch* dispatch;

  template <class StockPolicy> CUB_RUNTIME_FUNCTION cudaError_t Invoke() {
    return dispatch->template Invoke<overlaid<StockPolicy, Row>>();
  }
};

template <class StockChain, class... Rows> struct overlay : chain<StockChain> {};

template <class StockChain, class Row, class... Rows> struct overlay<StockChain, Row, Rows...> {
  using rest = overlay<StockChain, Rows...>;
  using ActivePolicy =
      if_t<CUB_PTX_ARCH == Row::arch, overlaid<typename StockChain::ActivePolicy, Row>, typename rest::ActivePolicy>;

  template <class Dispatch> CUB_RUNTIME_FUNCTION static cudaError_t Invoke(int ptx_version, Dispatch& dispatch) {
    overlaying<Dispatch, Row> with_row{&dispatch};
    return ptx_version == Row::arch ? StockChain::Invoke(ptx_version, with_row) : rest::Invoke(ptx_version, dispatch);
  }
};

template <class StockHub, class Rows> struct overlay_hub : StockHub {};

template <class StockHub, class Row, class... Rows> struct overlay_hub<StockHub, rows<Row, Rows...>> {
  using MaxPolicy = overlay<typename StockHub::MaxPolicy, Row, Rows...>;
};
template <class StockHub, int From, class Rows>
struct overlay_hub<StockHub, from_size<From, Rows>> : overlay_hub<StockHub, Rows> {};

} // namespace primtune::detail
