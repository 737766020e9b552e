#pragma once

namespace primtune::injected {

// The driver loads the library that this names into each process that starts CUDA.
inline constexpr const char* injection_variable = "CUDA_INJECTION64_PATH";

// Where the toolkit has its CUPTI, for a program that brings none.
inline constexpr const char* cupti_directory_variable = "PRIMTUNE_RECORD_CUPTI";

} // namespace primtune::injected
