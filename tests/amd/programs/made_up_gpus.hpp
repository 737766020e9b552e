// The rest of the HIP in recording_hip.cpp. These types and names differ between ROCm's versions, so this is compiled
// into the library under test, with that library's headers.
#pragma once

#include <hip/hip_runtime.h>

#include <array>
#include <string_view>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  constexpr std::array<std::string_view, 3> names{"gfx90a:sramecc+:xnack-", "gfx906", "gfx950"};
  *properties = {};
  properties->warpSize = 64;
  names.at(device).copy(&properties->gcnArchName[0], sizeof(properties->gcnArchName));
  return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int /*device*/) {
  *value = 64;
  return attribute == hipDeviceAttributeWarpSize ? hipSuccess : hipErrorInvalidValue;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
