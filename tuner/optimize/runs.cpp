#include "optimize/runs.hpp"

#include "base/files/file_system.hpp"
#include "base/stop.hpp"
#include "kernels/include/primtune/trial/offer.hpp"
#include "optimize/builds.hpp"
#include "record/recording.hpp"

#include <unistd.h>

namespace primtune {
namespace {

// Each run reads a file on standard input from where the first began. A pipe or a terminal cannot go back.
void rewind_input() {
  static const off_t start = lseek(STDIN_FILENO, 0, SEEK_CUR);
  lseek(STDIN_FILENO, start, SEEK_SET);
}

void check_message(bool is_valid) {
  if (!is_valid) {
    throw bad_input("the program sent a message that primtune's library would not have");
  }
}

bool is_count(std::uint64_t items) { return items > 0 && items <= injected::most_count; }

bool is_short_line(const std::string& text) { return text.size() <= 200 && printable(text) == text; }

std::string answer(const nlohmann::json& question, const OptimizeSettings& settings, const std::string& stamp,
                   const TrialListener& listener) {
  if (question.contains("gives_up")) {
    throw missing("a process cannot make trials: {}",
                  printable(question.at("gives_up").get<std::string>().substr(0, 1000)));
  }
  if (question.contains("note")) {
    const auto note = question.at("note").get<injected::TrialNote>();
    const auto is_time = [](std::int64_t each) { return each > 0 && each < std::int64_t{1} << 50U; };
    check_message(is_count(note.items) && is_short_line(note.detail) && std::ranges::all_of(note.baseline, is_time) &&
                  std::ranges::all_of(note.challenger, is_time));
    listener.on_note(note);
    return "";
  }
  const auto offer = question.at("offer").get<injected::OfferedCall>();
  check_message(is_count(offer.items) && is_short_line(offer.compiler) && is_short_line(offer.architectures) &&
                offer.widths.size() == 2 && std::ranges::min(offer.widths) >= 0 && offer.library_version > 0);
  if (offer.stamp != stamp) {
    throw not_built_with_headers(settings, "a call has the headers of an earlier build");
  }
  const injected::TrialOrder order{listener.on_offer(offer), settings.time_limit};
  return order.candidates.empty() ? "" : nlohmann::json(order).dump();
}

void throw_if_interrupted(const ProgramEnd& end) {
  if (end.was_interrupted) {
    throw Error(ExitStatus::interrupted, "interrupted");
  }
}

} // namespace

void require_success(const OptimizeSettings& settings, const ProgramEnd& end) {
  throw_if_interrupted(end);
  if (!end.failure().empty()) {
    throw failure("{} {}, and the headers are as they were", printable(settings.command.front()), end.failure());
  }
}

Profile record_run(const OptimizeSettings& settings, const Environment& added, const Strings& stock_kernels) {
  rewind_input();
  Profile profile = record_program(
      {.command = settings.command, .gpu = settings.gpu, .environment = added, .known_kernels = stock_kernels});
  throw_if_interrupted(profile.end);
  if (!profile.faults.empty()) {
    throw Error(profile.faults.front());
  }
  require_success(settings, profile.end);
  return profile;
}

ProgramEnd trial_run(const OptimizeSettings& settings, const std::string& stamp, const TrialListener& listener) {
  const RunDirectory directory;
  const Environment added{{trial::library_variable, settings.gpu.arch.platform->recorder->library()},
                          {injected::trial_directory_variable, fs::absolute(directory.path())}};
  std::exception_ptr first_error;
  rewind_input();
  throw_if_stopping();
  const ProgramEnd end = run_watched(settings.command, added, directory.path(), [&](const std::string& question) {
    try {
      try {
        return first_error ? "" : answer(nlohmann::json::parse(question), settings, stamp, listener);
      } catch (const nlohmann::json::exception&) {
        check_message(false);
      }
    } catch (const Error&) {
      first_error = std::current_exception();
    }
    return std::string();
  });
  throw_if_interrupted(end);
  if (first_error) {
    std::rethrow_exception(first_error);
  }
  return end;
}

} // namespace primtune
