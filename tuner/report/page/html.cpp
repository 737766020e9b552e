#include "report/page/html.hpp"

#include "base/embedded.hpp"
#include "base/text.hpp"

#include <array>

namespace primtune::page {
namespace {

constexpr std::string_view templates = "tuner/report/page/templates/";
constexpr char32_t replacement = 0xFFFD;

struct Character {
  char32_t code = replacement;
  std::size_t bytes = 1;
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto bytes = static_cast<std::size_t>(std::countl_one(lead));
  if (bytes == 0) {
    return {lead, 1};
  }
  if (bytes == 1 || bytes > 4 || bytes > text.size()) {
    return {};
  }
  char32_t code = lead & (0x7FU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if (std::countl_one(static_cast<unsigned char>(byte)) != 1) {
      return {};
    }
    code = (code << 6U) | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 3> least{0x80, 0x800, 0x10000};
  const bool is_valid = code >= least.at(bytes - 2) && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return {is_valid ? code : replacement, bytes};
}

// An override of the writing direction would reverse the figures that follow it.
bool is_control(char32_t code) {
  return (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code < 0xA0) ||
         (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

std::string_view escaped(char32_t code, std::string_view written) {
  switch (code) {
  case '&':
    return "&amp;";
  case '<':
    return "&lt;";
  case '>':
    return "&gt;";
  case '"':
    return "&quot;";
  case '\'':
    return "&#39;";
  default:
    return code == replacement || is_control(code) ? "\uFFFD" : written;
  }
}

} // namespace

Html Html::text(std::string_view text) {
  Html html;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    html.source_ += escaped(code, text.substr(0, bytes));
    text.remove_prefix(bytes);
  }
  return html;
}

Html Html::trusted(std::string source) {
  Html html;
  html.source_ = std::move(source);
  return html;
}

Html from_template(const std::string& name, const std::map<std::string, Html>& values) {
  std::map<std::string, std::string> sources;
  for (const auto& [key, value] : values) {
    sources.emplace(key, value.source());
  }
  return Html::trusted(fill_template(embedded_files().at(std::string(templates) + name), sources));
}

Html style_sheets() {
  Html sheets;
  for (const auto& [name, contents] : embedded_tree(templates)) {
    if (name.ends_with(".css")) {
      sheets += Html::trusted(contents);
    }
  }
  return sheets;
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

} // namespace primtune::page
