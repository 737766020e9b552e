#pragma once

#include "select/choices.hpp"

namespace primtune {

// What ties the rows' keys to users' types, without banners.
FileTree render_user_headers(const Choices& rows);

// A line for each type whose rows are taken only after an include.
Strings includes_to_add(const Choices& rows);

} // namespace primtune
