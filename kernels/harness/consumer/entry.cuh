// A consumer of the library's public API, built as a shared library that the measuring worker calls.
// The including source defines primtune::calls and primtune::stream_type first.
#pragma once

#include "../common/arguments.hpp"

extern "C" __attribute__((visibility("default"))) int primtune_call(int index, const primtune::OperationCall* call,
                                                                    void* storage, size_t* bytes, void* stream) {
  const auto function = primtune::calls.at(index);
  return function(*call, storage, *bytes, static_cast<primtune::stream_type>(stream));
}
