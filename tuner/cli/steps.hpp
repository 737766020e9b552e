// The steps that several commands share.
#pragma once

#include "cli/command.hpp"
#include "inspect/rows/known_rows.hpp"
#include "model/job.hpp"
#include "select/staleness.hpp"

namespace primtune {

// Beside an installed program, or in the checkout above a build directory.
std::vector<fs::path> shipped_results();

// That of --device. The worker that describes it has left it again, so a program can have it alone.
DeviceInfo gpu_at_hand(const Arguments& arguments);
// A toolkit that is missing or broken is no error, unless a library was named.
std::optional<ToolsAtHand> tools_at_hand(const Arguments& arguments, Arch arch);
// The same for each platform that `selections` have.
SetupsAtHand setups_at_hand(const Arguments& arguments, const Selections& selections);

// Throws what `tune` would for its options and the files that they name. This machine may lack the GPU and the toolkit
// that the run will have, as a cluster's login node does. `tasks_for` gives the tasks for a library, or throws.
void check_without_gpu(const Arguments& arguments, const std::function<std::vector<Task>(Family)>& tasks_for);

// Those of --results or --db, or else the shipped ones. With `arch`, calls are taken to be built for that alone.
KnownRows rows_at_hand(const Arguments& arguments, std::optional<Arch> arch);

// Writes the headers, or with --check compares them, and says what it did. Writers of one directory take turns.
// `earlier_manifest` is the text that the directory's manifest had before `decisions` were read, if that is known.
ExitStatus update_headers(const Arguments& arguments, const Decisions& decisions,
                          const std::optional<std::string>& earlier_manifest = std::nullopt);

// "-" or an empty path is standard output. A device, a pipe or one of this process's open streams is written to where
// it stands. Any other file is replaced in one step, unless it is read-only, a database or an input.
void write_output_file(const Arguments& arguments, const fs::path& path, std::string_view contents);

// Throws what that would, as far as can be told without writing.
void check_output_file(const Arguments& arguments, const fs::path& path);

// As write_output_file, for an export or a report that holds no results. It says why there are none, and refuses to
// replace a file that holds anything else.
void write_output_without_results(const Arguments& arguments, std::string_view contents, std::string_view why);

} // namespace primtune
