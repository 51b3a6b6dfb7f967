#pragma once

#include <string>
#include <string_view>

namespace storm {

/// Users' text as the content of an element or of a quoted attribute, cut to this many columns.
std::string escaped(std::string_view text, size_t columns = std::string_view::npos);

/// The class that gives a capacity its colour.
std::string_view heat_of(double capacity);

/// What each of those colours means, as HTML.
std::string heat_legend();

/// The page's style sheet.
std::string_view report_style();

}  // namespace storm
