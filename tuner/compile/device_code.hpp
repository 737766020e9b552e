// The device code in kernels/, which the program carries. Its two folders are include roots, and paths are from there.
#pragma once

#include "model/call.hpp"

namespace primtune {

// What ships into a user's build.
FileTree shipped_headers(const Platform* platform);

// What the tuner compiles: the harness, and the shipped headers that it includes.
FileTree harness_sources(const Platform* platform);

// One of the harness's templates, filled in for a workload.
std::string program_source(const std::string& path, const Call& call);

// The path of the template of a workload's fixture.
const std::string& fixture_template(const Workload& workload);

// A digest of the files in `code` that `sources` include, directly or not, and of `sources` themselves. It leaves out
// paths, and lines that hold only a comment, so that moving a file or explaining it changes nothing.
std::string digest_of_code(const Strings& sources, const FileTree& code, const std::string& stand_ins = {});

// That of the device code which a workload's results depend on. Each of its records holds it.
const std::string& kernel_hash(const Workload& workload);

} // namespace primtune
