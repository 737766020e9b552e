#pragma once

#include "tune/tuning.hpp"

namespace primtune {

// One library of calls to one operation's public API, with generated headers that hold just these rows. If none has a
// row, it is built without the headers. A call that gets the storage that it asked for needs no fallback.
Build build_as_shipped(Builder& builder, const std::vector<Choice>& choices, bool has_fallback = false);

// Choices for different calls of one operation, built as they would ship but for their crossovers, all in one library.
// Without the driver they are JIT builds. Nothing is built until it is asked for.
class ShippedBuild {
public:
  explicit ShippedBuild(Builder& builder) : builder_(&builder) {}

  void add(const Tuning& tuning, const Choice& choice);
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  // For a caller with time to spare. It returns how long the build took.
  Seconds build_ahead() const; // NOLINT(modernize-use-nodiscard)

  // Null if it has none for the call.
  [[nodiscard]] const Choice* choice_for(const Call& call) const;
  // The build of its choice for the call, which must be there.
  [[nodiscard]] Variant variant_for(const Tuning& tuning, const Call& call) const;

private:
  struct Entry {
    Choice choice;
    std::optional<std::string> why_pruned;
  };

  [[nodiscard]] const Entry* entry_for(const Call& call) const;
  [[nodiscard]] std::vector<Choice> buildable() const;

  Builder* builder_;
  std::vector<Entry> entries_;
};

} // namespace primtune
