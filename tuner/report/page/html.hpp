// Markup that is safe by construction: a string becomes part of it only by being escaped.
#pragma once

#include <fmt/format.h>

#include <map>
#include <string>
#include <string_view>
#include <type_traits>

namespace primtune::page {

class Html {
public:
  Html() = default;

  // Good between tags and in a quoted attribute. What is not UTF-8, or would steer the text around it, is replaced.
  static Html text(std::string_view text);
  static Html trusted(std::string source);

  [[nodiscard]] const std::string& source() const { return source_; }
  [[nodiscard]] bool empty() const { return source_.empty(); }

  Html& operator+=(const Html& more) {
    source_ += more.source_;
    return *this;
  }

private:
  std::string source_;
};

template <class Value> auto markup_argument(const Value& value) {
  if constexpr (std::is_same_v<Value, Html>) {
    return std::string_view(value.source());
  } else if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    return Html::text(value).source();
  }
}

// As fmt::format, but it escapes every argument that is not Html already.
template <class... Values>
Html markup(fmt::format_string<decltype(markup_argument(std::declval<Values>()))...> pattern, const Values&... values) {
  return Html::trusted(fmt::format(pattern, markup_argument(values)...));
}

// A file of templates/, with each @NAME@ replaced.
Html from_template(const std::string& name, const std::map<std::string, Html>& values);
Html style_sheets();

// "1 trial", "2 trials".
std::string counted(std::size_t count, std::string_view one, std::string_view many);

} // namespace primtune::page
