// Later versions of a record only add fields, so the structs here are those that CUDA 12 and 13 share.
#include "platforms/cuda/injected/activities.hpp"

namespace primtune::injected {
namespace {

template <class Record> std::optional<std::uint64_t> duration_of(const Record& record, Totals& totals) {
  if (record.start == 0 || record.end < record.start) {
    ++totals.untimed;
    return std::nullopt;
  }
  return record.end - record.start;
}

void add_kernel(Tally& tally, const CUpti_ActivityKernel9& record) {
  tally.totals.reported_launches += record.graphId == 0 ? 1 : 0;
  const std::optional<std::uint64_t> nanoseconds = duration_of(record, tally.totals);
  tally.totals.kernel_nanoseconds += nanoseconds.value_or(0);
  Kernel* const kernel = may_be_watched(record.name) ? tally.kernel_named(record.name) : nullptr;
  if (kernel != nullptr && nanoseconds) {
    tally.add_time(record.correlationId, *kernel, static_cast<std::uint32_t>(record.gridX), *nanoseconds);
  }
}

template <class Record> void add_transfer(Process& process, const CUpti_Activity* activity) {
  const auto& record = *reinterpret_cast<const Record*>(activity);
  if (!process.sampling_ids.contains(std::uint32_t{record.correlationId})) {
    process.tally.totals.transfer_nanoseconds += duration_of(record, process.tally.totals).value_or(0);
  }
}

} // namespace

void add_activities(Process& process, std::span<std::uint8_t> records) {
  CUpti_Activity* record = nullptr;
  // The lock is taken for one record at a time, so that no launch waits for a whole buffer.
  while (!records.empty() && process.cupti.next_record(records.data(), records.size(), &record) == CUPTI_SUCCESS) {
    const std::scoped_lock lock(process.mutex);
    if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
      add_kernel(process.tally, *reinterpret_cast<const CUpti_ActivityKernel9*>(record));
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
      add_transfer<CUpti_ActivityMemcpy5>(process, record);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
      add_transfer<CUpti_ActivityMemcpyPtoP4>(process, record);
    } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
      add_transfer<CUpti_ActivityMemset4>(process, record);
    }
  }
}

} // namespace primtune::injected
