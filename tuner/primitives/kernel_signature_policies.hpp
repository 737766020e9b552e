// Where CUB has tuned each primitive.
#pragma once

#include "primitives/kernel_signatures.hpp"

namespace primtune {

StockPolicy scan_stock_policy(const StockQuestion& question);
StockPolicy run_length_stock_policy(const StockQuestion& question);
StockPolicy reduce_by_key_stock_policy(const StockQuestion& question);
StockPolicy scan_by_key_stock_policy(const StockQuestion& question);
StockPolicy unique_stock_policy(const StockQuestion& question);
StockPolicy unique_by_key_stock_policy(const StockQuestion& question);
StockPolicy reduction_stock_policy(const StockQuestion& question);
StockPolicy segmented_sort_stock_policy(const StockQuestion& question);

} // namespace primtune
