// JSON as people write it, and where in it a value stands.
#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

#include <nlohmann/json.hpp>

namespace primtune {

// It may have a byte-order mark, comments, trailing commas, and bare sizes such as 2^20. A key that comes twice, in
// whatever case, is an error. Errors give the line and column.
nlohmann::json parse_loose_json(std::string_view text);

// A value and the path to it, such as workloads[2].sizes[0]. Every Error that it throws starts with that path.
class Node {
public:
  explicit Node(const nlohmann::json& value, std::string path = {}) : value_(&value), path_(std::move(path)) {}

  [[nodiscard]] const nlohmann::json& value() const { return *value_; }
  [[nodiscard]] Error error(const std::string& cause) const;

  // An object's members, by their keys in lower case.
  [[nodiscard]] std::map<std::string, Node> members() const;
  // The same, where any other key is an error.
  [[nodiscard]] std::map<std::string, Node> members(const Strings& known, const Strings& required = {}) const;
  // A lone value counts as a list of one.
  [[nodiscard]] std::vector<Node> list(std::size_t most) const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] double number(double least, double most) const;
  // Also from text that parse_count() takes.
  [[nodiscard]] std::uint64_t count(std::uint64_t least, std::uint64_t most) const;

  // Runs `read`, and puts the path ahead of any Error of its own.
  template <class Read> auto within(Read read) const {
    try {
      return read();
    } catch (const Error& thrown) {
      throw Error(thrown.status(), error(thrown.what()).what());
    }
  }

private:
  const nlohmann::json* value_;
  std::string path_;
};

} // namespace primtune
