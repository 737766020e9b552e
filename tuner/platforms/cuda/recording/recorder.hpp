// Recording a program with CUPTI.
#pragma once

#include "record/recorder.hpp"

namespace primtune {

const Recorder& cuda_recorder();

// Its parts.
injected::WatchPlan plan_cuda_launch(const std::string& symbol, const std::vector<std::size_t>& parameter_bytes);
std::vector<NamedCall> name_cuda_calls(const Strings& symbols);

} // namespace primtune
