// The one exception for bad input. Python sees it as a ValueError.
#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace nomads {

class Error : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

template <class... Parts>
std::string concat(const Parts&... parts) {
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

template <class... Parts>
[[noreturn, gnu::cold]] void fail(const Parts&... parts) {
    throw Error(concat(parts...));
}

template <class... Parts>
void require(bool holds, const Parts&... complaint) {
    if (!holds) fail(complaint...);
}

}  // namespace nomads
